// The marks of the Network view, whichever way it flows: rivers, cells, words and rivals.
//
// A `side` is the encoder or the decoder as widgets/network/run.js prepares it. `xy(u, v)` turns a distance along the flow and
// one across it into a point, so that one river serves both the wide and the tall picture.
import { svg } from "#modules/core/elements.js";
import { box, fitted, measure, point, squeezed, text, wrap } from "#static/drawing.js";

export const FONTS = { chip: "600 14px", rival: "500 12px", guess: "italic 560 12px", taken: "650 12px" };
export const SLIGHT = 0.01; // a less probable rival is drawn only when asked for, and quietly

export const span = (low, high) => (v) => low + (high - low) * v;

// A line through [u, v] stations that is level at each, since the state only changes inside a step.
const through = (stations, xy) =>
  stations
    .map(([u, v], i) => {
      if (!i) return point(...xy(u, v));
      const [before, was] = stations[i - 1];
      const middle = (before + u) / 2;
      return `C${point(...xy(middle, was))} ${point(...xy(middle, v))} ${point(...xy(u, v))}`;
    })
    .join("");
export const between = (near, far, xy) => `M${through(near, xy)}L${through([...far].reverse(), xy)}z`;

// Each band's edges after each step, from 0 (where new words enter) to 1. The first band is the initial state.
export const bands = (side) =>
  [{ first: -1, last: -1 }, ...side.words].map((word, index) => {
    const beyond = (row, column) => row.slice(column).reduce((a, b) => a + b, 0);
    const edges = [[1], ...side.memory].map((row) => [beyond(row, word.last + 2), beyond(row, word.first + 1)]);
    const [near, far] = edges.at(-1);
    return { ...word, index: index - 1, edges, near, far, share: far - near };
  });

const bandPath = (side, band, d, css = "") =>
  svg("path", {
    d,
    class: `band ${band.index < 0 ? `initial-${side.name}` : ""} ${css}`,
    fill: band.colour,
    "data-band": `${side.name} ${band.index}`,
  });

// `us` are the steps' edges along the flow, and `across(0..1)` the river's two banks.
export const river = (side, us, across, xy) =>
  svg(
    "g",
    { class: "river", "data-river": side.name },
    bands(side).map((band) => {
      const edge = (bank) => us.map((u, t) => [u, across(band.edges[t][bank])]).slice(Math.max(band.first, 0));
      const path = bandPath(side, band, between(edge(0), edge(1), xy));
      path.dataset.share = band.share;
      return path;
    }),
  );

// The encoder's last state on its way into c. Each stop is [u, across].
export const mouth = (side, stops, xy) =>
  bands(side).map((band) => {
    const edge = (bank) => stops.map(([u, across]) => [u, across(band[bank])]);
    return bandPath(side, band, between(edge("near"), edge("far"), xy), "pale");
  });

// What hides the part of a river that has not happened yet, and the line at the present step.
export const veil = (side, us, v0, v1, tall) => {
  const [start, length, low, depth] = [us[0], us.at(-1) - us[0], Math.min(v0, v1) - 1, Math.abs(v1 - v0) + 2];
  const rectangle = (u, along, css) => (tall ? box(low, u, depth, along, css) : box(u, low, along, depth, css));
  const [cover, line] = [rectangle(start, length + 1, "veil screen-only"), rectangle(start - 1, 2, "playhead screen-only")];
  const axis = tall ? "Y" : "X";
  const move = (at) => {
    const done = Math.max(0, Math.min(side.steps.length, at - side.offset + 1));
    cover.style.transform = `scale${axis}(${1 - (us[done] - start) / length})`;
    line.style.transform = `translate${axis}(${us[done] - start}px)`;
    line.style.opacity = side.steps[at - side.offset] ? 1 : 0;
  };
  return { nodes: [cover, line], move };
};

// One step of the network, with its two gates as meters.
export const cell = (step, x, y, width, height) => {
  const meter = (gate, value, i) => {
    if (width < 30) {
      const [thick, tall] = [(width - 4) / 2, (height - 6) * value];
      return box(x + 2 + i * thick, y + height - 3 - tall, thick - 0.5, tall, `${gate}-fill`, { rx: 1 });
    }
    const [row, top] = [(height - 7) / 2, y + 3 + (i * (height - 5)) / 2];
    const written = value > 0.995 ? "1.0" : value.toFixed(2).slice(width < 48 ? 1 : 0);
    return [
      box(x + 3, top, (width - 6) * value, row, `${gate}-meter`, { rx: 3 }),
      text(x + 4.5, top + row - 3, `gate ${gate}-fill`, gate),
      text(x + width - 3.5, top + row - 3, "gate-value end", written),
    ];
  };
  return [box(x, y, width, height, "cell", { rx: width < 30 ? 3 : 7 }), meter("z", step.update, 0), meter("r", step.reset, 1)];
};

export const chipWidth = (step) => Math.max(24, measure(step.label, FONTS.chip) + 12);

// A token in its word's colour. A piece of a longer word is square where it meets the next.
export const chip = (step, x, y, width, height, tall, font = FONTS.chip) => {
  const [start, end] = [step.continues ? 0 : 7, step.continued ? 0 : 7];
  const [a, b, c, d] = tall ? [start, start, end, end] : [start, end, end, start];
  const outline =
    `M${point(x + a, y)}h${width - a - b}q${b} 0 ${b} ${b}v${height - b - c}q0 ${c} ${-c} ${c}` +
    `h${c + d - width}q${-d} 0 ${-d} ${-d}v${d + a - height}q0 ${-a} ${a} ${-a}z`;
  return [
    svg("path", { d: outline, fill: step.colour, class: `token-chip ${step.forced ? "forced" : ""}` }),
    fitted(x + width / 2, y + height / 2 + 4.5, "token-name middle", step.label, font, width - 4),
  ];
};

// A probability as a bar with its figure above it, which may overhang the bar by 3 pixels at each end. `y` is the bar's.
export const chance = (choice, x, y, width, colour) =>
  svg(
    "g",
    { class: "chance", "data-token": choice.id, "data-probability": choice.probability },
    choice.probability >= SLIGHT || colour ? box(x, y, width, 3, "track", { rx: 1.5 }) : null,
    box(x, y, width * choice.probability, 3, colour ? "" : "rival-bar", { rx: 1.5, fill: colour }),
    squeezed(text(x + width / 2, y - 3, `percent middle ${colour ? "taken" : ""}`, choice.percent), colour ? FONTS.taken : FONTS.rival, width + 6),
  );

export const rivalAttributes = (step, choice, live) => ({
  class: choice.probability < SLIGHT ? "rival slight" : "rival",
  ...(live && { role: "button", tabindex: -1, "data-force": choice.id, "data-of": step.at }),
  "aria-label": live && `${choice.label} ${choice.percent}: force it in place of ${step.label}`,
});

export const rival = (step, choice, x, y, width, height, live) =>
  svg(
    "g",
    rivalAttributes(step, choice, live),
    svg("title", {}, `${choice.label}: ${choice.percent}`),
    box(x, y, width, height, "plate", { rx: 6 }),
    fitted(x + width / 2, y + height - 22, "rival-name middle", choice.label, FONTS.rival, width - 3),
    chance(choice, x + 5, y + height - 6, width - 10),
  );

// What the decoder would say so far, with the words that this step changed in stronger ink. A long one keeps its end.
export const guess = (step, x, y, width, most, css) => {
  if (step.guess == null) return null;
  const words = step.guess.split(" ");
  const lines = wrap(words, FONTS.guess, width);
  const shown = lines.length > most ? lines.slice(1 - most) : lines;
  const plain = (word) => word.toLowerCase().replace(/[.!?]$/, "");
  const old = new Set((step.before || "").split(" ").map(plain));
  let next = words.length - shown.flat().length;
  const written = shown.map((line) => line.map((word) => svg("tspan", { class: old.has(plain(words[next++])) ? null : "new" }, `${word} `)));
  return svg(
    "g",
    { class: "guess", "data-guess": step.guess },
    svg("title", {}, step.guess),
    (lines.length > most ? [["…"], ...written] : written).map((line, i) => squeezed(text(x, y + 14 * i, css, line), FONTS.guess, width)),
  );
};

// Something to open: a step, or c. `area` is what takes the click.
const opener = (at, label, area, marks, more) =>
  svg(
    "g",
    { class: "step", role: "button", tabindex: -1, "data-at": at, "aria-label": label, ...more },
    box(...area, "plate", { rx: Math.min(9, area[2] / 3) }),
    marks,
  );
export const stepOpener = (side, step, area, ...marks) =>
  opener(step.at, `${side.title} step ${step.index + 1}: ${step.label}. Open its cell`, area, marks);

export const contextOpener = (run, area, ...marks) =>
  opener(run.contextAt, `c, the ${run.size} numbers between encoder and decoder. Open it`, area, marks, { "data-context": "" });

// Marks that appear when the flow reaches `at`.
export const from = (at, ...marks) => svg("g", { "data-from": at }, marks);

export const heading = (x, y, side, languages) =>
  text(
    x,
    y,
    "heading",
    side.title,
    svg("tspan", { class: "doing" }, side.name === "encoder" ? ` reads ${languages[0]}` : ` writes ${languages[1]}`),
  );

export const riverKey = (run) => `Bands: share of ${run.unit < 0 ? "the state" : `unit ${run.unit}’s state`} written at each word`;
export const gateKey = (x, y, start, end) => {
  const [z, r] = ["z", "r"].map((gate) => svg("tspan", { class: `symbol ${gate}-fill` }, gate));
  return text(x, y, "key", start, z, ": share of the old state kept. ", r, `: share consulted${end}`);
};
