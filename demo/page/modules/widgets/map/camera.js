// Which part of a map is in sight, and where a point then lies on the screen. Nothing here needs a browser.

/** @typedef {[left: number, right: number, bottom: number, top: number]} Frame In the map's own units. */
/** @typedef {[x: number, y: number]} Pair */
/**
 * @typedef {object} Camera
 * @property {number} u The middle of what is in sight, as a share of the frame from its left.
 * @property {number} v The same from its top.
 * @property {number} zoom
 */

/** @type {Camera} */
export const WHOLE = { u: 0.5, v: 0.5, zoom: 1 };
const MOST_ZOOM = 200; // as in map_view.py
const MOST_FITTED_ZOOM = 30;

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/**
 * The nearest camera that stays on the map. Further in, it may look a little past the edge.
 * @param {Camera} camera
 * @returns {Camera}
 */
export function limited({ u, v, zoom }) {
  const allowed = clamp(zoom, 1, MOST_ZOOM);
  const edge = Math.max(0, 0.5 / allowed - 0.1 * (allowed - 1));
  return { u: clamp(u, edge, 1 - edge), v: clamp(v, edge, 1 - edge), zoom: allowed };
}

/**
 * @param {Camera} from
 * @param {Camera} to
 * @param {number} share Of the way.
 * @returns {Camera}
 */
export function between(from, to, share) {
  /** @type {(a: number, b: number) => number} */
  const mix = (a, b) => a + (b - a) * share;
  return { u: mix(from.u, to.u), v: mix(from.v, to.v), zoom: 1 / mix(1 / from.zoom, 1 / to.zoom) };
}

/** A frame, seen through a camera, on a canvas of some size. */
export class View {
  /**
   * @param {Frame} frame
   * @param {Camera} camera
   * @param {number} width
   * @param {number} height
   */
  constructor(frame, camera, width, height) {
    this.frame = frame;
    this.camera = camera;
    this.zoom = camera.zoom;
    this.width = width;
    this.height = height;
  }

  /** @param {number} x */
  x(x) {
    const { frame } = this;
    return (((x - frame[0]) / (frame[1] - frame[0]) - this.camera.u) * this.zoom + 0.5) * this.width;
  }

  /** @param {number} y */
  y(y) {
    const { frame } = this;
    return (((frame[3] - y) / (frame[3] - frame[2]) - this.camera.v) * this.zoom + 0.5) * this.height;
  }

  /**
   * The place on the map that lies under a pixel.
   * @param {Pair} pixel
   * @returns {Pair}
   */
  placeAt([across, down]) {
    const [left, right, bottom, top] = this.frame;
    const u = this.camera.u + (across / this.width - 0.5) / this.zoom;
    const v = this.camera.v + (down / this.height - 0.5) / this.zoom;
    return [left + u * (right - left), top - v * (top - bottom)];
  }

  /**
   * Whether a place is in sight, or within `margin` pixels of that.
   * @param {number} x
   * @param {number} y
   */
  holds(x, y, margin = 0) {
    const isAcross = Math.abs(this.x(x) - this.width / 2) <= this.width / 2 + margin;
    return isAcross && Math.abs(this.y(y) - this.height / 2) <= this.height / 2 + margin;
  }

  /**
   * That of each dot, in pixels.
   * @param {number} count How many dots the whole map has.
   */
  radius(count) {
    const room = Math.sqrt((this.width * this.height) / count);
    return Math.round(10 * clamp(0.19 * room * this.zoom ** 0.4, 1.2, 5.5)) / 10;
  }

  zoomedOut() {
    return new View(this.frame, WHOLE, this.width, this.height);
  }

  /**
   * The camera after a zoom that leaves one pixel where it is.
   * @param {number} factor
   * @param {Pair} pixel
   * @returns {Camera}
   */
  zoomedAt(factor, [across, down]) {
    const { u, v } = this.camera;
    const zoom = clamp(this.zoom * factor, 1, MOST_ZOOM);
    const shift = 1 / this.zoom - 1 / zoom;
    return { u: u + (across / this.width - 0.5) * shift, v: v + (down / this.height - 0.5) * shift, zoom };
  }

  /**
   * The camera after the map is dragged by so many pixels.
   * @param {Pair} by
   * @returns {Camera}
   */
  panned([across, down]) {
    const { u, v, zoom } = this.camera;
    return { u: u - across / this.width / zoom, v: v - down / this.height / zoom, zoom };
  }
}

/**
 * @param {Frame} frame
 * @param {Pair} place
 * @param {number} zoom
 * @returns {Camera}
 */
export function centredOn([left, right, bottom, top], [x, y], zoom) {
  return { u: (x - left) / (right - left), v: (top - y) / (top - bottom), zoom };
}

/**
 * The camera that shows a part of the frame.
 * @param {Frame} frame
 * @param {Frame} part
 */
export function fitting(frame, [left, right, bottom, top]) {
  const share = Math.max((right - left) / (frame[1] - frame[0]), (top - bottom) / (frame[3] - frame[2]));
  return centredOn(frame, [(left + right) / 2, (bottom + top) / 2], clamp(1 / share, 1, MOST_FITTED_ZOOM));
}
