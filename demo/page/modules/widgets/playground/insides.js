// The Playground's pictures of the network's inside: its gates, its attention, and the map of c.
import { html, svg } from "#modules/core/elements.js";
import { channels, palette } from "#modules/core/theme.js";
import { label } from "#modules/widgets/playground/charts.js";

/** @import { Size } from "#modules/widgets/playground/charts.js" */
/** @import { Frame, Point } from "#modules/widgets/playground/trainer.js" */

/** @type {Record<string, [number, string[]]>} Each scale's lowest value, and its colours from there to 100. */
const SCALES = {
  z: [0, ["zero", "z-mid", "z-full"]],
  r: [0, ["zero", "r-mid", "r-full"]],
  h: [-100, ["negative", "zero", "positive"]],
  attention: [0, ["zero", "accent-mid", "accent"]],
};
const LINE = 16; // pixels, for a row of text
const SIDE = 16; // for a column of single symbols
const NARROWEST_LABEL = 9;
const MOST_NAMED_GROUPS = 12;

/**
 * Values as an image with a pixel for each, stretched over a box.
 * @param {number[][]} rows
 * @param {string} scale
 * @param {{ x: number, y: number } & Size} box
 */
function heatmap(rows, scale, { x, y, width, height }) {
  const [lowest, names] = SCALES[scale];
  const colour = palette();
  const stops = names.map((name) => channels(colour(`var(--ed-${name})`)));
  const image = new ImageData(rows[0].length, rows.length);
  rows.flat().forEach((value, i) => {
    const along = (2 * (value - lowest)) / (100 - lowest);
    const from = along < 1 ? 0 : 1;
    const mixed = stops[from].map((start, channel) => start + (along - from) * (stops[from + 1][channel] - start));
    image.data.set([...mixed, 255], 4 * i);
  });
  const style = `left:${x}px;top:${y}px;width:${width}px;height:${height}px`;
  const canvas = html("canvas", { width: image.width, height: image.height, style });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

/**
 * @param {string} token
 * @param {number} room In pixels.
 */
function glyph(token, room) {
  if (token === "⟨end⟩") return room >= 19 ? "end" : "∎";
  return token.startsWith("⟨") ? "?" : token;
}

/**
 * A symbol under each column, if they are wide enough.
 * @param {string[]} tokens
 * @param {number} left
 * @param {number} each
 * @param {number} y
 */
function columnLabels(tokens, left, each, y) {
  if (each < NARROWEST_LABEL) return [];
  return tokens.map((token, i) => label(left + (i + 0.5) * each, y, "middle", glyph(token, each), "value"));
}

/**
 * z and r, or the state, while the encoder reads the visitor's input and the decoder writes its answer.
 * @param {Size} size
 * @param {Frame} frame
 */
export function gateGrids(size, { grids, read, written }) {
  const gap = 8;
  const each = (size.width - SIDE - gap) / (read.length + written.length);
  const letters = Object.keys(grids);
  const pitch = (size.height - 2 * LINE) / letters.length;
  const sides = [
    { name: "reads", tokens: read, first: 0, x: SIDE },
    { name: "writes", tokens: written, first: read.length, x: SIDE + gap + read.length * each },
  ];
  const images = letters.flatMap((letter, i) =>
    sides.map(({ tokens, first, x }) => {
      const rows = grids[letter].map((row) => row.slice(first, first + tokens.length));
      return heatmap(rows, letter, { x, y: i * pitch, width: tokens.length * each, height: pitch - 4 });
    }),
  );
  const names = letters.map((letter, i) => label(0, (i + 0.5) * pitch + 2, "start", letter, `letter ${letter}`));
  const below = sides.map(({ name, tokens, x }) => [
    columnLabels(tokens, x, each, size.height - LINE - 5),
    label(Math.min(x + (tokens.length * each) / 2, size.width - 20), size.height - 4, "middle", name),
  ]);
  return [...images, svg("svg", size, names, below)];
}

/**
 * @param {Size} size
 * @param {Frame} frame
 */
export function attentionGrid(size, { attention = [[0]], read, written }) {
  const [width, height] = [size.width - SIDE, size.height - LINE - 2];
  const pitch = height / written.length;
  const names = written.map((token, i) =>
    label(SIDE / 2 - 2, (i + 0.5) * pitch + 4, "middle", glyph(token, SIDE), "value"),
  );
  const below = columnLabels(read, SIDE, width / read.length, size.height - 4);
  return [
    heatmap(attention, "attention", { x: SIDE, y: 0, width, height }),
    svg("svg", size, pitch >= 11 && names, below),
  ];
}

/** @param {Point[]} points */
function middle(points) {
  return [0, 1].map((axis) => points.map((point) => point[axis]).sort((a, b) => a - b)[points.length >> 1]);
}

/**
 * A dot for each input, coloured and named by its group, and a star for the visitor's.
 * @param {Size} size
 * @param {Frame} frame
 */
export function mapOfC(size, { map = { points: [[0, 0]], groups: [] } }) {
  /** @type {Point[]} */
  const points = map.points.map(([x, y]) => [
    size.width / 2 + (x / 100) * (size.width / 2 - 10),
    size.height / 2 - (y / 100) * (size.height / 2 - 10),
  ]);
  const groups = [...new Set(map.groups)].sort();
  const members = groups.map((group) => points.filter((_, i) => map.groups[i] === group));
  const dots = members.map((own, i) => {
    const style = `--along:${(100 * i) / Math.max(groups.length - 1, 1)}%`;
    return svg(
      "g",
      { class: "group", style },
      own.map(([cx, cy]) => svg("circle", { cx, cy, r: 3.2 })),
    );
  });
  /** @type {number[][]} */
  const taken = [];
  const names = members.map(middle).map(([x, y], i) => {
    if (taken.some(([otherX, otherY]) => Math.hypot(x - otherX, y - otherY) < LINE)) return undefined;
    taken.push([x, y]);
    return label(x, y + 5, "middle", groups[i], "name");
  });
  const [x, y] = points[points.length - 1];
  return svg("svg", size, dots, groups.length <= MOST_NAMED_GROUPS && names, label(x, y + 6, "middle", "★", "star"));
}
