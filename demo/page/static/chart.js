// One Plotly chart: drawn in the page's theme, redrawn in place, and reporting clicks as changes of settings.
import { html } from "#modules/core/elements.js";
import { palette } from "#modules/core/theme.js";

const SWIPE = 10; // pixels that a finger may move in a tap
// Placed against the plot's edge, a legend that wraps can stay where that edge was before the margins grew.
const AT_THE_TOP = { yref: "container", y: 1, yanchor: "top" };
let loading;

// Plotly is large and most views need none of it, so it loads when a chart first asks.
const loadPlotly = () =>
  (loading ||= window.Plotly
    ? Promise.resolve()
    : new Promise((onload, onerror) => {
        const src = document.querySelector("meta[name=ed-plotly]").content;
        document.head.append(Object.assign(html("script", { src }), { onload, onerror }));
      })
        .then(() => Plotly) // which a file that was cut short does not define
        .catch((error) => {
          loading = null;
          throw error;
        }));

const TEXTS = new Set(["text", "hovertext", "ticktext", "customdata", "meta", "bdata"]);
const themed = (value, colour = palette()) => {
  if (typeof value === "string") return colour(value);
  if (Array.isArray(value)) return value.map((item) => themed(item, colour));
  if (!value || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, v]) => [key, TEXTS.has(key) ? v : themed(v, colour)]));
};

// A picture leaves the page behind, so it gets a background, the chart's title and its phrase.
export const savePlot = async ({ data, layout, title: text, subtitle }, element, format) => {
  await loadPlotly();
  const room = (subtitle ? 54 : 34) + (layout.showlegend ? 24 : 0);
  const title = { text, subtitle: { text: subtitle }, x: 0.015, y: 1, yanchor: "top", pad: { t: 12 }, font: { size: 14, weight: 600 } };
  const top = element._fullLayout?._size.t ?? layout.margin.t; // with the room that labels along the top have taken
  const margin = { ...layout.margin, t: top + room };
  const size = { width: Math.max(element.offsetWidth, 640), height: layout.height + room };
  const figure = themed({ data, layout: { ...layout, ...size, title, margin, paper_bgcolor: "var(--ed-card)" } });
  return Plotly.downloadImage(figure, { format, filename: element.dataset.name, ...size, scale: format === "png" ? 2 : 1 });
};

export const plotly = function (plot, send) {
  let figure;
  let bound = false;
  let work = Promise.resolve();
  const queue = (job) => (work = work.then(job).catch(console.error));

  // Plotly reports the end of any touch as a click.
  let touched;
  let swiped;
  const listen = (name, listener) => plot.addEventListener(name, listener, { capture: true, passive: true });
  listen("pointerdown", (event) => ([touched, swiped] = [event, false]));
  listen("pointercancel", () => (swiped = true));
  listen("touchmove", ({ touches: [at] }) => (swiped ||= Math.hypot(at.clientX - touched.clientX, at.clientY - touched.clientY) > SWIPE));
  const clicked = ({ points: [point] }) => {
    const values = { $index: point.pointNumber, $x: point.x };
    const entries = Object.entries(point.data.meta?.click || {}).map(([key, v]) => [key, values[v] ?? v]);
    if (entries.length && !swiped) send({ set: Object.fromEntries(entries) });
  };

  // When a wide chart scrolls sideways, the labels of its rows stay.
  const pinLabels = () => {
    const labels = plot.querySelector(".yaxislayer-above:has(.ytick)");
    if (!labels) return;
    const { scrollLeft } = plot.parentElement;
    const { l, t, h } = plot._fullLayout._size;
    const cover = labels.querySelector(".cover") ?? document.createElementNS(labels.namespaceURI, "rect");
    Object.entries({ class: "cover", x: 0, y: 0, width: l, height: t + h + 2 }).forEach(([name, value]) => cover.setAttribute(name, value));
    cover.style.fill = scrollLeft ? "var(--ed-card)" : "none";
    labels.prepend(cover);
    labels.style.transform = `translateX(${scrollLeft}px)`;
  };
  const scrolled = ({ target }) => target === plot.parentElement && pinLabels();
  addEventListener("scroll", scrolled, true);

  const render = async () => {
    if (!plot.offsetWidth) return;
    plot.querySelector(":scope > .notice")?.remove();
    try {
      await loadPlotly();
    } catch {
      const again = Object.assign(html("button", { class: "action" }, "Try again"), { onclick: () => queue(render) });
      return plot.append(html("p", { class: "notice error" }, "The code for this chart did not arrive. Check your connection, or reload the page. ", again));
    }
    const { data, layout } = themed({ data: figure.data, layout: figure.layout });
    const config = { displayModeBar: false, showSendToCloud: false, showTips: false, doubleClick: false };
    await Plotly.react(plot, data, { ...layout, legend: { ...layout.legend, ...AT_THE_TOP }, width: plot.offsetWidth }, config);
    pinLabels();
    if (!bound) plot.on("plotly_click", clicked);
    bound = true;
  };

  const resized = new ResizeObserver(() => queue(() => figure && plot.offsetWidth !== plot.layout?.width && render()));
  resized.observe(plot);

  return {
    draw(next) {
      figure = next;
      Object.assign(plot.style, { minWidth: `${figure.min_width}px`, height: `${figure.layout.height}px` });
      return queue(render);
    },
    save: (format) => savePlot(figure, plot, format),
    remove() {
      resized.disconnect();
      removeEventListener("scroll", scrolled, true);
      queue(() => window.Plotly?.purge(plot));
    },
  };
};
