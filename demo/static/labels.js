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
