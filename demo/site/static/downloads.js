// Fetching a site's parts: with progress, checked, and kept for the next visit.

/** @typedef {{ address: string, bytes: number }} Part */
/** @typedef {{ parts: string[], done: number, total: number }} Progress */

const PATIENCE = 30_000; // milliseconds without a byte

export class DownloadError extends Error {
  /** @param {boolean} gone Whether the host no longer has the file. */
  constructor(gone) {
    super("A download failed.");
    this.gone = gone;
  }
}

/**
 * @param {string} address
 * @param {(bytes: number) => void} count
 */
async function fetched(address, count) {
  const stop = new AbortController();
  let timer = setTimeout(() => stop.abort(), PATIENCE);
  const counter = new TransformStream({
    transform(chunk, stream) {
      clearTimeout(timer);
      timer = setTimeout(() => stop.abort(), PATIENCE);
      count(chunk.length);
      stream.enqueue(chunk);
    },
  });
  try {
    // Past the browser's own cache, which would keep a second copy, and a damaged one too.
    const response = await fetch(address, { signal: stop.signal, cache: "no-store" });
    if (!response.ok) throw new DownloadError(response.status === 404);
    return await new Response(response.body?.pipeThrough(counter)).blob();
  } finally {
    clearTimeout(timer);
  }
}

/**
 * The part, out of its gzip.
 * @param {string} base The site's address.
 * @param {Part} part
 * @param {(bytes: number) => void} count Told of bytes as they come.
 * @returns {Promise<ArrayBuffer>}
 */
export async function download(base, part, count) {
  const address = new URL(part.address, base).href;
  // offline.js clears it of earlier releases. A browser may refuse one, or have no room in it.
  const cache = await self.caches?.open(`encdec ${base}`).catch(() => undefined);
  try {
    const kept = await (await cache?.match(address))?.blob();
    if (kept) count(part.bytes);
    const packed = kept ?? (await fetched(address, count));
    const content = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
    if (!kept) await cache?.put(address, new Response(packed)).catch(() => {});
    return content;
  } catch (error) {
    await cache?.delete(address);
    throw error instanceof DownloadError || error instanceof RangeError ? error : new DownloadError(false);
  }
}
