// One Plotly chart: drawn in the page's theme, redrawn in place, and reporting clicks as changes of settings.
{
  const source = document.currentScript.dataset.plotly;
  let loading;

  // Plotly is large and the first view needs none of it, so it loads when a chart first asks.
  const plotly = () =>
    (loading ||= window.Plotly
      ? Promise.resolve()
      : new Promise((onload, onerror) => {
          document.head.append(Object.assign(document.createElement("script"), { src: source, onload, onerror }));
        }).catch((error) => {
          loading = null;
          throw error;
        }));

  const palette = () => {
    const style = getComputedStyle(document.body);
    const known = {};
    return (name) => (known[name] ??= style.getPropertyValue(name).trim());
  };

  const TEXTS = new Set(["text", "hovertext", "ticktext", "customdata", "meta", "bdata"]);
  const themed = (value, colour) => {
    if (typeof value === "string") return value.startsWith("var(--ed-") ? colour(value.slice(4, -1)) : value;
    if (Array.isArray(value)) return value.map((item) => themed(item, colour));
    if (!value || typeof value !== "object") return value;
    return Object.fromEntries(Object.entries(value).map(([key, v]) => [key, TEXTS.has(key) ? v : themed(v, colour)]));
  };

  const settingsOf = (point) => {
    const { click, rows } = point.data.meta || {};
    const values = { $index: point.pointNumber, $x: point.x, $custom: point.customdata, $row: rows?.[point.y] };
    return click && Object.fromEntries(Object.entries(click).map(([key, v]) => [key, v in values ? values[v] : v]));
  };

  encdec.widgets.chart = function (plot, send) {
    let figure;
    let bound = false;
    let work = Promise.resolve();
    const queue = (job) => (work = work.then(job).catch(console.error));

    const bind = () => {
      bound = true;
      plot.on("plotly_click", ({ points }) => {
        const set = settingsOf(points[0]);
        if (set) send({ set });
      });
    };

    const render = async () => {
      if (!plot.isConnected || !plot.offsetWidth) return;
      const meta = figure.layout.meta || {};
      await plotly();
      const colour = palette();
      const data = themed(figure.data, colour);
      for (const trace of data) {
        // A heatmap's unit numbers are sent once per row, not once per cell.
        if (trace.meta?.rows) trace.customdata = trace.meta.rows.map((row) => Array(trace.meta.columns).fill(row));
      }
      const layout = { ...themed(figure.layout, colour), width: plot.offsetWidth };
      if (meta.tokens) encdec.fitTokens(layout, meta.tokens);
      plot.style.height = `${layout.height}px`;
      await Plotly.react(plot, data, layout, {
        displayModeBar: false,
        showSendToCloud: false,
        showTips: false,
        doubleClick: false,
      });
      if (!bound) bind();
    };

    const resized = new ResizeObserver(() => queue(() => figure && plot.offsetWidth !== plot.layout?.width && render()));
    resized.observe(plot);

    return {
      draw(next) {
        figure = next;
        plot.style.minWidth = `${figure.layout.meta?.min_width || 0}px`;
        plot.style.height ||= `${figure.layout.height}px`;
        return queue(render);
      },
      save(format) {
        const layout = { ...plot.layout, paper_bgcolor: palette()("--ed-card") };
        const size = { width: plot.offsetWidth, height: plot.offsetHeight, scale: format === "png" ? 2 : 1 };
        return Plotly.downloadImage({ data: plot.data, layout }, { format, filename: plot.dataset.name, ...size });
      },
      remove() {
        resized.disconnect();
        queue(() => window.Plotly?.purge(plot));
      },
    };
  };
}
