// Which of a map's phrases are written, and where. static/map.js asks for them at every frame.
//
// A phrase is written over its dot from the first level of zoom at which it has room. That depends on neither the
// part in sight nor the way there, and zooming in only moves dots apart, so a phrase that has appeared stays.

/** @typedef {[left: number, top: number, right: number, bottom: number]} Box */
/** @typedef {{ size: number, weight: number, fill: string, plate?: string }} Style */
/** @typedef {{ text: string, x: number, y: number, kind: keyof typeof STYLES, index?: number }} Wanted */
/** @typedef {Wanted & { style: Style, width: number, dx: number, dy: number, lead: boolean, box: Box }} Label */
/** @typedef {{ width: number, height: number, zoom: number, x(x: number): number, y(y: number): number }} View */
/** @typedef {{ names: string[], x: Float32Array, y: Float32Array, all: number[] }} Points */
/**
 * @typedef {object} Picture
 * @property {Points & { doubts?: number[], regions: (Wanted & { zoom: number })[] }} cloud
 * @property {number[]} [lit] 1 for each point that is not dimmed.
 * @property {{ kind: string, points: number[][], size: number }[]} marks
 * @property {Wanted[]} wanted
 * @property {boolean} [ordered] Whether the first points matter most.
 */

const INK = "var(--ed-ink)";
const STYLES = {
  strong: { size: 13, weight: 650, fill: "var(--ed-card)", plate: "var(--ed-yours)" },
  yours: { size: 12, weight: 600, fill: "var(--ed-yours)" },
  chosen: { size: 12, weight: 700, fill: INK },
  region: { size: 13, weight: 650, fill: "var(--ed-card)", plate: "var(--ed-muted)" },
  point: { size: 12, weight: 450, fill: INK },
};
const LONGEST = 64; // characters
const [ABOVE, HALF_HEIGHT] = [11, 7]; // pixels, from a dot to the middle of its phrase, and of any text
const [AIR_X, AIR_Y] = [6, 10]; // kept free around the middle of a phrase's ends
const STEP = 1.15; // of zoom, from one level to the next
const ENOUGH = 44 / (880 * 480); // phrases to a square pixel. With fewer, more are written beside their dots.
const FEW = 150; // points, each of which then matters enough to be left uncovered
const AGAIN = 320; // pixels, before a region's name is written once more
const LAST_REGIONS = 20; // the zoom at which regions' names end

/** @type {(one: Box, other: Box) => boolean} */
const meet = (one, other) => one[0] < other[2] && other[0] < one[2] && one[1] < other[3] && other[1] < one[3];
/** @param {string} name */
const shortened = (name) => (name.length > LONGEST ? `${[...name].slice(0, LONGEST - 1).join("")}…` : name);

class Levels {
  /**
   * @param {number[]} order The points that may be written, the most wanted first.
   * @param {(i: number) => [number, number]} place In pixels, with the whole map in sight.
   * @param {(i: number) => number} widthOf
   * @param {View} view
   */
  constructor(order, place, widthOf, { width, height }) {
    this.order = order;
    this.size = [width, height];
    this.waiting = order.map((index) => ({ index, at: place(index), half: widthOf(index) / 2 + AIR_X }));
    this.written = this.waiting.slice(0, 0);
    /** @type {number[]} How many are written at each level so far. */
    this.counts = [];
  }

  /** @param {number} zoom */
  at(zoom) {
    const level = Math.floor(Math.log(zoom) / Math.log(STEP) + 1e-9);
    while (this.counts.length <= level) this.#add(STEP ** this.counts.length);
    return this.written.slice(0, this.counts[level]);
  }

  /** @param {number} zoom */
  #add(zoom) {
    /** @type {Map<number, Box[]>} Each box under the cell of its middle, which is as large as any box. */
    const grid = new Map();
    const wide = 2 * [...this.written, ...this.waiting].reduce((most, { half }) => Math.max(most, half), 1);
    /** @type {(point: { at: number[], half: number }, check: boolean) => boolean} */
    const take = ({ at, half }, check) => {
      const [x, y] = [at[0] * zoom, at[1] * zoom - ABOVE];
      /** @type {Box} */
      const box = [x - half, y - AIR_Y, x + half, y + AIR_Y];
      const cell = Math.floor(x / wide) * 1e5 + Math.floor(y / (2 * AIR_Y));
      if (check && (box[0] < -AIR_X || box[2] > this.size[0] * zoom + AIR_X || y < HALF_HEIGHT)) return false;
      for (let near = 0; check && near < 9; near++) {
        const step = (((near + 1) % 3) - 1) * 1e5 + (Math.floor(near / 3 + 1) % 3) - 1;
        if (grid.get(cell + step)?.some((other) => meet(box, other))) return false;
      }
      grid.get(cell)?.push(box) ?? grid.set(cell, [box]);
      return true;
    };
    for (const point of this.written) take(point, false);
    this.waiting = this.waiting.filter((point) => !(take(point, true) && this.written.push(point)));
    this.counts.push(this.written.length);
  }
}

/**
 * Places for the middle of a text around its dot, nearest first.
 * @param {number} width
 * @param {number} nearest
 * @param {number} farthest
 * @returns {Generator<[number, number]>}
 */
function* around(width, nearest, farthest) {
  for (let gap = nearest; gap <= farthest; gap += 16) {
    const count = Math.min(32, 8 + 4 * Math.floor(gap / 16));
    for (let i = 0; i < count; i++) {
      const [u, v] = [Math.sin((2 * Math.PI * i) / count), -Math.cos((2 * Math.PI * i) / count)];
      const reach = 1 / Math.max(Math.abs(u), Math.abs(v));
      yield [u * (gap + (width / 2) * reach), v * (gap + HALF_HEIGHT * reach)];
    }
  }
}

/**
 * Short phrases that the model is sure of come first on the whole, and
 * a fixed shuffle keeps a family of like ones from taking all the room.
 * @param {Picture} picture
 */
function ranked({ cloud, lit, ordered }) {
  const order = cloud.all.filter((i) => !lit || lit[i]);
  const cost = cloud.names.map(
    (name, i) => Math.max(name.length, 18) / 40 + (cloud.doubts?.[i] ?? 0) / 4 + ((i * 7919) % 101) / 202,
  );
  return ordered ? order : order.sort((a, b) => cost[a] - cost[b]);
}

/** @param {(text: string, style: Style) => number} measure */
export function labeller(measure) {
  /** @type {Map<string, number>} Measuring thousands of phrases whole would hold up the first picture. */
  const letters = new Map();
  /** @type {(text: string, style: Style) => number} */
  const widthOf = (text, style) => {
    if (style !== STYLES.point) return measure(text, style);
    let width = 0;
    for (const letter of text)
      width += letters.get(letter) ?? letters.set(letter, measure(letter, style)).get(letter) ?? 0;
    return width;
  };
  /** @type {{ from: unknown[], levels: Levels } | undefined} */
  let held;
  /** @type {Label[]} Those that were given a place of their own, which they keep while it is free. */
  let displaced = [];

  /**
   * @param {View} view
   * @param {View} whole The same, zoomed out.
   * @param {Picture} picture
   * @param {unknown[]} from All that the levels depend on, besides the view's size.
   * @param {boolean} moving
   * @returns {Label[]} The least important first, to be painted in this order.
   */
  return (view, whole, picture, from, moving) => {
    const { cloud, lit, marks, wanted } = picture;
    const key = [...from, view.width, view.height];
    if (!held || key.some((value, i) => value !== held?.from[i])) {
      const levels = new Levels(
        ranked(picture),
        (i) => [whole.x(cloud.x[i]), whole.y(cloud.y[i])],
        (i) => widthOf(shortened(cloud.names[i]), STYLES.point),
        view,
      );
      [held, displaced] = [{ from: key, levels }, []];
    }
    /** @type {Box} */
    const screen = [0, 0, view.width, view.height];
    /** @type {(box: Box) => boolean} */
    const inSight = (box) => box[0] >= 0 && box[1] >= 0 && box[2] <= view.width && box[3] <= view.height;
    /** @type {(x: number, y: number, size?: number) => Box} */
    const spot = (x, y, size = 0) => [view.x(x) - size, view.y(y) - size, view.x(x) + size, view.y(y) + size];
    const taken = marks.flatMap(({ kind, points, size }) =>
      kind === "star" || size > 6 ? points.map(([x, y]) => spot(x, y, size)) : [],
    );
    if (cloud.all.length <= FEW) taken.push(...cloud.all.map((i) => spot(cloud.x[i], cloud.y[i], 2.5)));
    /** @type {Label[]} */
    const labels = [];

    /** @type {(what: Wanted, width: number, dx: number, dy: number, entire: boolean) => Label | undefined} */
    const write = (what, width, dx, dy, entire) => {
      /** @type {Style} */
      const style = STYLES[what.kind];
      const [x, y, pad] = [view.x(what.x) + dx, view.y(what.y) + dy, style.plate ? 6 : 2];
      /** @type {Box} */
      const box = [x - width / 2 - pad, y - HALF_HEIGHT - pad / 2, x + width / 2 + pad, y + HALF_HEIGHT + pad / 2];
      if ((entire && !inSight(box)) || taken.some((other) => meet(box, other))) return undefined;
      const lead = Math.max(Math.abs(dx) - width / 2, Math.abs(dy) - HALF_HEIGHT) > 17;
      taken.push(box);
      labels.push({ ...what, style, width, dx, dy, lead, box });
      return labels.at(-1);
    };
    const before = new Map(displaced.map((label) => [`${label.index} ${label.text}`, label]));
    displaced = [];
    /** @type {(what: Wanted, nearest: number, farthest: number) => boolean} */
    const writeBeside = (what, nearest, farthest) => {
      const was = before.get(`${what.index} ${what.text}`);
      const width = was?.width ?? widthOf(what.text, STYLES[what.kind]);
      const limit = width / 2 + 7;
      let label = was && write(what, width, was.dx, was.dy, !moving);
      for (const [dx, dy] of label || moving ? [] : around(width, nearest, farthest)) {
        const across = Math.max(limit, Math.min(view.width - limit, view.x(what.x) + dx)) - view.x(what.x);
        label = write(what, width, across, dy, true);
        if (label) break;
      }
      if (label) displaced.push(label);
      return Boolean(label);
    };
    /** @type {(index: number) => Wanted} */
    const phrase = (index) => ({
      text: shortened(cloud.names[index]),
      x: cloud.x[index],
      y: cloud.y[index],
      kind: "point",
      index,
    });

    for (const label of wanted) if (inSight(spot(label.x, label.y))) writeBeside(label, 16, 48);
    const level = Math.max(...cloud.regions.map(({ zoom }) => (zoom <= view.zoom ? zoom : 0)));
    // All of the level's regions are placed, in sight or not, so that panning changes none.
    for (const region of lit || view.zoom > LAST_REGIONS ? [] : cloud.regions.filter(({ zoom }) => zoom === level)) {
      /** @type {(label: Label) => boolean} */
      const again = ({ text, x, y }) =>
        text === region.text && Math.hypot(view.x(x) - view.x(region.x), view.y(y) - view.y(region.y)) < AGAIN;
      if (labels.some(again)) continue;
      const width = widthOf(region.text, STYLES.region);
      const [left, right] = [view.zoom * whole.x(region.x), view.zoom * (view.width - whole.x(region.x))];
      const dx = Math.max(0, width / 2 + 7 - left) - Math.max(0, width / 2 + 7 - right);
      [0, -21, 21].some((dy) => write(region, width, dx, dy, view.zoom === 1));
    }
    const others = labels.filter(({ box }) => meet(box, screen));
    labels.splice(0, labels.length, ...others);
    taken.splice(0, taken.length, ...taken.filter((box) => meet(box, screen)));

    const named = new Set(wanted.map(({ x, y }) => `${x} ${y}`));
    const done = new Set();
    for (const { index, half } of held.levels.at(view.zoom)) {
      const [x, y] = [view.x(cloud.x[index]), view.y(cloud.y[index])];
      if (x < -half || x > view.width + half || y < 0 || y > view.height + 2 * ABOVE) continue;
      if (named.has(`${cloud.x[index]} ${cloud.y[index]}`)) continue;
      if (write(phrase(index), 2 * (half - AIR_X), 0, -ABOVE, false)) done.add(index);
    }
    let short =
      Math.ceil(ENOUGH * view.width * view.height) - labels.filter((l) => l.kind === "point" && inSight(l.box)).length;
    // Those that had a place of their own go first, so that they keep it.
    const again = [...before.values()].flatMap(({ index }) => (index === undefined ? [] : [index]));
    let tries = 120;
    for (const index of short > 0 || moving ? [...again, ...(moving ? [] : held.levels.order)] : []) {
      if ((short <= 0 && !moving) || !tries) break;
      if (!inSight(spot(cloud.x[index], cloud.y[index]))) continue;
      const cut = labels.findIndex((label) => label.index === index && !inSight(label.box));
      if (done.has(index) && (cut < 0 || moving)) continue;
      if (named.has(`${cloud.x[index]} ${cloud.y[index]}`)) continue;
      if (cut >= 0) taken.splice(taken.indexOf(labels.splice(cut, 1)[0].box), 1);
      done.add(index);
      tries--;
      if (writeBeside(phrase(index), 4, view.height)) short--;
    }
    return labels.reverse();
  };
}
