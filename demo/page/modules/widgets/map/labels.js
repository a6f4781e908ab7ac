// Which of a map's phrases and regions are written in one frame, and where. Nothing here needs a browser.
import { clamp } from "#modules/widgets/map/camera.js";
import { ABOVE, HALF_HEIGHT, Levels, meet } from "#modules/widgets/map/levels.js";

/** @import { Pair, View } from "#modules/widgets/map/camera.js" */
/** @import { Cloud, Mark, Points } from "#modules/widgets/map/picture.js" */

/** @typedef {import("#modules/widgets/map/levels.js").Box} Box */
/** @typedef {{ size: number, weight: number, fill: string, plate?: string }} Style */
/** @typedef {"strong" | "yours" | "chosen" | "blend" | "region" | "point" | "under"} Kind */
/** @typedef {{ text: string, x: number, y: number, kind: Kind, index?: number }} Wanted */
/** @typedef {Wanted & { style: Style, width: number, dx: number, dy: number, lead: boolean, box: Box }} Label */
/** @typedef {(text: string, style: Style) => number} Measure */
/** @typedef {Points & { marks: Mark[], wanted: Wanted[], ordered?: boolean }} Subject */

const [INK, PAPER] = ["var(--ed-ink)", "var(--ed-card)"];
/** @type {Record<Kind, Style>} */
const STYLES = {
  strong: { size: 13, weight: 650, fill: PAPER, plate: "var(--ed-yours)" },
  blend: { size: 13, weight: 650, fill: PAPER, plate: "var(--ed-accent)" },
  yours: { size: 12, weight: 600, fill: "var(--ed-yours)" },
  chosen: { size: 12, weight: 700, fill: INK },
  region: { size: 13, weight: 650, fill: PAPER, plate: "var(--ed-muted)" },
  point: { size: 12, weight: 450, fill: INK },
  under: { size: 12, weight: 450, fill: "var(--ed-muted)" },
};
const LONGEST = 64; // characters
const ENOUGH = 44 / (880 * 480); // phrases to a square pixel. With fewer, more are written beside their dots.
const MOST_TRIES = 120; // at doing that, in one frame
const FEW = 150; // points, each of which then matters enough to be left uncovered
const AGAIN = 320; // pixels, before a region's name is written once more
const LAST_REGIONS = 20; // the zoom at which regions' names end

/** @param {string} name */
const shortened = (name) => (name.length > LONGEST ? `${[...name].slice(0, LONGEST - 1).join("")}…` : name);

/** @param {Wanted} what */
const identity = ({ kind, index, text }) => (kind === "blend" ? kind : `${index} ${text}`);

/** @type {(cloud: Cloud, index: number, kind: Kind) => Wanted} */
const phraseOf = ({ names, x, y }, index, kind) => ({
  text: shortened(names[index]),
  x: x[index],
  y: y[index],
  kind,
  index,
});

/**
 * Places for the middle of a text around its dot, nearest first.
 * @param {number} width
 * @param {number} nearest
 * @param {number} farthest
 * @returns {Generator<Pair>}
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
 * Short phrases that the model is sure of come first on the whole, and a fixed shuffle keeps a family of like ones
 * from taking all the room.
 * @param {Cloud} cloud
 * @param {number[]} indices
 */
function ranked({ names, doubts }, indices) {
  const cost = names.map(
    (name, i) => Math.max(name.length, 18) / 40 + (doubts?.[i] ?? 0) / 4 + ((i * 7919) % 101) / 202,
  );
  return indices.toSorted((a, b) => cost[a] - cost[b]);
}

/** The labels of one frame, as they are given room one after another. */
class Sheet {
  /** @type {Label[]} */
  labels = [];
  /** @type {Label[]} Those that were given a place of their own. */
  displaced = [];
  /** @type {Box[]} */
  #taken = [];
  #view;
  #measure;
  #moving;

  /**
   * @param {View} view
   * @param {Measure} measure
   * @param {boolean} moving While the map moves, no label looks for a new place.
   * @param {Label[]} displacedBefore They keep their places while those are free.
   */
  constructor(view, measure, moving, displacedBefore) {
    this.#view = view;
    this.#measure = measure;
    this.#moving = moving;
    this.before = new Map(displacedBefore.map((label) => [identity(label), label]));
  }

  /** @param {Box} box */
  holds([left, top, right, bottom]) {
    return left >= 0 && top >= 0 && right <= this.#view.width && bottom <= this.#view.height;
  }

  /**
   * Leave a place on the map uncovered.
   * @param {number} x
   * @param {number} y
   * @param {number} radius In pixels.
   */
  spare(x, y, radius) {
    const [across, down] = [this.#view.x(x), this.#view.y(y)];
    this.#taken.push([across - radius, down - radius, across + radius, down + radius]);
  }

  /**
   * @param {Wanted} what
   * @param {number} width
   * @param {Pair} offset From its dot to its middle.
   * @param {boolean} entire Whether all of it must be in sight.
   */
  write(what, width, [dx, dy], entire) {
    const style = STYLES[what.kind];
    const [x, y, pad] = [this.#view.x(what.x) + dx, this.#view.y(what.y) + dy, style.plate ? 6 : 2];
    /** @type {Box} */
    const box = [x - width / 2 - pad, y - HALF_HEIGHT - pad / 2, x + width / 2 + pad, y + HALF_HEIGHT + pad / 2];
    if ((entire && !this.holds(box)) || this.#taken.some((other) => meet(box, other))) return undefined;
    const lead = Math.max(Math.abs(dx) - width / 2, Math.abs(dy) - HALF_HEIGHT) > 17;
    const label = { ...what, style, width, dx, dy, lead, box };
    this.#taken.push(box);
    this.labels.push(label);
    return label;
  }

  /**
   * @param {Wanted} what
   * @param {number} nearest Pixels from its dot.
   * @param {number} farthest
   */
  writeBeside(what, nearest, farthest) {
    const was = this.before.get(identity(what));
    const width = was?.text === what.text ? was.width : this.#measure(what.text, STYLES[what.kind]);
    const [dot, limit] = [this.#view.x(what.x), width / 2 + 7];
    let label = was && this.write(what, width, [was.dx, was.dy], !this.#moving);
    for (const [dx, dy] of label || this.#moving ? [] : around(width, nearest, farthest)) {
      label = this.write(what, width, [clamp(dot + dx, limit, this.#view.width - limit) - dot, dy], true);
      if (label) break;
    }
    if (label) this.displaced.push(label);
    return Boolean(label);
  }

  /** @param {Label} label */
  erase(label) {
    this.labels.splice(this.labels.indexOf(label), 1);
    this.#taken.splice(this.#taken.indexOf(label.box), 1);
  }

  /** @param {Cloud} cloud */
  writeRegions({ regions }) {
    const view = this.#view;
    if (view.zoom > LAST_REGIONS) return;
    const level = Math.max(...regions.map(({ zoom }) => (zoom <= view.zoom ? zoom : 0)));
    const whole = view.zoomedOut();
    // All of the level's regions are placed, in sight or not, so that panning changes none.
    for (const region of regions.filter(({ zoom }) => zoom === level)) {
      /** @type {(label: Label) => boolean} */
      const repeats = ({ text, x, y }) =>
        text === region.text && Math.hypot(view.x(x) - view.x(region.x), view.y(y) - view.y(region.y)) < AGAIN;
      if (this.labels.some(repeats)) continue;
      const width = this.#measure(region.text, STYLES.region);
      const [left, right] = [view.zoom * whole.x(region.x), view.zoom * (view.width - whole.x(region.x))];
      const dx = Math.max(0, width / 2 + 7 - left) - Math.max(0, width / 2 + 7 - right);
      [0, -21, 21].some((dy) => this.write(region, width, [dx, dy], view.zoom === 1));
    }
    /** @type {Box} */
    const screen = [0, 0, view.width, view.height];
    this.labels = this.labels.filter(({ box }) => meet(box, screen));
    this.#taken = this.#taken.filter((box) => meet(box, screen));
  }
}

export class Labeller {
  #measure;
  /** @type {Map<string, number>} Measuring thousands of phrases whole would hold up the first picture. */
  #letters = new Map();
  /** @type {Partial<Record<Kind, { from: unknown[], levels: Levels }>>} */
  #held = {};
  /** @type {Label[]} */
  #displaced = [];

  /** @param {Measure} measure */
  constructor(measure) {
    this.#measure = measure;
  }

  /**
   * @param {View} view
   * @param {Subject} subject
   * @param {boolean} moving
   * @returns {Label[]} The least important first, to be painted in this order.
   */
  place(view, subject, moving) {
    const { cloud, under, lit, marks, wanted } = subject;
    const levels = this.#levels("point", view, cloud, subject);
    const sheet = new Sheet(view, (text, style) => this.#widthOf(text, style), moving, this.#displaced);
    for (const { kind, points, size } of marks) {
      if (kind === "star" || size > 6) for (const [x, y] of points) sheet.spare(x, y, size);
    }
    if (cloud.all.length <= FEW) for (const i of cloud.all) sheet.spare(cloud.x[i], cloud.y[i], 2.5);

    for (const what of wanted) if (view.holds(what.x, what.y)) sheet.writeBeside(what, 16, 48);
    if (!lit) sheet.writeRegions(cloud);
    const named = new Set(wanted.map(({ x, y }) => `${x} ${y}`));
    /** @param {Wanted} phrase */
    const isNamed = ({ x, y }) => named.has(`${x} ${y}`);
    writeOver(sheet, view, cloud, "point", levels, isNamed);
    writeMore(sheet, view, cloud, levels, isNamed, moving);
    if (under && !lit) {
      sheet.writeRegions(under);
      writeOver(sheet, view, under, "under", this.#levels("under", view, under, {}), isNamed);
    }
    this.#displaced = sheet.displaced;
    return sheet.labels.toReversed();
  }

  /**
   * @param {Kind} kind
   * @param {View} view
   * @param {Cloud} cloud
   * @param {Pick<Subject, "lit" | "selected" | "ordered">} subject
   */
  #levels(kind, view, cloud, { lit, selected, ordered }) {
    const from = [cloud.x, lit, selected, `${view.frame}`, view.width, view.height];
    const held = this.#held[kind];
    if (held && from.every((value, i) => value === held.from[i])) return held.levels;

    const whole = view.zoomedOut();
    const indices = selected ?? cloud.all.filter((i) => !lit || lit[i]);
    const phrases = (ordered ? indices : ranked(cloud, indices)).map((index) => ({
      index,
      at: /** @type {Pair} */ ([whole.x(cloud.x[index]), whole.y(cloud.y[index])]),
      width: this.#widthOf(shortened(cloud.names[index]), STYLES.point),
    }));
    const levels = new Levels(phrases, whole);
    this.#held[kind] = { from, levels };
    if (kind === "point") this.#displaced = [];
    return levels;
  }

  /** @type {Measure} */
  #widthOf(text, style) {
    if (style !== STYLES.point) return this.#measure(text, style);
    let width = 0;
    for (const letter of text) {
      if (!this.#letters.has(letter)) this.#letters.set(letter, this.#measure(letter, style));
      width += this.#letters.get(letter) ?? 0;
    }
    return width;
  }
}

/**
 * The phrases that have room over their dots at this zoom.
 * @param {Sheet} sheet
 * @param {View} view
 * @param {Cloud} cloud
 * @param {Kind} kind
 * @param {Levels} levels
 * @param {(phrase: Wanted) => boolean} isNamed Whether it has a label of its own already.
 */
function writeOver(sheet, view, cloud, kind, levels, isNamed) {
  for (const { index, width } of levels.at(view.zoom)) {
    const [x, y] = [view.x(cloud.x[index]), view.y(cloud.y[index])];
    if (x < -width / 2 || x > view.width + width / 2 || y < 0 || y > view.height + 2 * ABOVE) continue;
    const phrase = phraseOf(cloud, index, kind);
    if (!isNamed(phrase)) sheet.write(phrase, width, [0, -ABOVE], false);
  }
}

/**
 * Further phrases beside their dots, until there are enough to read.
 * @param {Sheet} sheet
 * @param {View} view
 * @param {Cloud} cloud
 * @param {Levels} levels
 * @param {(phrase: Wanted) => boolean} isNamed
 * @param {boolean} moving
 */
function writeMore(sheet, view, cloud, levels, isNamed, moving) {
  const written = new Map(sheet.labels.flatMap((label) => (label.kind === "point" ? [[label.index, label]] : [])));
  const readable = [...written.values()].filter(({ box }) => sheet.holds(box));
  let lacking = Math.ceil(ENOUGH * view.width * view.height) - readable.length;
  if (lacking <= 0 && !moving) return;
  // Those that had a place of their own go first, so that they keep it.
  const again = [...sheet.before.values()].flatMap(({ index }) => index ?? []);
  const tried = new Set();
  for (const index of moving ? again : [...again, ...levels.order]) {
    if ((lacking <= 0 && !moving) || tried.size === MOST_TRIES) break;
    if (tried.has(index) || !view.holds(cloud.x[index], cloud.y[index])) continue;
    const [phrase, over] = [phraseOf(cloud, index, "point"), written.get(index)];
    if (isNamed(phrase) || (over && (moving || sheet.holds(over.box)))) continue;
    if (over) sheet.erase(over); // the edge cuts it
    tried.add(index);
    if (sheet.writeBeside(phrase, 4, view.height)) lacking -= 1;
  }
}
