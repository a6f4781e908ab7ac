// Gates over time, drawn from the same figure as in a notebook (gate_charts.py) but without Plotly, which takes
// several times longer than translating does. Plotly is loaded only to save a picture.
import { floats } from "#modules/core/arrays.js";
import { extend, html, svg } from "#modules/core/elements.js";
import { palette } from "#modules/core/theme.js";
import { Frame } from "#modules/widgets/heatmaps/layout.js";
import { marks, paint } from "#modules/widgets/heatmaps/painting.js";
import { Picker } from "#modules/widgets/heatmaps/picking.js";
import { savePlot } from "#static/chart.js";

/** @import { MakeWidget } from "#modules/core/widgets.js" */
/** @import { Curve, Heatmap, Layout } from "#modules/widgets/heatmaps/layout.js" */
/** @import { Drawn } from "#modules/widgets/heatmaps/picking.js" */

/**
 * @typedef {object} Figure
 * @property {(Curve | (Heatmap & { z: { bdata: string } }))[]} data
 * @property {Layout} layout
 * @property {string[]} tokens
 * @property {number} min_width
 */

const KEYS = "The arrow keys move over the cells, with Shift over a block, and Enter chooses.";

/**
 * Put a heatmap's canvas and its colour bar in their places.
 * @param {[HTMLCanvasElement, HTMLElement]} sheet
 * @param {Heatmap} heatmap
 * @param {Frame} frame
 * @param {(name: string) => string} colour
 */
function lay([canvas, bar], heatmap, frame, colour) {
  const { top, bottom } = frame.extent(heatmap);
  const { click, block, tap } = heatmap.meta;
  const place = `top:${top}px;height:${bottom - top}px`;
  const stops = heatmap.colorscale.map(([, name]) => name);
  canvas.style.cssText = `${place};left:${frame.left}px;width:${frame.right - frame.left}px`;
  canvas.classList.toggle("pickable", Boolean(click || block));
  canvas.classList.toggle("holding", Boolean(tap));
  bar.style.cssText = `${place};left:${frame.right + 7}px;background:linear-gradient(0deg,${stops})`;
  paint(canvas, heatmap, bottom - top, colour);
}

/** @type {MakeWidget} */
export function heatmaps(element, send) {
  /** @type {Figure} */
  let figure;
  /** @type {Drawn} */
  let drawn;
  /** @type {[HTMLCanvasElement, HTMLElement][]} */
  const sheets = [];
  const drawing = svg("svg", { "aria-hidden": "true" });
  const picker = new Picker(element, send, () => drawn);
  extend(element, { role: "application", tabindex: 0, "aria-description": KEYS }, [drawing, picker.box, picker.spoken]);

  function render() {
    const colour = palette();
    const width = element.offsetWidth || figure.min_width;
    const frame = new Frame(figure.layout, figure.tokens, width, colour("var(--ed-font)"));
    const data = figure.data.map((trace) => ("z" in trace ? { ...trace, values: floats(trace.z.bdata) } : trace));
    drawn = {
      frame,
      heatmaps: data.filter((trace) => "values" in trace),
      curves: data.filter((trace) => "line" in trace),
    };
    Object.assign(element, { data }); // where Plotly keeps a chart's, for scripts that read the page

    for (const part of sheets.splice(drawn.heatmaps.length).flat()) part.remove();
    for (const [i, heatmap] of drawn.heatmaps.entries()) {
      if (!sheets[i]) {
        sheets[i] = [html("canvas"), html("i")];
        element.append(...sheets[i]);
      }
      lay(sheets[i], heatmap, frame, colour);
    }
    drawing.innerHTML = marks(frame, drawn.heatmaps, drawn.curves);
    element.style.height = `${frame.layout.height}px`;
  }

  const resized = new ResizeObserver(() => {
    if (figure && element.offsetWidth !== drawn.frame.layout.width) render();
  });
  resized.observe(element);

  return {
    /** @param {Figure} next */
    draw(next) {
      figure = next;
      element.style.minWidth = `${figure.min_width}px`;
      render();
    },
    save: (format) => savePlot({ ...figure, layout: drawn.frame.layout }, element, format),
    remove: () => resized.disconnect(),
  };
}
