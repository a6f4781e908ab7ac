// Making labels fit.
encdec.ruler = document.createElement("canvas").getContext("2d");

// Tokens along the top of a chart: level if neighbours do not touch, else turned, with a margin to hold them.
encdec.fitTokens = function (layout, tokens) {
  const { ruler } = encdec;
  ruler.font = `13px ${layout.font.family}`;
  const lines = tokens.map((token) => token.split("\n"));
  const widths = lines.map((parts) => Math.max(...parts.map((part) => ruler.measureText(part).width)));
  const depth = Math.max(...lines.map((parts) => parts.length));
  const column = (layout.width - layout.margin.l - layout.margin.r) / tokens.length;
  const level = widths.every((width, i) => !i || (width + widths[i - 1]) / 2 + 5 <= column);
  const extra = level ? 17 * (depth - 1) : Math.max(...widths) - 12;
  layout.xaxis.tickangle = level ? 0 : -90;
  layout.margin.t += extra;
  layout.height += extra;
};

// On a map: as many as fit without touching, the most important first. More appear on zooming in.
encdec.fitLabels = function (plot, labels, colour) {
  const { xaxis, yaxis } = plot._fullLayout;
  const { ruler } = encdec;
  const escape = (text) => text.replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;");
  const taken = [];
  const shown = [];
  const free = (box) => !taken.some((o) => box.left < o.right && o.left < box.right && box.top < o.bottom && o.top < box.bottom);
  for (const label of labels) {
    const x = xaxis.l2p(label.x);
    const y = yaxis.l2p(label.y);
    if (x < 0 || y < 0 || x > xaxis._length || y > yaxis._length) continue;
    const size = label.strong ? 13 : 12;
    ruler.font = `600 ${size}px ${colour("--ed-font")}`;
    const half = ruler.measureText(label.text).width / 2 + 5;
    const shift = Math.max(half - x, Math.min(0, xaxis._length - half - x)); // stay inside the frame
    if (label.beside) taken.push({ left: x - 7, right: x + 7, top: y - 7, bottom: y + 7 });
    for (const lift of label.beside ? [20, -20] : label.plain ? [0] : [0, 20, -20]) {
      const box = { left: x + shift - half, right: x + shift + half, top: y - lift - 10, bottom: y - lift + 10 };
      if (box.top < 0 || box.bottom > yaxis._length || !free(box)) continue;
      taken.push(box);
      shown.push({
        x: label.x,
        y: label.y,
        xshift: shift,
        yshift: lift,
        text: escape(label.text),
        showarrow: false,
        borderpad: 1,
        bgcolor: colour(label.strong ? "--ed-yours" : "--ed-veil"),
        font: { size, weight: label.plain ? 400 : 600, color: colour(label.strong ? "--ed-card" : label.yours ? "--ed-yours" : "--ed-ink") },
      });
      break;
    }
    if (shown.length >= 70) break;
  }
  return shown;
};
