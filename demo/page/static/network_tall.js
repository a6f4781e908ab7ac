// The Network view from top to bottom, for a narrow screen: a row for each step, with the rivers down the left.
import { svg } from "#modules/core/elements.js";
import { partNames } from "#modules/widgets/network/part_names.js";
import { box, grid, measure, point, share, shorten, straight, text } from "#static/drawing.js";
import * as marks from "#static/network_marks.js";

const { from, span } = marks;

const ROW = 46;
const CELL = 36; // both ways
const TOP = 74; // room for a heading and its key

const xy = (u, v) => [v, u];

export const networkTall = (run, width) => {
  const { encoder, decoder } = run;
  const bank = Math.round(Math.max(76, 0.25 * width));
  const [rail, cellLeft] = [bank + 5, bank + 15];
  const [x, words] = [cellLeft + CELL / 2, cellLeft + CELL + 12];
  const across = span(bank, 0);
  const rows = (side, start) => Array.from({ length: side.steps.length + 1 }, (_, i) => start + ROW * i);
  const reading = rows(encoder, TOP);
  const end = reading.at(-1);
  const [wide, top] = [end + 40, end + 74];
  const bottom = top + Math.max(36, 0.11 * width);
  const writing = rows(decoder, bottom + 124);
  const start = writing[0];
  const veils = [marks.veil(encoder, reading, 0, bank, true), marks.veil(decoder, writing, 0, bank, true)];

  const drawStep = (side, step, us) => {
    const [y, reads] = [us[step.index] + ROW / 2, side.name === "encoder"];
    const chip = Math.min(Math.max(...side.steps.map(marks.chipWidth), 56), reads ? 84 : 76);
    const body = marks.cell(step, cellLeft, y - CELL / 2, CELL, CELL);
    const area = [cellLeft - 4, y - ROW / 2, words + chip + 7 - cellLeft, ROW];
    const fed = step.index > 0 && straight(x, y - ROW + CELL / 2, x, y - CELL / 2);
    if (reads) {
      const [a, b] = [step.continues ? y - ROW / 2 + 0.5 : y - 13, step.continued ? y + ROW / 2 - 0.5 : y + 13];
      const said = marks.guess(step, words + chip + 9, y + 4, width - words - chip - 9, 3, "");
      said?.setAttribute("transform", `translate(0 ${-7 * (said.children.length - 2)})`);
      const word = marks.chip(step, words, a, chip, b - a, true);
      return from(step.at, fed, marks.stepOpener(side, step, area, body, straight(words, y, cellLeft + CELL + 1, y), word), said);
    }
    const room = width - words - chip - 4;
    const rivals = step.rivals.slice(0, Math.max(1, Math.floor(room / 60)));
    const each = Math.min(room / (rivals.length || 1), 100);
    const word = [marks.chip(step, words, y - 20, chip, 23, true), marks.chance(step.chosen, words + 3, y + 17, chip - 6, step.colour)];
    return from(
      step.at,
      fed,
      straight(rail, y, cellLeft - 1, y, "rail"),
      marks.stepOpener(side, step, area, body, straight(cellLeft + CELL, y - 8, words - 1, y - 8), word),
      svg("g", { "data-rivals": step.index }, rivals.map((choice, i) => marks.rival(step, choice, words + chip + 4 + each * i, y - 21, each, 44, run.live))),
    );
  };

  // Where the river has widened to meet c, the bands that have room are named.
  const shares = marks.bands(encoder).map((band) => {
    const [room, middle] = [band.share * width - 2, width * (1 - (band.near + band.far) / 2)];
    const name = band.index < 0 ? "unwritten" : band.text;
    return (
      room > 24 && [
        room > Math.min(measure(name, "12px"), 30) && text(middle, wide + 11, "share middle", shorten(name, "12px", room)),
        text(middle, wide + 25, "share strong middle", share(band.share)),
      ]
    );
  });

  const node = svg(
    "svg",
    { width, height: writing.at(-1) + 2, class: "tall" },
    marks.heading(0, 14, encoder, run.languages),
    text(0, 32, "key", marks.riverKey(run)),
    marks.gateKey(0, 47, "", ""),
    text(0, 62, "key", "Italic: the translation if the sentence ended here"),
    marks.river(encoder, reading, across, xy),
    marks.river(decoder, writing, across, xy),
    svg("text", { x: 6, y: start + 14, class: "on-context" }, "from c"),
    veils.map((veil) => veil.nodes),
    encoder.steps.map((step) => drawStep(encoder, step, reading)),
    from(
      run.contextAt,
      svg("g", { class: "mouth" }, marks.mouth(encoder, [[end, across], [wide, span(width, 0)], [top, span(width, 0)]], xy), shares),
      svg("path", { class: "outflow", d: marks.between([[bottom, 0], [start, 0]], [[bottom, width], [bottom + 30, width], [bottom + 70, bank], [start, bank]], xy) }),
      svg("path", { class: "wire rail", d: `M${point(rail, bottom + 34)}V${writing.at(-1) - ROW / 2}` }),
      marks.contextOpener(
        run,
        [0, top - 2, width, bottom - top + 36],
        grid(run.context, 2, top, width - 4, bottom - top).node,
        box(1, top - 1, width - 2, bottom - top + 2, "context-frame", { rx: 3 }),
        text(10, bottom + 26, "context-name", "c"),
        text(34, bottom + 23, "share", `${run.size} numbers: all that the decoder gets`),
      ),
      partNames(run.parts, width / 2, (top + bottom) / 2, width - 16),
    ),
    marks.heading(cellLeft, start - 38, decoder, run.languages),
    text(cellLeft, start - 21, "key", "Each token with its probability,"),
    text(cellLeft, start - 7, "key", run.live ? "then its rivals. Tap one to force it" : "then its rivals"),
    decoder.steps.map((step) => drawStep(decoder, step, writing)),
  );
  return { node, veils, tall: true, edges: [...reading, ...writing] };
};
