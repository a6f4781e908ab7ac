// A heatmap's pixels, and the words and lines around them.
import { escaped } from "#modules/core/elements.js";
import { channels } from "#modules/core/theme.js";

/** @import { Curve, Frame, Heatmap, Line } from "#modules/widgets/heatmaps/layout.js" */

const DIAMOND = "m-4.5 0l4.5 4.5 4.5-4.5-4.5-4.5z";
const CIRCLE = "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0";

/**
 * The mean of the units that share a pixel. Signed values would cancel, so of those it is the largest.
 * @param {Heatmap} heatmap
 * @param {number} step
 * @param {number} first
 * @param {number} end
 */
function shared({ values, meta, zmin }, step, first, end) {
  let sum = 0;
  let peak = 0;
  for (let row = first; row < end; row++) {
    const value = values[row * meta.columns + step];
    sum += value;
    if (Math.abs(value) > Math.abs(peak)) peak = value;
  }
  return zmin < 0 ? peak : sum / (end - first);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Heatmap} heatmap
 * @param {number} height On the screen.
 * @param {(name: string) => string} colour
 */
export function paint(canvas, heatmap, height, colour) {
  const { meta, zmin, zmax, colorscale } = heatmap;
  const units = meta.rows.length;
  const rows = Math.min(units, Math.round(height * devicePixelRatio));
  const stops = colorscale.map(([, name]) => channels(colour(name)));
  const image = new ImageData(meta.columns, rows);
  for (let row = 0; row < rows; row++) {
    for (let step = 0; step < meta.columns; step++) {
      const value = shared(heatmap, step, Math.floor((row * units) / rows), Math.floor(((row + 1) * units) / rows));
      const place = Math.min(Math.max((2 * (value - zmin)) / (zmax - zmin), 0), 2);
      const low = place < 1 ? 0 : 1;
      const at = 4 * (row * meta.columns + step);
      for (let i = 0; i < 3; i++) {
        image.data[at + i] = stops[low][i] + (place - low) * (stops[low + 1][i] - stops[low][i]);
      }
      image.data[at + 3] = 255;
    }
  }
  canvas.width = meta.columns;
  canvas.height = rows;
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
}

/**
 * @param {string} markup
 * @param {number} x
 * @param {number} y
 */
function text(markup, x, y, style = "", turn = 0) {
  return `<text transform="translate(${x} ${y}) rotate(${turn})" style="${style}">${markup}</text>`;
}

/** @param {Line} line */
function stroke({ color, width = 1, dash }) {
  const dashes = dash === "dash" ? ";stroke-dasharray:7 5" : "";
  return `style="fill:none;stroke:${color};stroke-width:${width};stroke-linejoin:round${dashes}"`;
}

/** @param {Frame} frame */
function tokens(frame) {
  const { xaxis, margin } = frame.layout;
  return frame.tokens.flatMap((token, step) => {
    const lines = token.split("\n").map(escaped);
    const last = lines.length - 1;
    return lines.map((line, i) =>
      xaxis.tickangle
        ? text(line, frame.x(step) + 4 + 14 * (i - last / 2), margin.t - 7, "font-size:13px", -90)
        : text(line, frame.x(step), margin.t - 8 - 17 * (last - i), "font-size:13px;text-anchor:middle"),
    );
  });
}

/** @param {Frame} frame */
function grid(frame) {
  return (frame.layout.yaxis.tickvals ?? []).flatMap((tick) => [
    `<path d="M${frame.left} ${frame.y(tick)}H${frame.right}" ${stroke({ color: "var(--ed-line)" })}/>`,
    text(`${tick}`, frame.left - 5, frame.y(tick) + 4, "text-anchor:end;fill:var(--ed-muted)"),
  ]);
}

/**
 * @param {Frame} frame
 * @param {Heatmap} heatmap
 */
function sides(frame, heatmap) {
  const { top, bottom } = frame.extent(heatmap);
  const title = frame.axis(heatmap.yaxis).title.text;
  const ticks = heatmap.colorbar.tickvals.map((tick, i) =>
    text(`${tick}`.replace("-", "−"), frame.right + 19, bottom - 2 - (i * (bottom - top - 13)) / 2),
  );
  return [text(title, frame.left - 10, (top + bottom) / 2, "text-anchor:middle;fill:var(--ed-muted)", -90), ...ticks];
}

/**
 * @param {Frame} frame
 * @param {Curve} curve
 */
function line(frame, curve) {
  const points = curve.y.map((value, i) => [frame.x(curve.x?.[i] ?? i), frame.y(value)]);
  if (curve.fillcolor) return `<polygon points="${points}" style="fill:${curve.fillcolor}"/>`;
  const symbol = curve.marker?.symbol === "diamond" ? DIAMOND : CIRCLE;
  const dots = points.map((point) => `M${point}${symbol}`).join("");
  return `<polyline points="${points}" ${stroke(curve.line)}/><path d="${dots}" style="fill:${curve.line.color}"/>`;
}

/**
 * All but the pixels, as the content of an SVG.
 * @param {Frame} frame
 * @param {Heatmap[]} heatmaps
 * @param {Curve[]} curves
 */
export function marks(frame, heatmaps, curves) {
  const { annotations, shapes = [] } = frame.layout;
  const captions = annotations.map((caption) =>
    text(caption.text, frame.left, frame.y(caption.y, "paper") - 4, `font-weight:600;fill:${caption.font.color}`),
  );
  const boxes = shapes.map(({ x0, x1, y0, y1, yref, line: edge }) => {
    const outline = `M${frame.x(x0)} ${frame.y(y0, yref)}H${frame.x(x1)}V${frame.y(y1, yref)}H${frame.x(x0)}z`;
    return `<path d="${outline}" ${stroke(edge)}/>`;
  });
  return [
    ...tokens(frame),
    ...grid(frame),
    ...heatmaps.flatMap((heatmap) => sides(frame, heatmap)),
    ...curves.map((curve) => line(frame, curve)),
    ...boxes,
    ...captions,
  ].join("");
}
