// The Network view from left to right. The cells lie on one line through c: words enter from below it and leave
// above it, and each river runs on the other side of its cells.
import { svg } from "#modules/core/elements.js";
import { partNames } from "#modules/widgets/network/part_names.js";
import { arrow, box, fitted, grid, measure, point, share, straight, text, wrap } from "#static/drawing.js";
import * as marks from "#static/network_marks.js";

const { FONTS, from, span } = marks;

const HEIGHT = 456;
const AXIS = 228;
const CELL = 36; // its height
const BANKS = { encoder: [200, 42], decoder: [272, 430] }; // where new bands enter, and the far bank
const [LABELS, FUNNEL, CONTEXT] = [92, 30, 58]; // widths between the two sides
const MIDDLE = LABELS + 2 * FUNNEL + CONTEXT;
const C = [AXIS - 74, AXIS + 74];
const RAIL = AXIS + CELL / 2 + 15;
const NARROWEST = 12.5;
const OVERHANG = 22; // of a slanted word, at either end

const xy = (u, v) => [u, v];
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

// A width for each step. `crowded`: not all fit with their words, so these slant and one step's details show.
const columns = (steps, room, spread) => {
  const least = steps.map((step) => {
    const word = Math.min(marks.chipWidth(step), 110) + (step.continued || step.continues ? -4 : 1);
    const figure = step.chosen ? 0.9 * measure(step.chosen.percent, FONTS.taken) + 6 : 0;
    return Math.max(39, word, figure);
  });
  const wanted = steps.map((step, i) => {
    const rivals = step.rivals?.map((rival) => measure(rival.label, FONTS.rival) * (rival.probability < marks.SLIGHT ? 0.8 : 1));
    const others = rivals || (step.guess || "").split(" ").map((word) => measure(word, FONTS.guess));
    return Math.max(least[i] + 6, Math.min(Math.max(...others), 84) + 6);
  });
  if (sum(wanted) <= room) return { widths: wanted.map((w) => w + Math.min(100, (room - sum(wanted)) / steps.length)) };
  if (sum(least) <= room) {
    const part = (room - sum(least)) / (sum(wanted) - sum(least));
    return { widths: least.map((w, i) => w + part * (wanted[i] - w)) };
  }
  if (spread) return { widths: wanted, crowded: true };
  const slanting = (room - 2 * OVERHANG) / steps.length;
  const each = slanting >= 14 ? slanting : Math.max(NARROWEST, room / steps.length);
  return { widths: steps.map(() => each), crowded: true, tight: true, angle: slanting >= 14 ? -62 : -90 };
};

// A whole word, with dots where it was cut into pieces.
const slanted = (side, { first, last }, us, y, angle) => {
  const pieces = side.steps.slice(first, last + 1).map((step) => step.label);
  const name = fitted(0, 4, `slanted ${side.name === "encoder" ? "end" : ""}`, pieces.join("·"), "500 12px", 72);
  return svg("g", { transform: `translate(${point((us[first] + us[last + 1]) / 2, y)}) rotate(${angle})` }, name);
};

const drawStep = (run, side, step, us, { tight, angle, half }) => {
  const [left, right] = [us[step.index], us[step.index + 1]];
  const [width, x, reads] = [right - left, (left + right) / 2, side.name === "encoder"];
  const [top, bottom] = [AXIS - CELL / 2, AXIS + CELL / 2];
  const before = step.index ? us[step.index - 1] : null;
  const fed = before === null ? left - (reads ? 0 : FUNNEL) : (before + left) / 2 + half;
  const body = marks.cell(step, x - half, top, 2 * half, CELL);
  const wires = [
    tight ? svg("path", { class: "wire", d: `M${point(fed, AXIS)}H${x - half}` }) : (step.index || !reads) && straight(fed, AXIS, x - half, AXIS),
    !reads && straight(x, RAIL, x, bottom + 1, "rail"),
  ];
  const gap = (joined, usual) => (joined ? 0.5 : usual);
  if (tight) {
    const [a, b] = [left + gap(step.continues, 1.5), right - gap(step.continued, 1.5)];
    const tall = reads ? 6 : Math.max(1.5, 22 * step.chosen.probability);
    const tick = box(a, reads ? bottom + 5 : top - 5 - tall, b - a, tall, step.forced ? "token-chip forced" : "", { fill: step.colour, rx: 1.5 });
    const word = !step.continues && slanted(side, side.words[step.word], us, reads ? bottom + 17 : top - 32, angle);
    const area = reads ? [left, top - 4, width, CELL + 92] : [left, top - 102, width, CELL + 106];
    return from(step.at, wires, marks.stepOpener(side, step, area, body, !reads && box(a, top - 27, b - a, 22, "track", { rx: 1.5 }), tick, word));
  }
  const margin = Math.max(1.5, (width - marks.chipWidth(step)) / 2);
  const [a, b] = [left + gap(step.continues, margin), right - gap(step.continued, margin)];
  if (reads) {
    const word = marks.chip(step, a, bottom + 16, b - a, 26);
    return from(
      step.at,
      wires,
      marks.stepOpener(side, step, [left, top - 5, width, CELL + 52], body, straight(x, bottom + 16, x, bottom + 1), word),
      marks.guess(step, x, bottom + 61, width - 5, 8, "middle"),
    );
  }
  const wide = Math.min(width - 2, 92);
  if (step.index) {
    const [x0, x1] = [(before + left) / 2 + 8, x - Math.min(half - 5, 11)];
    wires.push(arrow(`M${point(x0, top - 17)}C${point(x0, top - 5)} ${point(x1, top - 17)} ${point(x1, top - 4)}`, x1, top, 0, 1, "feedback"));
  }
  const word = [marks.chip(step, a, top - 43, b - a, 26), marks.chance(step.chosen, x - wide / 2 + 5, top - 51, wide - 10, step.colour)];
  return from(
    step.at,
    wires,
    marks.stepOpener(side, step, [left, top - 67, width, CELL + 72], body, straight(x, top, x, top - 16), word),
    svg("g", { "data-rivals": step.index }, step.rivals.map((choice, i) => marks.rival(step, choice, x - wide / 2, top - 102 - 35 * i, wide, 34, run.live))),
  );
};

// In a crowded picture, the details of one step.
const readout = (run, side, step, us) => {
  const [x, left, right] = [(us[step.index] + us[step.index + 1]) / 2, us[0], us.at(-1)];
  const column = (top, bottom) => box(us[step.index], top, us[1] - us[0], bottom - top, "called");
  if (side.name === "encoder") {
    const room = Math.max(right - left + LABELS, 260);
    const said = step.guess == null ? `(worked out for the first ${run.guessed} tokens only)` : step.guess || "(nothing)";
    const lines = wrap(said.split(" "), "italic 13px", room - 24).slice(0, 3);
    return [
      column(AXIS - 22, 344),
      box(left, 344, room, 34 + 17 * lines.length, "callout", { rx: 8 }),
      text(left + 12, 363, "key", `If the sentence ended at “${step.label}”, the decoder would say:`),
      lines.map((line, i) => text(left + 12, 383 + 17 * i, "said", line.join(" "))),
    ];
  }
  const [each, count] = [80, step.rivals.length + 1];
  const start = Math.min(Math.max(x - (each * count) / 2, left), right - each * count - 9);
  return [
    column(96, AXIS + 22),
    box(start, 46, each * count + 8, 50, "callout", { rx: 8 }),
    marks.chip({ ...step, continues: false, continued: false }, start + 6, 51, each - 4, 22),
    marks.chance(step.chosen, start + 9, 88, each - 10, step.colour),
    step.rivals.map((choice, i) => marks.rival(step, choice, start + 4 + each * (i + 1), 54, each, 40, run.live)),
  ];
};

// The largest bands by name, beside where they end, moved apart where they would touch.
const shares = (side, x, across) => {
  const largest = marks.bands(side).sort((a, b) => b.share - a.share).slice(0, 11);
  const named = largest.filter((band) => band.share >= 0.005).sort((a, b) => a.index - b.index);
  const ys = named.map((band) => across((band.near + band.far) / 2));
  ys.forEach((y, i) => (ys[i] = Math.max(y, i ? ys[i - 1] + 13 : across(1) + 6)));
  for (let i = ys.length - 1; i >= 0; i--) ys[i] = Math.min(ys[i], ys[i + 1] ? ys[i + 1] - 13 : across(0) - 5);
  return named.map((band, i) =>
    svg(
      "g",
      { "data-band": `encoder ${band.index}`, class: "band-label" },
      band.index >= 0 && svg("circle", { cx: x + 7, cy: ys[i], r: 3, fill: band.colour }),
      band.index < 0 ? text(x + 4, ys[i] + 3.7, "share", "unwritten") : fitted(x + 13, ys[i] + 3.7, "share", band.text, "12px", 50),
      text(x + LABELS + 1, ys[i] + 3.7, "share strong end", share(band.share)),
    ),
  );
};

export const networkWide = (run, room, spread) => {
  const { encoder, decoder } = run;
  const { widths, crowded, tight, angle } = columns([...encoder.steps, ...decoder.steps], room - MIDDLE - 2, spread);
  const narrowest = Math.min(...widths);
  const half = (tight ? Math.min(narrowest - 3, 22) : Math.min(54, Math.max(35, narrowest - 10))) / 2; // of a cell
  const style = { tight, angle, half };
  const width = Math.max(room, Math.round(sum(widths) + MIDDLE + 2));
  const edges = (start, each) => each.reduce((us, w) => [...us, us.at(-1) + w], [start]);
  const reading = edges((width - sum(widths) - MIDDLE) / 2, widths.slice(0, encoder.steps.length));
  const writing = edges(reading.at(-1) + MIDDLE, widths.slice(encoder.steps.length));
  const [end, start, us] = [reading.at(-1), writing[0], { encoder: reading, decoder: writing }];
  const [left, right] = [end + LABELS + FUNNEL, start - FUNNEL];
  const [upper, lower, middle] = [span(...BANKS.encoder), span(...BANKS.decoder), (left + right) / 2];
  const veils = [encoder, decoder].map((side) => marks.veil(side, us[side.name], ...BANKS[side.name]));
  const context = grid(run.context, left, C[0], CONTEXT, C[1] - C[0]);
  const lastCell = (reading.at(-2) + end) / 2 + half;
  const within = (x, words) => Math.min(x, width - measure(words, "12px") - 2);
  const key = (x, y, words) => text(within(x, words), y, "key", words);
  const above = tight ? "Bars: each token’s probability. Above: one step’s rivals" : `Above each token: its probability, and its rivals${run.slight ? "" : " over 1%"}`;
  const readouts = { encoder: svg("g", { class: "readout" }), decoder: svg("g", { class: "readout" }) };

  const node = svg(
    "svg",
    { width, height: HEIGHT, class: "wide" },
    marks.heading(reading[0], 14, encoder, run.languages),
    key(reading[0], 32, `${marks.riverKey(run)}${end + MIDDLE - reading[0] > 520 ? " (not attention, and not importance)" : ""}`),
    marks.heading(within(start, above), 14, decoder, run.languages),
    key(start, 32, above),
    !tight && key(reading[0], HEIGHT - 23, "Italic: what the decoder would say if the sentence ended here"),
    marks.gateKey(reading[0], HEIGHT - 7, "A box is one step. ", run.unit < 0 && start - reading[0] > 600 ? `. Means of ${run.size} units` : ""),
    key(start, HEIGHT - 7, "Bands: what the decoder’s state is made of, starting from c"),
    marks.river(encoder, reading, upper, xy),
    marks.river(decoder, writing, lower, xy),
    svg("text", { x: start + 6, y: lower(1) - 8, class: "on-context" }, "from c"),
    veils.map((veil) => veil.nodes),
    from(
      run.contextAt,
      svg("g", { class: "mouth" }, marks.mouth(encoder, [[end, upper], [end + LABELS, upper], [left, span(C[1], C[0])]], xy), shares(encoder, end, upper)),
      straight(lastCell, AXIS, left - 2, AXIS),
      svg("path", { class: "outflow", d: marks.between([[right, C[0]], [start, lower(0)]], [[right, C[1]], [start, lower(1)]], xy) }),
      svg("path", { class: "wire rail", d: `M${point(right, RAIL)}H${(writing.at(-2) + writing.at(-1)) / 2}` }),
    ),
    encoder.steps.map((step) => drawStep(run, encoder, step, reading, style)),
    from(
      run.contextAt,
      marks.contextOpener(
        run,
        [left - 5, C[0] - 40, CONTEXT + 10, C[1] - C[0] + 45],
        text(middle, C[0] - 11, "context-name middle", "c"),
        context.node,
        box(left - 1, C[0] - 1, CONTEXT + 2, C[1] - C[0] + 2, "context-frame", { rx: 3 }),
      ),
      partNames(run.parts, middle, AXIS),
      [`${run.size} numbers`, "are all that the", "decoder gets"].map((line, i) => text(right, C[1] + 22 + 14 * i, `key end ${i ? "" : "strong"}`, line)),
    ),
    decoder.steps.map((step) => drawStep(run, decoder, step, writing, style)),
    Object.values(readouts),
  );

  const detailed = {};
  const detail = (step) => {
    if (!tight || !step || detailed[step.side] === step) return;
    detailed[step.side] = step;
    readouts[step.side].dataset.from = step.at;
    readouts[step.side].classList.remove("ahead");
    readouts[step.side].replaceChildren(svg("g", {}, readout(run, run[step.side], step, us[step.side])));
  };
  // To begin with: half-way through the reading, and the least certain token.
  const guessed = encoder.steps.filter((step) => step.guess != null && !step.continued);
  detail(guessed[guessed.length >> 1]);
  detail(decoder.steps.reduce((a, b) => (b.chosen.probability < a.chosen.probability ? b : a)));
  return { node, veils, crowded, detail, edges: [...reading, ...writing] };
};
