// One small way to paint, on a canvas or as SVG.
import { escaped } from "#modules/core/elements.js";
import { textWidth } from "#modules/core/theme.js";

/** @import { Pair } from "#modules/widgets/map/camera.js" */
/** @import { Palette } from "#modules/widgets/map/picture.js" */

/** @typedef {Pick<CanvasRenderingContext2D, "moveTo" | "lineTo" | "arc" | "closePath">} Pen */
/** @typedef {{ fill?: string, stroke?: string, width?: number, alpha?: number, dash?: number[] }} Ink */
/** @typedef {{ fill: string, size?: number, weight?: number, halo?: string }} Lettering */
/**
 * @typedef {object} Brush
 * @property {(trace: (pen: Pen) => void, ink: Ink) => void} path
 * @property {(words: string, x: number, y: number, lettering: Lettering) => void} text From its left and middle.
 */
/** @typedef {(pen: Pen, x: number, y: number, radius: number) => void} Shape */

const HALO_WIDTH = 4;

/**
 * @param {Pen} pen
 * @param {Pair[]} corners
 */
export function line(pen, corners) {
  pen.moveTo(...corners[0]);
  for (const corner of corners.slice(1)) pen.lineTo(...corner);
}

/**
 * @param {Pen} pen
 * @param {import("#modules/widgets/map/labels.js").Box} box
 */
export function rectangle(pen, [left, top, right, bottom]) {
  pen.moveTo(left, top);
  pen.lineTo(right, top);
  pen.lineTo(right, bottom);
  pen.lineTo(left, bottom);
  pen.closePath();
}

/** @type {Record<"circle" | "square" | "star", Shape>} */
export const SHAPES = {
  circle(pen, x, y, radius) {
    pen.moveTo(x + radius, y);
    pen.arc(x, y, radius, 0, 2 * Math.PI);
  },
  square(pen, x, y, radius) {
    const half = 0.9 * radius;
    rectangle(pen, [x - half, y - half, x + half, y + half]);
  },
  star(pen, x, y, radius) {
    /** @type {Pair[]} */
    const corners = Array.from({ length: 10 }, (_, i) => {
      const reach = radius * (i % 2 ? 0.5 : 1.15);
      return [x + reach * Math.sin((Math.PI * i) / 5), y - reach * Math.cos((Math.PI * i) / 5)];
    });
    line(pen, corners);
    pen.closePath();
  },
};

/** @type {(lettering: Lettering, colour: Palette) => string} */
const fontOf = ({ size = 12, weight = 400 }, colour) => `${weight} ${size}px ${colour("var(--ed-font)")}`;

/** @type {(words: string, lettering: Lettering, colour: Palette) => number} */
export const widthOf = (words, lettering, colour) => textWidth(words, fontOf(lettering, colour));

/**
 * @param {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} context
 * @param {Palette} colour
 * @returns {Brush}
 */
export function canvasBrush(context, colour) {
  context.lineJoin = "round";
  context.textBaseline = "middle";
  return {
    path(trace, { fill, stroke, width = 1, alpha = 1, dash = [] }) {
      context.beginPath();
      trace(context);
      context.globalAlpha = alpha;
      if (stroke) {
        context.lineWidth = width;
        context.setLineDash(dash);
        context.strokeStyle = colour(stroke);
        context.stroke();
      }
      if (fill) {
        context.fillStyle = colour(fill);
        context.fill();
      }
    },
    text(words, x, y, lettering) {
      context.globalAlpha = 1;
      context.font = fontOf(lettering, colour);
      if (lettering.halo) {
        context.lineWidth = HALO_WIDTH;
        context.setLineDash([]);
        context.strokeStyle = colour(lettering.halo);
        context.strokeText(words, x, y);
      }
      context.fillStyle = colour(lettering.fill);
      context.fillText(words, x, y);
    },
  };
}

/** @param {(pen: Pen) => void} trace */
function pathData(trace) {
  /** @type {string[]} */
  const steps = [];
  trace({
    moveTo: (x, y) => steps.push(`M${x.toFixed(1)} ${y.toFixed(1)}`),
    lineTo: (x, y) => steps.push(`L${x.toFixed(1)} ${y.toFixed(1)}`),
    // Only whole circles are drawn, from their right.
    arc: (_x, _y, r) => steps.push(`a${r} ${r} 0 1 0 ${-2 * r} 0a${r} ${r} 0 1 0 ${2 * r} 0`),
    closePath: () => steps.push("Z"),
  });
  return steps.join("");
}

/**
 * @param {string[]} elements It adds to these.
 * @param {Palette} colour
 * @returns {Brush}
 */
export function svgBrush(elements, colour) {
  return {
    path(trace, { fill, stroke, width = 1, alpha = 1, dash = [] }) {
      const data = pathData(trace);
      const dashes = dash.join(" ") || "none";
      const edge = stroke ? ` stroke="${colour(stroke)}" stroke-width="${width}" stroke-dasharray="${dashes}"` : "";
      if (data) elements.push(`<path d="${data}" fill="${fill ? colour(fill) : "none"}"${edge} opacity="${alpha}"/>`);
    },
    text(words, x, y, lettering) {
      const halo = lettering.halo ? ` stroke="${colour(lettering.halo)}" stroke-width="${HALO_WIDTH}"` : "";
      const look = `style="font:${escaped(fontOf(lettering, colour))}" fill="${colour(lettering.fill)}"${halo}`;
      elements.push(`<text x="${x}" y="${y}" dominant-baseline="central" ${look}>${escaped(words)}</text>`);
    },
  };
}
