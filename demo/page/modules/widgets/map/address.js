// The camera in the page's address, so that a link or an embed opens where the visitor was looking.
// Nothing here needs a browser.

/** @import { Keep } from "#modules/core/widgets.js" */
/** @import { Camera } from "#modules/widgets/map/camera.js" */

const UNSET = { zoom_x: -1, zoom_y: -1, zoom: -1 };

/** @type {(value: number, places: number) => number} */
const rounded = (value, places) => Number(value.toFixed(places));

/** @param {Camera | null | undefined} camera */
function asSettings(camera) {
  if (!camera || rounded(camera.zoom, 2) === 1) return UNSET;
  return { zoom_x: rounded(camera.u, 4), zoom_y: rounded(camera.v, 4), zoom: rounded(camera.zoom, 2) };
}

/** @param {Camera | null | undefined} camera */
const written = (camera) => JSON.stringify(asSettings(camera));

export class CameraAddress {
  #keep;
  /** @type {Set<string>} All that the settings may hold: the page passes over what it is told while it is busy. */
  #possible = new Set([written(null)]);
  /** Whether the camera is the visitor's own choice, and not that of a preset. */
  steered = false;

  /** @param {Keep} keep */
  constructor(keep) {
    this.#keep = keep;
  }

  /**
   * Note an answer's camera, and say whether it is news: not one that this map has put in the address itself.
   * @param {Camera | null | undefined} camera
   */
  hear(camera) {
    const isNews = !this.#possible.has(written(camera));
    this.#possible = new Set([written(camera)]);
    return isNews;
  }

  /** @param {Camera} camera */
  tell(camera) {
    const isKnown = this.#possible.size === 1 && this.#possible.has(written(camera));
    if (!this.steered || isKnown) return;
    this.#possible.add(written(camera));
    this.#keep(asSettings(camera));
  }
}
