// Painting a map, on a canvas or as SVG, through one small brush. See encdec/plot/map_charts.py for what is painted.
import { escaped } from "#modules/core/elements.js";
import { channels, textWidth } from "#modules/core/theme.js";

const polygon = (...corners) => (pen, x, y, r) => {
  corners.forEach(([u, v], i) => pen[i ? "lineTo" : "moveTo"](x + u * r, y + v * r));
  pen.closePath();
};
const around = (count, reach) =>
  Array.from({ length: count }, (_, i) => [Math.sin, (a) => -Math.cos(a)].map((f) => f((2 * Math.PI * i) / count) * reach(i)));
const SHAPES = {
  circle(pen, x, y, r) {
    pen.moveTo(x + r, y);
    pen.arc(x, y, r, 0, 2 * Math.PI);
  },
  square: polygon([-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]),
  star: polygon(...around(10, (i) => (i % 2 ? 0.5 : 1.15))),
};

const font = ({ size = 12, weight = 400, italic }, family) => `${italic ? "italic " : ""}${weight} ${size}px ${family}`;

export const canvasBrush = (context, colour) => ({
  path(trace, { fill, stroke, width = 1, alpha = 1, dash = [] }) {
    context.beginPath();
    trace(context);
    Object.assign(context, { globalAlpha: alpha, lineWidth: width, lineJoin: "round" });
    context.setLineDash(dash);
    if (stroke) Object.assign(context, { strokeStyle: colour(stroke) }).stroke();
    if (fill) Object.assign(context, { fillStyle: colour(fill) }).fill();
  },
  text(words, x, y, style) {
    const face = font(style, colour("var(--ed-font)"));
    Object.assign(context, { globalAlpha: 1, font: face, textAlign: "left", textBaseline: "middle", lineWidth: 4 });
    context.setLineDash([]);
    if (style.halo) Object.assign(context, { strokeStyle: colour(style.halo) }).strokeText(words, x, y);
    Object.assign(context, { fillStyle: colour(style.fill) }).fillText(words, x, y);
  },
});

const svgBrush = (parts, colour) => ({
  path(trace, { fill, stroke, width = 1, alpha = 1, dash = [] }) {
    let d = "";
    const step = (letter) => (x, y) => (d += `${letter}${x.toFixed(1)} ${y.toFixed(1)}`);
    const arc = (x, y, r) => (d += `a${r} ${r} 0 1 0 ${-2 * r} 0a${r} ${r} 0 1 0 ${2 * r} 0`);
    trace({ moveTo: step("M"), lineTo: step("L"), arc, closePath: () => (d += "Z") });
    const line = stroke ? ` stroke="${colour(stroke)}" stroke-width="${width}" stroke-dasharray="${dash.join(" ") || "none"}"` : "";
    if (d) parts.push(`<path d="${d}" fill="${fill ? colour(fill) : "none"}"${line} opacity="${alpha}"/>`);
  },
  text(words, x, y, style) {
    const face = escaped(font(style, colour("var(--ed-font)")));
    const halo = style.halo ? ` stroke="${colour(style.halo)}" stroke-width="4"` : "";
    parts.push(`<text x="${x}" y="${y}" dominant-baseline="central" style="font:${face}" fill="${colour(style.fill)}"${halo}>${escaped(words)}</text>`);
  },
});

export const widthOf = (words, style, colour) => textWidth(words, font(style, colour("var(--ed-font)")));

// `count` colours along a ramp of hexadecimal ones.
export const blend = (ramp, count, colour) =>
  Array.from({ length: count }, (_, i) => {
    const at = (i / (count - 1)) * (ramp.length - 1);
    const low = Math.min(Math.floor(at), ramp.length - 2);
    const [a, b] = [low, low + 1].map((k) => channels(colour(ramp[k])));
    return `rgb(${a.map((value, k) => Math.round(value + (b[k] - value) * (at - low)))})`;
  });

const PAPER = "var(--ed-card)";
const CHUNK = 100; // points to a path: one long path fills far more slowly than several short ones

const dots = (brush, view, { x, y }, members, radius, style) => {
  const shape = radius < 1.6 ? "square" : "circle"; // too small to tell apart, and far quicker to fill
  const seen = members.filter((i) => view.holds(x[i], y[i], radius + 2));
  for (let start = 0; start < seen.length; start += CHUNK) {
    brush.path((pen) => seen.slice(start, start + CHUNK).forEach((i) => SHAPES[shape](pen, view.x(x[i]), view.y(y[i]), radius)), style);
  }
};

const mark = (brush, view, { kind, points, colour, size, hollow }) => {
  const at = points.map(([x, y]) => [view.x(x), view.y(y)]);
  const each = (shape) => (pen) => at.forEach(([x, y]) => SHAPES[shape](pen, x, y, size));
  const through = (pen) => at.forEach(([x, y], i) => pen[i ? "lineTo" : "moveTo"](x, y));
  const outwards = (pen) => at.slice(1).forEach((end) => (pen.moveTo(...at[0]), pen.lineTo(...end)));
  if (kind === "rings") brush.path(each("circle"), { stroke: colour, width: 1.5 });
  if (kind === "spokes") brush.path(outwards, { stroke: colour, alpha: 0.5 });
  if (kind === "trail") brush.path(through, { stroke: colour, width: 1.5, dash: [2, 3] });
  if (kind === "trail" || kind === "dots") brush.path(each("circle"), { fill: colour, stroke: PAPER, width: 2 });
  if (kind === "star") brush.path(each("star"), hollow ? { fill: PAPER, stroke: colour, width: 4 } : { fill: colour, stroke: PAPER, width: 3 });
};

const leader = (brush, view, { x, y, dx, dy, width, style }) => {
  const [left, top] = [view.x(x) + dx - width / 2, view.y(y) + dy];
  const end = [Math.max(left, Math.min(left + width, view.x(x))), top + Math.max(-7, Math.min(7, -dy))];
  brush.path((pen) => (pen.moveTo(view.x(x), view.y(y)), pen.lineTo(...end)), { stroke: style.plate || style.fill, alpha: 0.3 });
};

const label = (brush, view, { text, x, y, dx, dy, width, style }) => {
  const [left, top] = [view.x(x) + dx - width / 2, view.y(y) + dy];
  if (style.plate) {
    const corners = polygon([-2, -6], [width + 2, -6], [width + 2, 6], [-2, 6]);
    brush.path((pen) => corners(pen, left, top, 1), { fill: style.plate, stroke: style.plate, width: 8 });
  }
  brush.text(text, left, top, { ...style, halo: !style.plate && PAPER });
};

// `picture` is map.js's: the clouds, how their points look, the marks and the labels that found room.
export const paintPoints = (brush, view, { cloud, under, batches, lit }, stride = 1) => {
  const thin = (members) => (stride > 1 ? members.filter((i) => i % stride === 0) : members);
  const radius = view.radius(cloud.x.length);
  if (under) dots(brush, view, under, thin(under.all), view.radius(under.x.length) * 0.8, { fill: "var(--ed-faint)", alpha: 0.45 });
  for (const bright of lit ? [0, 1] : [1]) {
    for (const { members, colour } of batches.toReversed()) {
      const chosen = thin(lit ? members.filter((i) => lit[i] === bright) : members);
      const style = { fill: colour, alpha: !bright ? 0.08 : cloud.x.length > 500 ? 0.5 : 0.9 };
      dots(brush, view, cloud, chosen, lit && bright ? radius + 0.6 : radius, style);
    }
  }
};
export const paintMarks = (brush, view, { cloud, marks, labels, batchOf }) => {
  const radius = Math.max(3, view.radius(cloud.x.length));
  const [phrases, others] = [true, false].map((wanted) => labels.filter(({ kind }) => (kind === "point") === wanted));
  labels.filter(({ lead }) => lead).forEach((placed) => leader(brush, view, placed));
  for (const [{ colour }, own] of Map.groupBy(phrases, ({ index }) => batchOf(index))) {
    dots(brush, view, cloud, own.map(({ index }) => index), radius, { fill: colour, stroke: PAPER, width: 2 });
  }
  marks.filter(({ kind }) => kind === "spokes").forEach((drawn) => mark(brush, view, drawn));
  phrases.forEach((placed) => label(brush, view, placed));
  marks.filter(({ kind }) => kind !== "spokes").forEach((drawn) => mark(brush, view, drawn));
  others.forEach((placed) => label(brush, view, placed));
};

// The picture with its title above and its key below, as a file.
export const file = async (format, view, picture, title, colour) => {
  const ink = { fill: "var(--ed-ink)" };
  const { look, batches } = picture;
  const entries = look.ramp
    ? [{ name: `${look.title}: ${look.ends[0]}` }, ...batches.map((batch) => ({ ...batch, name: "" })), { name: look.ends[1] }]
    : batches.filter(({ name }) => name);
  let [left, top] = [12, view.height + 16];
  const key = entries.map((entry) => {
    const width = entry.name ? widthOf(entry.name, ink, colour) + (entry.colour ? 26 : 10) : 5;
    if (left + width > view.width && left > 12) [left, top] = [12, top + 20];
    return { ...entry, x: (left += width) - width, y: top };
  });
  const [above, height] = [34, 34 + (key.length ? top + 16 : view.height)];
  const sheet = (brush) => {
    const cover = (from, to) => brush.path((pen) => polygon([0, from], [view.width, from], [view.width, to], [0, to])(pen, 0, 0, 1), { fill: PAPER });
    cover(0, view.height);
    paintPoints(brush, view, picture);
    paintMarks(brush, view, picture);
    cover(-above, 0);
    cover(view.height, height);
    brush.text(title, 12, -15, { ...ink, size: 15, weight: 650 });
    for (const { name, colour: fill, x, y } of key) {
      if (fill) brush.path((pen) => SHAPES[look.ramp ? "square" : "circle"](pen, x + 4, y, 4), { fill });
      if (name) brush.text(name, x + (fill ? 13 : 5), y, ink);
    }
  };
  if (format === "svg") {
    const parts = [];
    sheet(svgBrush(parts, colour));
    const frame = `width="${view.width}" height="${height}" viewBox="0 ${-above} ${view.width} ${height}"`;
    return new Blob([`<svg xmlns="http://www.w3.org/2000/svg" ${frame} paint-order="stroke" stroke-linejoin="round">${parts.join("")}</svg>`]);
  }
  const context = new OffscreenCanvas(2 * view.width, 2 * height).getContext("2d");
  context.setTransform(2, 0, 0, 2, 0, 2 * above);
  sheet(canvasBrush(context, colour));
  return context.canvas.convertToBlob();
};
