// One fit by umap-js, in a worker that is ended to cancel it. The stages are those of encdec/mapping/projection.py.
import { FaultError } from "./faults.js";
import { download } from "./pieces.js";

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
  // Rounding would leave a little over 0, which UMAP takes for the distance to the nearest neighbour.
  if (a === b) return 0;
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return Math.max(0, 1 - sum);
};

/**
 * umap-js is no module, and leaves its exports on `this`. It is made one, since a host may forbid `eval`.
 * @param {ArrayBuffer} script
 */
async function importUmap(script) {
  const source = ["const library = {};\n(function () {\n", script, "\n}).call(library);\nexport default library.UMAP;"];
  const module = await import(URL.createObjectURL(new Blob(source, { type: "text/javascript" })));
  return module.default;
}

self.onmessage = async ({ data: { base, part, vectors, size, neighbours, min_distance, seed } }) => {
  try {
    const { UMAP } = await importUmap(await download(base, part));
    const umap = new UMAP({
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
    postMessage({ failure: error instanceof FaultError ? error.message : `${error}.` });
  }
};
