// The run at a glance, from left to right: two rivers with c between them, and under each its steps and its words.
// It writes no number. Those of one step come when it is pointed at.
import { svg } from "#modules/core/elements.js";
import { bandKey, contextMarks, gateKey, wordFont } from "#modules/widgets/network/overview_marks.js";
import { partNames } from "#modules/widgets/network/part_names.js";
import { arrow, box, fitted, measure, point, straight, text, wrap } from "#static/drawing.js";
import * as marks from "#static/network_marks.js";

/** @import { Run, Side, Step } from "#modules/widgets/network/run.js" */
/** @import { Flow } from "#modules/widgets/network/stage.js" */

// Heights, from the top.
const [RIVER_TOP, RIVER_FOOT] = [58, 258];
const [CONTEXT_TOP, CONTEXT_FOOT] = [96, 222];
const RAIL = 269;
const [CELL_TOP, CELL_FOOT] = [282, 312];
const [WORD_TOP, WORD_FOOT] = [327, 355];
const DETAILS = 366;
const HEIGHT = 456;
// Widths.
const MIDDLE = 136;
const CONTEXT = 80;
const NARROWEST_STEP = 22;
const NARROWEST_SIDE = 200;
const AMPLE_SIDE = 380;

const WORD_SIZES = [16, 15, 14, 13, 12];
const AXIS = (CELL_TOP + CELL_FOOT) / 2;
const BANKS = marks.span(RIVER_FOOT, RIVER_TOP);

/** @type {marks.Place} */
const xy = (along, across) => [along, across];

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

/**
 * The width that each step needs for its word.
 * @param {Side} side
 * @param {number} size
 */
function wordWidths(side, size) {
  return side.steps.map((step) => Math.max(NARROWEST_STEP, measure(step.label, wordFont(size)) + 2 * size - 15));
}

/**
 * Where each step starts, and where the last ends. What the words do not need is shared out evenly.
 * @param {number[]} widths
 * @param {number} start
 * @param {number} room
 */
function edgesOf(widths, start, room) {
  const spare = (room - sum(widths)) / widths.length;
  const edges = [start];
  for (const width of widths) edges.push(edges[edges.length - 1] + width + spare);
  return edges;
}

/**
 * The largest type in which every word stands level, and the steps' edges. Nothing, if the run is too long for any.
 * @param {Run} run
 * @param {number} width
 */
function layOut(run, width) {
  const room = width - MIDDLE;
  for (const size of WORD_SIZES) {
    const [read, written] = [wordWidths(run.encoder, size), wordWidths(run.decoder, size)];
    const [least, most] = [Math.max(sum(read), NARROWEST_SIDE), room - Math.max(sum(written), NARROWEST_SIDE)];
    if (least > most) continue;
    const ample = Math.min(AMPLE_SIDE, room / 2);
    const fair = (room * sum(read)) / (sum(read) + sum(written));
    const left = Math.max(least, Math.min(most, Math.max(ample, Math.min(room - ample, fair))));
    return { size, encoder: edgesOf(read, 0, left), decoder: edgesOf(written, left + MIDDLE, room - left) };
  }
  return undefined;
}

/**
 * @param {number[]} edges
 * @param {number} index
 */
function columnOf(edges, index) {
  const [left, right] = [edges[index], edges[index + 1]];
  return { left, right, x: (left + right) / 2, half: Math.min(14, (right - left) / 2 - 4) };
}

/**
 * @param {Side} side
 * @param {Step} step
 * @param {number[]} edges
 * @param {number} size
 */
function drawStep(side, step, edges, size) {
  const { left, right, x, half } = columnOf(edges, step.index);
  const before = step.index ? columnOf(edges, step.index - 1) : undefined;
  const margin = Math.max(1.5, (right - left - measure(step.label, wordFont(size)) - 20) / 2);
  const [start, end] = [left + (step.continues ? 0.5 : margin), right - (step.continued ? 0.5 : margin)];
  const chance = step.chosen && [
    box(start + 2, WORD_FOOT + 3, end - start - 4, 4, "track", { rx: 2 }),
    box(start + 2, WORD_FOOT + 3, (end - start - 4) * step.chosen.probability, 4, "", { rx: 2, fill: step.colour }),
  ];
  return marks.from(
    step.at,
    before && straight(before.x + before.half, AXIS, x - half, AXIS),
    step.chosen && straight(x, RAIL, x, CELL_TOP - 1, "rail"),
    marks.stepOpener(
      side,
      step,
      [left, CELL_TOP - 6, right - left, DETAILS - CELL_TOP + 6],
      marks.cell(step, x - half, CELL_TOP, 2 * half, CELL_FOOT - CELL_TOP),
      step.chosen ? straight(x, CELL_FOOT, x, WORD_TOP - 1) : straight(x, WORD_TOP, x, CELL_FOOT + 1),
      marks.chip(step, start, WORD_TOP, end - start, WORD_FOOT - WORD_TOP, false, wordFont(size)),
      chance,
    ),
  );
}

/**
 * From the end of the encoder into c, and from c to every step of the decoder.
 * @param {Run} run
 * @param {number[]} reading
 * @param {number[]} writing
 */
function drawContext(run, reading, writing) {
  const [end, start] = [reading[reading.length - 1], writing[0]];
  const middle = (end + start) / 2;
  const [left, right] = [middle - CONTEXT / 2, middle + CONTEXT / 2];
  const last = columnOf(reading, reading.length - 2);
  const [inlet, outlet] = [middle - 12, middle + 12];
  /** @type {(inner: number, outer: number) => [number, number][]} */
  const bank = (inner, outer) => [
    [right, inner],
    [start, outer],
  ];
  const stops = [
    [end, BANKS],
    [left, marks.span(CONTEXT_FOOT, CONTEXT_TOP)],
  ];
  const into = `M${point(last.x + last.half, AXIS)}H${inlet - 12}q12 0 12 -12V${CONTEXT_FOOT + 6}`;
  const rail = `M${point(outlet, CONTEXT_FOOT)}V${RAIL - 12}q0 12 12 12H${columnOf(writing, writing.length - 2).x}`;
  return marks.from(
    run.contextAt,
    svg("g", { class: "mouth" }, marks.mouth(run.encoder, stops, xy)),
    svg("path", {
      class: "outflow",
      d: marks.between(bank(CONTEXT_TOP, RIVER_TOP), bank(CONTEXT_FOOT, RIVER_FOOT), xy),
    }),
    arrow(into, inlet, CONTEXT_FOOT + 2, 0, -1),
    svg("path", { class: "wire rail", d: rail }),
    marks.contextOpener(
      run,
      [end + 4, 0, MIDDLE - 8, CONTEXT_FOOT + 8],
      text(middle, 22, "context-name middle", "c"),
      text(middle, 39, "key strong middle", "the sentence as"),
      text(middle, 53, "key strong middle", `${run.size} numbers`),
      contextMarks(run, left, CONTEXT_TOP, CONTEXT, CONTEXT_FOOT - CONTEXT_TOP),
    ),
    partNames(run.parts, middle, (CONTEXT_TOP + CONTEXT_FOOT) / 2),
  );
}

/**
 * What the decoder would say if the sentence ended at this step.
 * @param {Run} run
 * @param {Step} step
 * @param {(width: number) => number} leftOf Where a box of that width starts.
 */
function soFar(run, step, leftOf) {
  if (step.guess === undefined && run.typing) return [];
  const [question, font] = ["If the sentence ended here, it would write:", "italic 13px"];
  const said = step.guess === undefined ? `(only for the first ${run.guessed} tokens)` : step.guess || "(nothing)";
  const lines = wrap(said.split(" "), font, 520).map((line) => line.join(" "));
  const shown = lines.length > 2 ? [lines[0], `${lines[1]} …`] : lines;
  const width = 24 + Math.max(measure(question, "12px"), ...shown.map((line) => measure(line, font)));
  const left = leftOf(width);
  return [
    box(left, DETAILS, width, 29 + 17 * shown.length, "callout", { rx: 8 }),
    text(left + 12, DETAILS + 18, "key", question),
    shown.map((line, i) => text(left + 12, DETAILS + 36 + 17 * i, "said", line)),
  ];
}

/**
 * One under another, so that the way to each crosses no other step.
 * @param {Run} run
 * @param {Step} step
 * @param {(width: number) => number} leftOf
 */
function rivals(run, step, leftOf) {
  const [width, row, choices] = [164, 21, step.allRivals ?? []];
  const left = leftOf(width);
  const rows = choices.map((choice, i) => {
    const top = DETAILS + 3 + row * i;
    return svg(
      "g",
      marks.rivalAttributes(step, choice, run.live),
      box(left + 3, top, width - 6, row, "plate", { rx: 6 }),
      fitted(left + 10, top + 15, "rival-name", choice.label, "500 12px", width - 70),
      text(left + width - 10, top + 15, "percent end", choice.percent),
    );
  });
  return [
    text(left - 10, DETAILS + 18, "key strong end", "Its rivals"),
    run.live && text(left - 10, DETAILS + 34, "key end screen-only", "Choose one to force it"),
    box(left, DETAILS, width, 6 + row * choices.length, "callout", { rx: 8 }),
    rows,
  ];
}

/**
 * @param {Run} run
 * @param {number} width
 * @returns {Flow | undefined} Nothing, if the words do not fit.
 */
export function overview(run, width) {
  const layout = layOut(run, width);
  if (!layout) return undefined;
  const sides = [run.encoder, run.decoder];
  const veils = sides.map((side) => marks.veil(side, layout[side.name], RIVER_FOOT, RIVER_TOP));
  /** @type {(side: Side, y: number, css: string, words: string) => Element} */
  const note = ({ name }, y, css, words) => {
    const edges = layout[name];
    return fitted(edges[0], y, css, words, "12px", edges[edges.length - 1] - edges[0]);
  };
  const hints = svg(
    "g",
    { class: "screen-only" },
    note(run.encoder, DETAILS + 24, "key hint", "Point at a word for the translation so far"),
    note(run.decoder, DETAILS + 24, "key hint", "Under each word: its probability. Point at one for its rivals"),
  );
  const details = svg("g", { class: "readout" }, hints);
  const node = svg(
    "svg",
    { width, height: HEIGHT, class: "wide overview", style: `--word: ${layout.size}px` },
    sides.map((side) => marks.heading(layout[side.name][0], 22, side, run.languages)),
    note(run.encoder, 42, "key", bandKey(run)),
    note(run.decoder, 42, "key", "Bands: its state starts from c, and every step is given c again"),
    sides.map((side) => marks.river(side, layout[side.name], BANKS, xy)),
    text(6, RIVER_TOP + 16, "key", "empty at first"),
    text(layout.decoder[0] + 6, RIVER_TOP + 16, "on-context", "from c"),
    veils.map((veil) => veil.nodes),
    run.encoder.steps.map((step) => drawStep(run.encoder, step, layout.encoder, layout.size)),
    drawContext(run, layout.encoder, layout.decoder),
    run.decoder.steps.map((step) => drawStep(run.decoder, step, layout.decoder, layout.size)),
    details,
    gateKey(0, HEIGHT - 6, width),
  );

  /** @type {Step | null} */
  let detailed = null;
  /** @param {Step | null} step */
  const detail = (step) => {
    if (step === detailed) return;
    detailed = step;
    if (!step) {
      details.replaceChildren(hints);
      return;
    }
    const { x } = columnOf(layout[step.side], step.index);
    /** @param {number} wide */
    const leftOf = (wide) => Math.max(1, Math.min(width - wide - 1, x - wide / 2));
    details.replaceChildren(marks.from(step.at, step.chosen ? rivals(run, step, leftOf) : soFar(run, step, leftOf)));
  };
  return { node, veils, detail, brief: true, edges: [...layout.encoder, ...layout.decoder] };
}
