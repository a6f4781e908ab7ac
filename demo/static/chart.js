// One Plotly chart: drawn in the page's theme, redrawn in place, and reporting clicks as changes of settings.
{
  const source = document.currentScript.dataset.plotly;
  const fetched = new Map();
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

  const fetchOnce = (address) => {
    if (!fetched.has(address)) {
      if (fetched.size > 8) fetched.delete(fetched.keys().next().value);
      const traces = fetch(address).then((response) => response.json());
      traces.catch(() => fetched.delete(address));
      fetched.set(address, traces);
    }
    return fetched.get(address);
  };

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
    let dragmode = "pan";
    const queue = (job) => (work = work.then(job).catch(console.error));

    const fitted = () => {
      const { labels, name_points: named } = figure.layout.meta;
      const cloud = plot._fullData[0];
      const names = named ? cloud.text.map((text, i) => ({ text, x: cloud.x[i], y: cloud.y[i], plain: true })) : [];
      return encdec.fitLabels(plot, [...labels, ...names], palette());
    };
    const label = () => figure.layout.meta?.labels && plot._fullLayout && Plotly.relayout(plot, { annotations: fitted() });

    const bind = () => {
      bound = true;
      plot.on("plotly_click", ({ points }) => {
        const set = settingsOf(points[0]);
        if (set) send({ set });
      });
      plot.on("plotly_selected", (event) => {
        const key = figure.layout.meta?.select;
        if (!key || !event?.lassoPoints) return;
        send({ set: { [key]: event.points.filter((p) => p.data.meta?.selectable).map((p) => p.pointNumber) } });
      });
      plot.on("plotly_relayout", (change) => {
        if (Object.keys(change).some((key) => key.includes("range"))) queue(label);
      });
    };

    const render = async () => {
      if (!plot.isConnected || !plot.offsetWidth) return;
      const meta = figure.layout.meta || {};
      const [base] = await Promise.all([meta.base ? fetchOnce(meta.base) : [], plotly()]);
      const colour = palette();
      const data = themed([...base.map((trace) => ({ ...trace, ...meta.base_style })), ...figure.data], colour);
      for (const trace of data) {
        // A heatmap's unit numbers are sent once per row, not once per cell.
        if (trace.meta?.rows) trace.customdata = trace.meta.rows.map((row) => Array(trace.meta.columns).fill(row));
      }
      const layout = { ...themed(figure.layout, colour), width: plot.offsetWidth };
      if (meta.tokens) encdec.fitTokens(layout, meta.tokens);
      plot.style.height = `${layout.height}px`;
      if (meta.labels) Object.assign(layout, { dragmode, selections: [] });
      // Labels are fitted to the axes. While those stay as they are, that needs no second drawing.
      const before = plot.layout;
      const steady = meta.labels && before?.uirevision === layout.uirevision && before.width === layout.width && before.meta.base === meta.base;
      if (steady) layout.annotations = fitted();
      await Plotly.react(plot, data, layout, {
        displayModeBar: false,
        showSendToCloud: false,
        showTips: false,
        scrollZoom: Boolean(meta.labels),
        doubleClick: meta.labels ? "reset" : false,
      });
      if (!bound) bind();
      if (!steady) await label();
    };

    const resized = new ResizeObserver(() => queue(() => figure && plot.offsetWidth !== plot.layout?.width && render()));
    resized.observe(plot);

    const zoom = (factor) => {
      const scaled = ([low, high]) => [-1, 1].map((side) => (low + high) / 2 + (side * factor * (high - low)) / 2);
      const { xaxis, yaxis } = plot._fullLayout;
      return [scaled(xaxis.range), scaled(yaxis.range)];
    };

    return {
      mode: () => dragmode,
      draw(next) {
        figure = next;
        plot.style.minWidth = `${figure.layout.meta?.min_width || 0}px`;
        plot.style.height ||= `${figure.layout.height}px`;
        return queue(render);
      },
      tool(name) {
        if (name === "pan" || name === "lasso") {
          dragmode = name;
          return queue(() => Plotly.relayout(plot, { dragmode }));
        }
        return queue(() => {
          const [x, y] = name === "reset" ? [figure.layout.xaxis.range, figure.layout.yaxis.range] : zoom(name === "in" ? 0.5 : 2);
          // As a visitor's own change, which `uirevision` then keeps across updates.
          return (Plotly._guiRelayout || Plotly.relayout)(plot, { "xaxis.range": [...x], "yaxis.range": [...y] });
        });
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
