// Putting a part together from its pieces. Each is checked, tried again if it fails, and kept for the next visit.
import { diagnose, FaultError, fault } from "./faults.js";
import { free, gunzip, transfer } from "./transfer.js";

/** @typedef {{ address: string, bytes: number, unpacked: number }} Piece See pieces.py. */
/** @typedef {Piece[]} Part */
/** @typedef {(received: number, stalled: boolean) => void} Report */

// In seconds: the pause before each attempt, and how long it waits for a byte.
const ATTEMPTS = [
  { pause: 0, patience: 8 },
  { pause: 0.5, patience: 15 },
  { pause: 2, patience: 30 },
];

/**
 * @param {Part} part
 * @param {"bytes" | "unpacked"} measure
 */
export function sizeOf(part, measure) {
  return part.reduce((sum, piece) => sum + piece[measure], 0);
}

/**
 * Unpacks the copy of an earlier visit into `target`, and says whether there was a sound one.
 * @param {Cache | undefined} cache
 * @param {string} address
 * @param {Uint8Array} target
 */
async function unpackKept(cache, address, target) {
  try {
    const kept = await cache?.match(address);
    if (!kept) return false;
    const packed = await kept.arrayBuffer();
    await gunzip(new Uint8Array(packed), target);
    free(packed);
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {string} base
 * @param {Piece} piece
 * @param {Uint8Array} target
 * @param {Report} report
 */
async function fetchPiece(base, piece, target, report) {
  const address = new URL(piece.address, base).href;
  // offline.js clears it of earlier releases. A browser may refuse one, or have no room in it.
  const cache = await self.caches?.open(`encdec ${base}`).catch(() => undefined);
  if (await unpackKept(cache, address, target)) return;
  for (const { pause, patience } of ATTEMPTS) {
    await new Promise((resume) => setTimeout(resume, 1000 * pause));
    try {
      const packed = await transfer(address, piece.bytes, patience, report);
      await gunzip(packed, target);
      await cache?.put(address, new Response(packed)).catch(() => {});
      free(packed.buffer);
      return;
    } catch (error) {
      console.warn(address, error);
    }
  }
  throw new FaultError((await diagnose(base, piece.address)) ?? fault("download"));
}

/**
 * @param {string} base The site's address.
 * @param {Part} part
 * @param {Report} [report] Told how many of the part's bytes have come.
 * @returns {Promise<ArrayBuffer>} Its content, unpacked.
 */
export async function download(base, part, report) {
  const content = new Uint8Array(sizeOf(part, "unpacked"));
  let filled = 0;
  let earlier = 0; // the bytes of the pieces that have come
  for (const piece of part) {
    const target = content.subarray(filled, filled + piece.unpacked);
    await fetchPiece(base, piece, target, (received, stalled) => report?.(earlier + received, stalled));
    filled += piece.unpacked;
    earlier += piece.bytes;
    report?.(earlier, false);
  }
  return content.buffer;
}
