// Finding room for a map's labels, the most important first. A region's name never covers a point, so more appear on zooming in.
{
  const CELL = 2; // pixels
  const MOST = 90;
  const FEW = 120; // with no more points than this in view, each is named
  const HALF_HEIGHT = 7;
  const INK = "var(--ed-ink)";
  const STYLES = {
    strong: { size: 13, weight: 650, fill: "var(--ed-card)", plate: "var(--ed-yours)" },
    yours: { weight: 600, fill: "var(--ed-yours)" },
    chosen: { weight: 650, fill: INK },
    category: { size: 13, weight: 650, fill: INK },
    words: { weight: 500, italic: true, fill: INK },
    point: { size: 11.5, fill: INK },
  };

  // Places for a label's centre around its anchor, nearest first, as [gap, x as a share of half its width, y].
  const places = (gaps) =>
    gaps.flatMap((gap) => {
      const count = gap ? Math.min(24, 8 + 4 * Math.floor(gap / 10)) : 1;
      return Array.from({ length: count }, (_, i) => [gap, Math.sin((2 * Math.PI * i) / count), -Math.cos((2 * Math.PI * i) / count)]);
    });
  const AROUND_MARK = places([16, 28]);
  const AROUND_POINT = places([6]);
  const AROUND_REGION = places([0, 4, 9, 14, 20, 26, 32, 39, 46, 54]);

  // Counts the points in any box in constant time, from a table of running sums.
  const counter = (view, pixels) => {
    const [columns, rows] = [view.width, view.height].map((size) => Math.ceil(size / CELL) + 2);
    const sums = new Int32Array(columns * rows);
    const cell = (value, most) => Math.max(0, Math.min(most - 1, Math.floor(value / CELL) + 1));
    for (const [x, y] of pixels) sums[cell(y, rows) * columns + cell(x, columns)]++;
    for (let i = columns; i < sums.length; i++) if (i % columns) sums[i] += sums[i - 1] + sums[i - columns] - sums[i - columns - 1];
    return (left, top, right, bottom) => {
      const [a, b, c, d] = [cell(left - CELL, columns), cell(top - CELL, rows) * columns, cell(right, columns), cell(bottom, rows) * columns];
      return sums[d + c] - sums[b + c] - sums[d + a] + sums[b + a];
    };
  };

  encdec.mapLabels = function (view, { cloud, lit, marks, wanted, naming }, colour) {
    const visible = cloud.all.filter((i) => (!lit || lit[i]) && view.holds(cloud.x[i], cloud.y[i]));
    const covered = counter(view, visible.map((i) => [view.x(cloud.x[i]), view.y(cloud.y[i])]));
    const radius = view.radius(cloud.x.length);
    const taken = marks
      .filter(({ kind }) => kind !== "spokes")
      .flatMap(({ points, size }) => points.slice(0, 60).map(([x, y]) => [view.x(x) - size, view.y(y) - size, view.x(x) + size, view.y(y) + size]));
    const placed = [];

    const place = ({ text, x, y, kind }, around, mayCover) => {
      if (placed.length >= MOST || !view.holds(x, y)) return;
      const style = STYLES[kind];
      const width = encdec.mapPaint.widthOf(text, style, colour);
      const [half, pad] = [width / 2, style.plate ? 6 : 2];
      let best;
      for (const [gap, u, v] of around) {
        const reach = gap ? 1 / Math.max(Math.abs(u), Math.abs(v)) : 0;
        const centre = Math.max(half + pad, Math.min(view.width - half - pad, view.x(x) + u * (gap + half * reach)));
        const middle = view.y(y) + v * (gap + HALF_HEIGHT * reach);
        const box = [centre - half - pad, middle - HALF_HEIGHT - pad / 2, centre + half + pad, middle + HALF_HEIGHT + pad / 2];
        if (box[1] < 0 || box[3] > view.height) continue;
        const count = covered(centre - half - radius, middle - 5 - radius, centre + half + radius, middle + 5 + radius);
        if ((count && !mayCover) || (best && count + gap / 3 >= best.cost)) continue;
        if (taken.some((other) => box[0] < other[2] && other[0] < box[2] && box[1] < other[3] && other[1] < box[3])) continue;
        best = { cost: count + gap / 3, box, dx: centre - view.x(x), dy: middle - view.y(y), lead: gap > 18 };
        if (!count) break;
      }
      if (!best) return;
      taken.push(best.box);
      placed.push({ text, x, y, kind, style, width, ...best });
    };

    wanted.forEach((label) => place(label, AROUND_MARK, true));
    if (naming || visible.length <= FEW) {
      const named = new Set(wanted.map(({ x, y }) => `${x} ${y}`));
      // Spread over the list, whose neighbours often share one spot.
      const order = naming === "in order" ? visible : visible.toSorted((a, b) => ((a * 7919) % 101) - ((b * 7919) % 101));
      for (const i of order.slice(0, 500)) {
        const [name, x, y] = [cloud.names[i], cloud.x[i], cloud.y[i]];
        const text = name.length > 40 ? `${name.slice(0, 39)}…` : name;
        if (!named.has(`${x} ${y}`)) place({ text, x, y, kind: "point" }, AROUND_POINT, naming === "in order" || cloud.x.length <= FEW);
      }
    }
    for (const region of lit ? [] : cloud.regions) {
      const near = ({ text, x, y }) => text === region.text && Math.hypot(view.x(x) - view.x(region.x), view.y(y) - view.y(region.y)) < 220;
      if (view.zoom >= region.zoom && view.zoom < 6 * region.zoom && !placed.some(near)) place(region, AROUND_REGION, false);
    }
    return placed;
  };
}
