// One fit by umap-js, in a worker that is ended to cancel it. The stages are those of encdec/mapping/projection.py.
import { DownloadError, download } from "./downloads.js";

/** @param {number} seed Gives numbers from 0 to 1, by the generator known as Mulberry32. */
function seeded(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** @type {(a: Float32Array, b: Float32Array) => number} The cosine distance, for vectors of unit length. */
const distance = (a, b) => {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return Math.max(0, 1 - sum);
};

self.onmessage = async ({ data: { base, part, vectors, size, neighbours, min_distance, seed } }) => {
  try {
    // It is no module: run as a function, it leaves its exports on `this`.
    /** @type {{ UMAP?: any }} */
    const library = {};
    new Function(new TextDecoder().decode(await download(base, part))).call(library);
    const umap = new library.UMAP.UMAP({
      nNeighbors: neighbours,
      minDist: min_distance,
      random: seeded(seed),
      distanceFn: distance,
    });
    const all = new Float32Array(vectors.buffer);
    const rows = Array.from({ length: all.length / size }, (_, i) => all.subarray(i * size, (i + 1) * size));
    postMessage({ stage: "Finding neighbours" });
    const epochs = umap.initializeFit(rows);
    postMessage({ stage: "Laying out the points" });
    for (let epoch = 0; epoch < epochs; epoch++) umap.step();
    postMessage({ points: umap.getEmbedding() });
  } catch (error) {
    postMessage({ failure: error instanceof DownloadError ? "UMAP could not be downloaded." : `${error}.` });
  }
};
