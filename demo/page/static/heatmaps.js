// Gates over time, drawn from the same figure as in a notebook (gate_charts.py) but without Plotly, which takes
// several times longer than translating does. Plotly is loaded only to save a picture.
import { floats } from "#modules/core/arrays.js";
import { escaped, svg as svgElement } from "#modules/core/elements.js";
import { channels, palette, textWidth } from "#modules/core/theme.js";
import { showTip } from "#modules/core/tooltip.js";
import { savePlot } from "#static/chart.js";

// Tokens along the top: level if neighbours do not touch, else turned, with a margin to hold them.
const fitted = ({ layout, tokens }, width, font) => {
  const lines = tokens.map((token) => token.split("\n"));
  const widths = lines.map((parts) => Math.max(...parts.map((part) => textWidth(part, `13px ${font}`))));
  const column = (width - layout.margin.l - layout.margin.r) / lines.length;
  const level = widths.every((w, i) => !i || (w + widths[i - 1]) / 2 + 5 <= column);
  const extra = level ? 17 * (Math.max(...lines.map((parts) => parts.length)) - 1) : Math.max(...widths) - 12;
  return {
    ...layout,
    width,
    height: layout.height + extra,
    margin: { ...layout.margin, t: layout.margin.t + extra },
    xaxis: { ...layout.xaxis, tickangle: level ? 0 : -90 },
  };
};

const scales = ({ margin, width, height, ...axes }, tokens) => {
  const column = (width - margin.l - margin.r) / tokens.length;
  const paper = (share) => margin.t + (1 - share) * (height - margin.t - margin.b);
  const y = (value, name = "y") => {
    if (name === "paper") return paper(value);
    const { domain, range } = axes[name.replace("y", "yaxis")];
    return paper(domain[0] + ((value - range[0]) / (range[1] - range[0])) * (domain[1] - domain[0]));
  };
  return { column, y, x: (step) => margin.l + (step + 0.5) * column };
};

// Where units outnumber the screen's pixels, a pixel is the mean of those that share it. Signed values
// would cancel, so of those it is the largest.
const paint = (canvas, { values, meta, zmin, zmax, colorscale }, height, colour) => {
  const [units, steps] = [meta.rows.length, meta.columns];
  const rows = Math.min(units, Math.round(height * devicePixelRatio));
  const stops = colorscale.map(([, name]) => channels(colour(name)));
  const image = new ImageData(steps, rows);
  for (let row = 0; row < rows; row++) {
    const [first, end] = [Math.floor((row * units) / rows), Math.floor(((row + 1) * units) / rows)];
    for (let step = 0; step < steps; step++) {
      let [sum, peak] = [0, 0];
      for (let unit = first; unit < end; unit++) {
        const value = values[unit * steps + step];
        sum += value;
        if (Math.abs(value) > Math.abs(peak)) peak = value;
      }
      const place = Math.min(Math.max((2 * ((zmin < 0 ? peak : sum / (end - first)) - zmin)) / (zmax - zmin), 0), 2);
      const [low, at] = [place < 1 ? 0 : 1, 4 * (row * steps + step)];
      for (let i = 0; i < 3; i++) image.data[at + i] = stops[low][i] + (place - low) * (stops[low + 1][i] - stops[low][i]);
      image.data[at + 3] = 255;
    }
  }
  Object.assign(canvas, { width: steps, height: rows }).getContext("2d", { willReadFrequently: true }).putImageData(image, 0, 0);
};

const marks = (data, layout, tokens, { x, y, column }) => {
  const [left, right] = [layout.margin.l, layout.width - layout.margin.r];
  const text = (words, across, down, style = "", turn = 0) =>
    `<text transform="translate(${across} ${down}) rotate(${turn})" style="${style}">${words}</text>`;
  const stroke = ({ color, width = 1 }) => `style="fill:none;stroke:${color};stroke-width:${width};stroke-linejoin:round"`;
  const out = tokens.flatMap((token, step) =>
    token.split("\n").map((line, i, { length }) =>
      layout.xaxis.tickangle
        ? text(escaped(line), x(step) + 4 + 14 * (i - (length - 1) / 2), layout.margin.t - 7, "font-size:13px", -90)
        : text(escaped(line), x(step), layout.margin.t - 8 - 17 * (length - 1 - i), "font-size:13px;text-anchor:middle"),
    ),
  );
  for (const tick of layout.yaxis.tickvals || []) {
    out.push(`<path d="M${left} ${y(tick)}H${right}" ${stroke({ color: "var(--ed-line)" })}/>`);
    out.push(text(tick, left - 5, y(tick) + 4, "text-anchor:end;fill:var(--ed-muted)"));
  }
  for (const trace of data) {
    if (trace.values) {
      const { title, domain } = layout[trace.yaxis.replace("y", "yaxis")];
      const [bottom, top] = domain.map((share) => y(share, "paper"));
      out.push(text(title.text, left - 10, (top + bottom) / 2, "text-anchor:middle;fill:var(--ed-muted)", -90));
      trace.colorbar.tickvals.forEach((tick, i) =>
        out.push(text(`${tick}`.replace("-", "−"), right + 19, bottom - 2 - (i * (bottom - top - 13)) / 2, "font-size:11px")),
      );
      continue;
    }
    const points = trace.y.map((value, i) => [x(trace.x?.[i] ?? i), y(value)]);
    if (trace.fill) out.push(`<polygon points="${points}" style="fill:${trace.fillcolor}"/>`);
    else {
      const mark = trace.marker.symbol === "diamond" ? "m-4.5 0l4.5 4.5 4.5-4.5-4.5-4.5z" : "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0";
      out.push(`<polyline points="${points}" ${stroke(trace.line)}/>`);
      out.push(`<path d="${points.map((point) => `M${point}${mark}`).join("")}" style="fill:${trace.line.color}"/>`);
    }
  }
  for (const caption of layout.annotations) {
    out.push(text(caption.text, left, y(caption.y, "paper") - 5, `font-weight:600;fill:${caption.font.color}`));
  }
  for (const { x0, x1, y0, y1, yref, line } of layout.shapes || []) {
    out.push(`<path d="M${x(x0)} ${y(y0, yref)}H${x(x1)}V${y(y1, yref)}H${x(x0)}z" ${stroke(line)}/>`);
  }
  return out.join("");
};

export const heatmaps = function (element, send) {
  let figure;
  let layout;
  let scale;
  const svg = svgElement("svg");
  const sheets = []; // for each heatmap, its canvas and its colour bar

  const render = () => {
    const width = element.offsetWidth;
    if (!width) return;
    const colour = palette();
    layout = fitted(figure, width, colour("var(--ed-font)"));
    scale = scales(layout, figure.tokens);
    const heatmaps = element.data.filter((trace) => trace.values);
    sheets.splice(heatmaps.length).flat().forEach((part) => part.remove());
    heatmaps.forEach((trace, i) => {
      const [canvas, bar] = (sheets[i] ??= ["canvas", "i"].map((name) => document.createElement(name)));
      const [top, bottom] = [-0.5, trace.meta.rows.length - 0.5].map((row) => scale.y(row, trace.yaxis));
      const [place, right] = [`top:${top}px;height:${bottom - top}px`, width - layout.margin.r];
      canvas.style.cssText = `${place};left:${layout.margin.l}px;width:${right - layout.margin.l}px`;
      bar.style.cssText = `${place};left:${right + 7}px;background:linear-gradient(0deg,${trace.colorscale.map(([, name]) => name)})`;
      paint(canvas, trace, bottom - top, colour);
      if (!canvas.isConnected) element.append(canvas, bar);
    });
    svg.innerHTML = marks(element.data, layout, figure.tokens, scale);
    element.style.height = `${layout.height}px`;
    if (!svg.isConnected) element.append(svg);
  };

  // What lies under the pointer: a heatmap's cell, or a step of the curves.
  const under = ({ clientX, clientY }) => {
    const box = element.getBoundingClientRect();
    const step = Math.floor((clientX - box.left - layout.margin.l) / scale.column);
    if (step < 0 || step >= figure.tokens.length) return {};
    for (const trace of element.data.filter(({ values }) => values)) {
      const { rows, columns, click, keys = ["step", "unit"] } = trace.meta;
      const [top, bottom] = [-0.5, rows.length - 0.5].map((row) => scale.y(row, trace.yaxis));
      const row = Math.floor(((clientY - box.top - top) / (bottom - top)) * rows.length);
      if (!(row in rows)) continue;
      const value = trace.values[row * columns + step].toFixed(3).replace("-", "−");
      return { tip: `unit ${rows[row]}<br>${trace.name} = ${value}`, set: click && { ...click, [keys[0]]: step, [keys[1]]: `${rows[row]}` } };
    }
    const curves = element.data.filter((trace) => trace.hovertext && clientY - box.top < scale.y(0));
    return { tip: curves.map((trace) => trace.hovertext[step]).join("<br>") };
  };
  const point = (event) => {
    const { tip, set } = under(event);
    element.style.cursor = set ? "pointer" : "";
    showTip(tip, { left: event.clientX + 12, top: event.clientY - 12, bottom: event.clientY + 12 });
    return set;
  };
  element.addEventListener("mousemove", point);
  // The browser makes no click of a swipe.
  element.addEventListener("click", (event) => {
    const set = point(event);
    if (set) send({ set });
  });

  const resized = new ResizeObserver(() => figure && element.offsetWidth !== layout?.width && render());
  resized.observe(element);

  return {
    draw(next) {
      figure = next;
      element.data = figure.data.map((trace) => (trace.z ? { ...trace, values: floats(trace.z.bdata) } : trace));
      element.style.minWidth = `${figure.min_width}px`;
      render();
    },
    save: (format) => savePlot({ ...figure, layout }, element, format),
    remove: () => resized.disconnect(),
  };
};
