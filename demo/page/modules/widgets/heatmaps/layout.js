// The figure that gate_charts.py sends, and where its parts lie at a given width.
import { textWidth } from "#modules/core/theme.js";

/** @import { Settings } from "#modules/core/transport.js" */

/** @typedef {{ color: string, width?: number, dash?: string }} Line */
/** @typedef {{ domain: number[], range: number[], title: { text: string }, tickvals?: number[] }} Axis */
/**
 * @typedef {object} Meta What a heatmap holds, and what picking its cells does.
 * @property {number[]} rows The unit in each row.
 * @property {number} columns
 * @property {Settings} [click] Sent by a click, with the cell's step and unit.
 * @property {string[]} [keys] The settings that take those two.
 * @property {Settings} [block] Sent by a drag, with the block's steps and units.
 * @property {"column" | "row"} [tap] A click picks a whole one as a block, and a finger drags and does not scroll.
 */
/**
 * @typedef {object} Heatmap
 * @property {string} name
 * @property {Float32Array} values Row by row.
 * @property {number} zmin
 * @property {number} zmax
 * @property {[number, string][]} colorscale Three stops.
 * @property {{ tickvals: number[] }} colorbar
 * @property {string} yaxis
 * @property {Meta} meta
 */
/**
 * @typedef {object} Curve Or, if it is filled, a band.
 * @property {number[]} [x]
 * @property {number[]} y
 * @property {Line} line
 * @property {string} [fillcolor]
 * @property {{ symbol: string }} [marker]
 * @property {string[]} [hovertext]
 */
/**
 * @typedef {object} Layout In Plotly's schema, with further axes as yaxis2 and on.
 * @property {number} width
 * @property {number} height
 * @property {{ l: number, r: number, t: number, b: number }} margin
 * @property {{ tickangle: number }} xaxis
 * @property {Axis} yaxis
 * @property {{ text: string, y: number, font: { color: string } }[]} annotations
 * @property {{ x0: number, x1: number, y0: number, y1: number, yref: string, line: Line }[]} [shapes]
 */

const NARROW = 700; // pixels of window, below which the figure is made lower
const LOWEST = 0.64; // of its height
const PHONE_HEIGHT = 310;

export class Frame {
  /**
   * Tokens along the top are level if neighbours do not touch, and are otherwise turned, with a margin to hold them.
   * @param {Layout} given
   * @param {string[]} tokens
   * @param {number} width
   * @param {string} font
   */
  constructor(given, tokens, width, font) {
    const { margin } = given;
    const lines = tokens.map((token) => token.split("\n"));
    const widths = lines.map((parts) => Math.max(...parts.map((part) => textWidth(part, `13px ${font}`))));
    this.tokens = tokens;
    this.column = (width - margin.l - margin.r) / tokens.length;
    const level = widths.every((own, i) => i === 0 || (own + widths[i - 1]) / 2 + 5 <= this.column);
    const extra = level ? 17 * (Math.max(...lines.map((parts) => parts.length)) - 1) : Math.max(...widths) - 12;
    const lowered = Math.min(given.height, Math.max(PHONE_HEIGHT, given.height * LOWEST));
    const isLowered = innerWidth <= NARROW && given.height < 1000; // a taller one has a row for every unit
    /** @type {Layout} */
    this.layout = {
      ...given,
      width,
      height: Math.round((isLowered ? lowered : given.height) + extra),
      margin: { ...margin, t: margin.t + extra },
      xaxis: { ...given.xaxis, tickangle: level ? 0 : -90 },
    };
    this.left = margin.l;
    this.right = width - margin.r;
  }

  /**
   * @param {string} name Such as "y2".
   * @returns {Axis}
   */
  axis(name) {
    return Reflect.get(this.layout, name.replace("y", "yaxis"));
  }

  /** @param {number} step Its middle. */
  x(step) {
    return this.left + (step + 0.5) * this.column;
  }

  /**
   * @param {number} value
   * @param {string} name An axis, or "paper" for a share of the whole height.
   * @returns {number}
   */
  y(value, name = "y") {
    const { margin, height } = this.layout;
    if (name === "paper") return margin.t + (1 - value) * (height - margin.t - margin.b);
    const { domain, range } = this.axis(name);
    return this.y(domain[0] + ((value - range[0]) / (range[1] - range[0])) * (domain[1] - domain[0]), "paper");
  }

  /** @param {Heatmap} heatmap */
  extent({ meta, yaxis }) {
    return { top: this.y(-0.5, yaxis), bottom: this.y(meta.rows.length - 0.5, yaxis) };
  }
}
