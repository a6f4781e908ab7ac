// Painting a map: its points, and above them its marks and labels.
import { line, rectangle, SHAPES } from "#modules/widgets/map/brushes.js";
import { clamp } from "#modules/widgets/map/camera.js";

/** @import { Brush, Ink, Pen, Shape } from "#modules/widgets/map/brushes.js" */
/** @import { Pair, View } from "#modules/widgets/map/camera.js" */
/** @import { Label } from "#modules/widgets/map/labels.js" */
/** @import { Cloud, Mark, Points } from "#modules/widgets/map/picture.js" */
/** @typedef {Points & { marks: Mark[], labels: Label[] }} Picture */

export const PAPER = "var(--ed-card)";
export const INK = "var(--ed-ink)";
const GREY = "var(--ed-faint)";
const CHUNK = 100; // points to a path: one long path fills far more slowly than several short ones
const CROWD = 500; // points, which are then painted to show through each other

/**
 * @param {Brush} brush
 * @param {View} view
 * @param {Cloud} cloud
 * @param {number[]} members
 * @param {number} radius
 * @param {Ink} ink
 */
function dots(brush, view, { x, y }, members, radius, ink) {
  const shape = radius < 1.6 ? SHAPES.square : SHAPES.circle; // too small to tell apart, and far quicker to fill
  const seen = members.filter((i) => view.holds(x[i], y[i], radius + 2));
  for (let start = 0; start < seen.length; start += CHUNK) {
    brush.path((pen) => {
      for (const i of seen.slice(start, start + CHUNK)) shape(pen, view.x(x[i]), view.y(y[i]), radius);
    }, ink);
  }
}

/**
 * @param {Brush} brush
 * @param {View} view
 * @param {Points} points
 * @param {number} stride Only one point in so many is painted.
 */
export function paintPoints(brush, view, { cloud, under, batches, lit, selected }, stride = 1) {
  /** @param {number[]} members */
  const thinned = (members) => (stride > 1 ? members.filter((i) => i % stride === 0) : members);
  const radius = view.radius(cloud.all.length);
  if (under) dots(brush, view, under, thinned(under.all), view.radius(under.all.length), { fill: GREY, alpha: 0.5 });
  const largestLast = batches.toReversed();
  for (const { members, colour } of lit ? largestLast : []) {
    const dimmed = members.filter((i) => !lit?.[i]);
    dots(brush, view, cloud, thinned(dimmed), radius, { fill: colour, alpha: 0.08 });
  }
  if (selected) dots(brush, view, cloud, thinned(selected), radius + 1.4, { stroke: INK, alpha: 0.6 });
  for (const { members, colour } of largestLast) {
    const bright = lit ? members.filter((i) => lit[i]) : members;
    const ink = { fill: colour, alpha: cloud.all.length > CROWD ? 0.5 : 0.9 };
    dots(brush, view, cloud, thinned(bright), lit ? radius + 0.6 : radius, ink);
  }
}

/**
 * @param {Brush} brush
 * @param {View} view
 * @param {Mark} mark
 */
function paintMark(brush, view, { kind, points, colour, size, hollow }) {
  /** @type {Pair[]} */
  const pixels = points.map(([x, y]) => [view.x(x), view.y(y)]);
  /** @type {(shape: Shape) => (pen: Pen) => void} */
  const each = (shape) => (pen) => {
    for (const [x, y] of pixels) shape(pen, x, y, size);
  };
  /** @param {Pen} pen */
  const outwards = (pen) => {
    for (const end of pixels.slice(1)) line(pen, [pixels[0], end]);
  };
  if (kind === "rings") brush.path(each(SHAPES.circle), { stroke: colour, width: 1.5 });
  if (kind === "spokes") brush.path(outwards, { stroke: colour, alpha: 0.5 });
  if (kind === "trail") brush.path((pen) => line(pen, pixels), { stroke: colour, width: 1.5, dash: [2, 3] });
  if (kind === "trail" || kind === "dots") brush.path(each(SHAPES.circle), { fill: colour, stroke: PAPER, width: 2 });
  if (kind === "star") {
    const ink = hollow ? { fill: PAPER, stroke: colour, width: 4 } : { fill: colour, stroke: PAPER, width: 3 };
    brush.path(each(SHAPES.star), ink);
  }
}

/**
 * The line from a dot to a label that found no room beside it.
 * @param {Brush} brush
 * @param {View} view
 * @param {Label} label
 */
function paintLeader(brush, view, { x, y, dx, dy, width, style }) {
  /** @type {Pair} */
  const dot = [view.x(x), view.y(y)];
  /** @type {Pair} */
  const end = [dot[0] + dx + clamp(-dx, -width / 2, width / 2), dot[1] + dy + clamp(-dy, -7, 7)];
  brush.path((pen) => line(pen, [dot, end]), { stroke: style.plate ?? style.fill, alpha: 0.3 });
}

/**
 * @param {Brush} brush
 * @param {View} view
 * @param {Label} label
 */
function paintLabel(brush, view, { text, x, y, dx, dy, width, style }) {
  const [left, middle] = [view.x(x) + dx - width / 2, view.y(y) + dy];
  if (style.plate) {
    const ink = { fill: style.plate, stroke: style.plate, width: 8 }; // the stroke rounds its corners
    brush.path((pen) => rectangle(pen, [left - 2, middle - 6, left + width + 2, middle + 6]), ink);
  }
  brush.text(text, left, middle, { ...style, halo: style.plate ? undefined : PAPER });
}

/**
 * @param {Brush} brush
 * @param {View} view
 * @param {Picture} picture
 */
export function paintMarks(brush, view, { cloud, under, marks, labels, batchOf }) {
  /** @param {Label["kind"]} wanted */
  const indicesOf = (wanted) => labels.flatMap(({ kind, index = -1 }) => (kind === wanted ? [index] : []));
  /** @param {Label} label */
  const isPhrase = ({ kind }) => kind === "point" || kind === "under";

  for (const label of labels) if (label.lead) paintLeader(brush, view, label);
  if (under) dots(brush, view, under, indicesOf("under"), 2.5, { fill: "var(--ed-muted)", stroke: PAPER, width: 2 });
  const radius = Math.max(3, view.radius(cloud.all.length));
  for (const [{ colour }, written] of Map.groupBy(indicesOf("point"), batchOf)) {
    dots(brush, view, cloud, written, radius, { fill: colour, stroke: PAPER, width: 2 });
  }
  for (const mark of marks) if (mark.kind === "spokes") paintMark(brush, view, mark);
  for (const label of labels) if (isPhrase(label)) paintLabel(brush, view, label);
  for (const mark of marks) if (mark.kind !== "spokes") paintMark(brush, view, mark);
  for (const label of labels) if (!isPhrase(label)) paintLabel(brush, view, label);
}
