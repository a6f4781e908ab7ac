// The marks that the wide and the narrow overview share.
import { svg } from "#modules/core/elements.js";
import { NONE } from "#modules/widgets/network/run.js";
import { box, grid, measure, squeezed, text } from "#static/drawing.js";
import { cell } from "#static/network_marks.js";

/** @import { Run } from "#modules/widgets/network/run.js" */

/** @param {number} size In pixels. network.css has the same weight. */
export function wordFont(size) {
  return `500 ${size}px`;
}

/**
 * c, with a square for each of its numbers.
 * @param {Run} run
 * @param {number} x
 * @param {number} y
 * @param {number} width
 * @param {number} height
 */
export function contextMarks(run, x, y, width, height) {
  const frame = box(x - 1, y - 1, width + 2, height + 2, "context-frame", { rx: 3 });
  return [grid(run.context, x, y, width, height).node, frame];
}

/**
 * What the encoder's bands are, for a reader who has not met the word "state".
 * @param {Run} run
 */
export function bandKey({ unit }) {
  return `Bands: each word’s share of ${unit === NONE ? "its" : `unit ${unit}’s`} memory, the “state”`;
}

/**
 * What a step's box and its two bars are: in one line that ends at `y` if there is room, and otherwise in two.
 * @param {number} x
 * @param {number} y
 * @param {number} width
 */
export function gateKey(x, y, width) {
  const [z, r] = ["z", "r"].map((gate) => svg("tspan", { class: `symbol ${gate}-fill` }, gate));
  const kept = [z, ", update gate: share of the old state kept"];
  const consulted = [r, ", reset gate: share of it consulted"];
  const line = text(x + 26, y, "key", "One step of the gated recurrent unit (GRU). ", kept, ". ", consulted, ".");
  const sample = { update: 0.7, reset: 0.4 };
  if (measure(`${line.textContent}`, "12px") < width - 30) {
    return svg("g", { class: "gate-key" }, cell(sample, x + 1, y - 15, 18, 20), line);
  }
  const lines = [kept, consulted].map((words, i) => text(x + 26, y - 15 + 15 * i, "key", words));
  const fitting = lines.map((one) => squeezed(one, "12px", width - 30));
  return svg("g", { class: "gate-key" }, cell(sample, x + 1, y - 23, 18, 22), fitting);
}
