// From which zoom each phrase has room over its dot. That depends on neither the part in sight nor the way there, and
// zooming in only moves dots apart, so a phrase that has appeared stays. Nothing here needs a browser.

/** @import { Pair, View } from "#modules/widgets/map/camera.js" */
/** @typedef {[left: number, top: number, right: number, bottom: number]} Box */
/** @typedef {{ index: number, at: Pair, width: number }} Phrase Its place is in pixels, with all in sight. */

export const ABOVE = 11; // pixels, from a dot to the middle of its phrase
export const HALF_HEIGHT = 7; // of any text
const [AIR_X, AIR_Y] = [6, 10]; // kept free around the middle of a phrase's ends
const STEP = 1.15; // of zoom, from one level to the next
const COLUMN = 1e5; // between the numbers of two cells that lie side by side
// A box is likeliest to meet one of its own cell.
const AROUND = [0, COLUMN, -COLUMN].flatMap((across) => [across, across + 1, across - 1]);

/** @type {(one: Box, other: Box) => boolean} */
export const meet = (one, other) => one[0] < other[2] && other[0] < one[2] && one[1] < other[3] && other[1] < one[3];

export class Levels {
  #whole;
  #waiting;
  /** @type {Phrase[]} */
  #written = [];
  /** @type {number[]} How many are written at each level so far. */
  #counts = [];
  #cellWidth;

  /**
   * @param {Phrase[]} phrases Those that may be written, the most wanted first.
   * @param {View} whole
   */
  constructor(phrases, whole) {
    this.order = phrases.map(({ index }) => index);
    this.#whole = whole;
    this.#waiting = phrases;
    this.#cellWidth = phrases.reduce((most, { width }) => Math.max(most, width), 1) + 2 * AIR_X;
  }

  /** @param {number} zoom */
  at(zoom) {
    const level = Math.floor(Math.log(zoom) / Math.log(STEP) + 1e-9);
    while (this.#counts.length <= level) this.#addLevel(STEP ** this.#counts.length);
    return this.#written.slice(0, this.#counts[level]);
  }

  /** @param {number} zoom */
  #addLevel(zoom) {
    /** @type {Map<number, Box[]>} Each box under the cell of its middle, which is as large as any box. */
    const grid = new Map();
    /** @type {(phrase: Phrase, mustFit: boolean) => boolean} */
    const take = ({ at, width }, mustFit) => {
      const [x, y, half] = [at[0] * zoom, at[1] * zoom - ABOVE, width / 2];
      if (mustFit && (x < half || x + half > this.#whole.width * zoom || y < HALF_HEIGHT)) return false;
      /** @type {Box} */
      const box = [x - half - AIR_X, y - AIR_Y, x + half + AIR_X, y + AIR_Y];
      const cell = Math.floor(x / this.#cellWidth) * COLUMN + Math.floor(y / (2 * AIR_Y));
      if (mustFit && AROUND.some((step) => grid.get(cell + step)?.some((other) => meet(box, other)))) return false;
      grid.set(cell, [...(grid.get(cell) ?? []), box]);
      return true;
    };
    for (const phrase of this.#written) take(phrase, false);
    const left = [];
    for (const phrase of this.#waiting) {
      if (take(phrase, true)) this.#written.push(phrase);
      else left.push(phrase);
    }
    this.#waiting = left;
    this.#counts.push(this.#written.length);
  }
}
