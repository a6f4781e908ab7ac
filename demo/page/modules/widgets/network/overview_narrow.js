// The run at a glance on a narrow screen: the encoder down the left, the decoder down the right, and c between them.
import { svg } from "#modules/core/elements.js";
import { bandKey, contextMarks, gateKey, wordFont } from "#modules/widgets/network/overview_marks.js";
import { partNames } from "#modules/widgets/network/part_names.js";
import { arrow, fitted, point, straight, text } from "#static/drawing.js";
import * as marks from "#static/network_marks.js";

/** @import { Run, Side, Step } from "#modules/widgets/network/run.js" */
/** @import { Flow } from "#modules/widgets/network/stage.js" */

const TOP = 50;
const DEPTH = 236; // of both rivers, unless the rows need more
const NARROWEST_ROW = 22;
const WORD_SIZE = 13;
// Widths, from the outer edge inwards.
const CELL = 18;
const GAP = 10;
const CONTEXT = 24;
const KEY = 220; // the line that says what c is. The names of its parts have the rest

/** @type {marks.Place} */
const xy = (along, across) => [across, along];

/**
 * Where things are on one side. `x` turns a distance from that side's outer edge into a place in the picture.
 * @param {Side} side
 * @param {number} width
 * @param {number} depth
 */
function columnsOf(side, width, depth) {
  const word = Math.min(110, 0.225 * width);
  const [near, far] = [word + GAP + CELL + GAP, (width - CONTEXT) / 2 - 7];
  /** @param {number} inwards */
  const x = (inwards) => (side.name === "encoder" ? inwards : width - inwards);
  const edges = Array.from({ length: side.steps.length + 1 }, (_, i) => TOP + (depth * i) / side.steps.length);
  return { side, word, x, near: x(near), far: x(far), rail: x(near - 3), edges };
}

/**
 * @param {ReturnType<typeof columnsOf>} columns
 * @param {Step} step
 */
function drawStep({ side, word, x, rail, edges }, step) {
  const [top, foot] = [edges[step.index], edges[step.index + 1]];
  const [y, half] = [(top + foot) / 2, Math.min(12, (foot - top) / 2 - 1.5)];
  const [start, end] = [step.continues ? top + 0.5 : y - half, step.continued ? foot - 0.5 : y + half];
  const [outer, inner, middle] = [x(word + GAP), x(word + GAP + CELL), x(word + GAP + CELL / 2)];
  const [wordLeft, cellHalf] = [Math.min(x(0), x(word)), half - 2];
  return marks.from(
    step.at,
    step.index > 0 &&
      svg("path", { class: "wire", d: `M${point(middle, y - (foot - top) + cellHalf)}V${y - cellHalf}` }),
    step.chosen && straight(rail, y, inner, y, "rail"),
    marks.stepOpener(
      side,
      step,
      [Math.min(x(0), inner), top, word + GAP + CELL, foot - top],
      marks.cell(step, middle - CELL / 2, y - cellHalf, CELL, 2 * cellHalf),
      step.chosen ? straight(outer, y, x(word), y) : straight(x(word), y, outer, y),
      marks.chip(step, wordLeft, start, word, end - start, true, wordFont(WORD_SIZE)),
    ),
  );
}

/**
 * @param {Run} run
 * @param {number} width
 * @returns {Flow}
 */
export function narrowOverview(run, width) {
  const depth = Math.max(DEPTH, NARROWEST_ROW * Math.max(run.encoder.steps.length, run.decoder.steps.length));
  const [reading, writing] = [columnsOf(run.encoder, width, depth), columnsOf(run.decoder, width, depth)];
  const [foot, middle] = [TOP + depth, width / 2];
  const veils = [reading, writing].map(({ side, edges, near, far }) => marks.veil(side, edges, near, far, true));
  const [source, target] = [reading, writing].map(({ near, far }) => (near + far) / 2);
  const lastRow = (foot + writing.edges[writing.edges.length - 2]) / 2;
  const into = `M${point(source, foot)}v4q0 8 8 8H${middle - 8}q8 0 8 -8`;
  const out = `M${point(middle, TOP)}v-3q0 -8 8 -8H${writing.rail - 8}q8 0 8 8V${lastRow}`;
  const node = svg(
    "svg",
    { width, height: foot + 96, class: "tall overview", style: `--word: ${WORD_SIZE}px` },
    text(0, 16, "heading", "Encoder"),
    fitted(0, 32, "key", `reads ${run.languages[0]}`, "12px", middle - 16),
    text(width, 16, "heading end", "Decoder"),
    fitted(width, 32, "key end", `writes ${run.languages[1]}`, "12px", middle - 16),
    [reading, writing].map(({ side, edges, near, far }) => marks.river(side, edges, marks.span(near, far), xy)),
    veils.map((veil) => veil.nodes),
    run.encoder.steps.map((step) => drawStep(reading, step)),
    marks.from(
      run.contextAt,
      arrow(into, middle, foot + 1, 0, -1),
      svg("path", { class: "wire rail", d: out }),
      straight(target, TOP - 11, target, TOP, "rail"),
      marks.contextOpener(
        run,
        [middle - CONTEXT / 2 - 5, 4, CONTEXT + 10, foot],
        text(middle, 30, "context-name middle", "c"),
        contextMarks(run, middle - CONTEXT / 2, TOP + 1, CONTEXT, depth - 2),
      ),
    ),
    run.decoder.steps.map((step) => drawStep(writing, step)),
    text(
      0,
      foot + 31,
      "key",
      svg("tspan", { class: "symbol context-fill" }, "c"),
      `: the sentence as ${run.size} numbers`,
    ),
    partNames(run.parts, (KEY + width) / 2, foot + 25, width - KEY),
    fitted(0, foot + 47, "key", bandKey(run), "12px", width),
    gateKey(0, foot + 84, width),
  );

  /** @type {NonNullable<Flow["positionAt"]>} */
  const positionAt = (x, y) => {
    const { side, edges } = x < middle ? reading : writing;
    return (
      side.offset +
      Math.max(
        0,
        edges.slice(0, -1).findLastIndex((edge) => edge <= y),
      )
    );
  };
  return { node, veils, positionAt, tall: true, brief: true, edges: [...reading.edges, ...writing.edges] };
}
