// Fetching a site's parts: with progress, checked, and kept for the next visit.

/** @typedef {{ address: string, bytes: number, unpacked: number }} Part */
/** @typedef {{ parts: string[], done: number, total: number }} Progress */

const PATIENCE = 60_000; // milliseconds without a byte
const PIECE = 1 << 20;

export class DownloadError extends Error {
  /** @param {boolean} gone Whether the host no longer has the file. */
  constructor(gone) {
    super("A download failed.");
    this.gone = gone;
  }
}

/**
 * Frees a buffer now. A worker collects its garbage late, and these would double the tab's memory meanwhile.
 * @param {ArrayBuffer} buffer
 */
export const free = (buffer) => void buffer.transfer?.(0);

/**
 * @param {ReadableStream<Uint8Array<ArrayBuffer>> | null} stream
 * @param {number} size
 * @param {(bytes: number) => void} [count]
 */
async function collect(stream, size, count) {
  const [content, stop] = [new Uint8Array(size), new AbortController()];
  let [filled, timer] = [0, setTimeout(() => stop.abort(), PATIENCE)];
  const sink = new WritableStream({
    write(chunk) {
      clearTimeout(timer);
      timer = setTimeout(() => stop.abort(), PATIENCE);
      if (filled + chunk.length > size) throw new DownloadError(false);
      content.set(chunk, filled);
      filled += chunk.length;
      count?.(chunk.length);
      free(chunk.buffer);
    },
  });
  await stream?.pipeTo(sink, { signal: stop.signal }).finally(() => clearTimeout(timer));
  return content;
}

/**
 * The part, out of its gzip.
 * @param {string} base The site's address.
 * @param {Part} part
 * @param {(bytes: number) => void} [count] Told of bytes as they come.
 * @returns {Promise<ArrayBuffer>}
 */
export async function download(base, part, count) {
  const address = new URL(part.address, base).href;
  // offline.js clears it of earlier releases. A browser may refuse one, or have no room in it.
  const cache = await self.caches?.open(`encdec ${base}`).catch(() => undefined);
  try {
    const kept = await cache?.match(address);
    // Past the browser's own cache, which would keep a second copy, and a damaged one too.
    const stop = new AbortController();
    const timer = setTimeout(() => stop.abort(), PATIENCE);
    const response = kept ?? (await fetch(address, { cache: "no-store", signal: stop.signal }));
    clearTimeout(timer);
    if (!response.ok) throw new DownloadError(response.status === 404);
    const packed = await collect(response.body, part.bytes, count);
    const pieces = new ReadableStream({
      start(stream) {
        for (let at = 0; at < packed.length; at += PIECE) stream.enqueue(packed.subarray(at, at + PIECE));
        stream.close();
      },
    });
    const content = await collect(pieces.pipeThrough(new DecompressionStream("gzip")), part.unpacked);
    if (!kept) await cache?.put(address, new Response(packed)).catch(() => {});
    free(packed.buffer);
    return content.buffer;
  } catch (error) {
    await cache?.delete(address);
    throw error instanceof DownloadError || error instanceof RangeError ? error : new DownloadError(false);
  }
}
