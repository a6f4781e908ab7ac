// The spot between the dots that the decoder is asked about. It follows the pointer at once, and the answers follow it.
import { html } from "#modules/core/elements.js";
import { clamp } from "#modules/widgets/map/camera.js";

/** @import { Pair, View } from "#modules/widgets/map/camera.js" */
/** @import { Wanted } from "#modules/widgets/map/labels.js" */
/** @import { Figure, Mark } from "#modules/widgets/map/picture.js" */

const NAME = "blend"; // of its marks, and the kind of its label
const KEY_STEP = 12; // pixels
/** @type {Record<string, Pair>} */
export const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Spot {
  /** The ring, which a finger or the arrow keys can move. */
  handle = html("button", {
    class: "map-spot",
    type: "button",
    hidden: "",
    "aria-label": "The blended spot. Drag it, or move it with the arrow keys.",
  });
  /** The page follows it as it does a live slider: one request at a time, and one step of history for a drag. */
  control = html("input", { type: "hidden", "data-live": true });
  /** @type {Pair | undefined} */
  at;
  dragging = false;
  #view;
  #moved;

  /**
   * @param {() => View} view
   * @param {(event: MouseEvent) => Pair} pixelOf
   * @param {() => void} moved
   */
  constructor(view, pixelOf, moved) {
    this.#view = view;
    this.#moved = moved;
    const { handle } = this;
    handle.addEventListener("pointerdown", (event) => handle.setPointerCapture(event.pointerId));
    handle.addEventListener("pointermove", (event) => {
      if (handle.hasPointerCapture(event.pointerId)) this.drag(pixelOf(event));
    });
    handle.addEventListener("lostpointercapture", () => this.drop());
    handle.addEventListener("keydown", (event) => {
      if (!(event.key in ARROW_KEYS) || !this.at) return;
      event.preventDefault();
      const [right, down] = ARROW_KEYS[event.key];
      this.drag([view().x(this.at[0]) + KEY_STEP * right, view().y(this.at[1]) + KEY_STEP * down]);
    });
    for (const name of ["keyup", "blur"]) handle.addEventListener(name, () => this.drop());
  }

  get isOffered() {
    return Boolean(this.control.dataset.key);
  }

  /** @param {Figure} figure */
  hear({ speaks, spot }) {
    if (speaks) this.control.dataset.key = speaks;
    else delete this.control.dataset.key;
    if (!this.dragging) this.at = spot ?? undefined;
  }

  /** @param {Pair} pixel */
  put(pixel) {
    this.#set(pixel);
    this.#announce("change");
  }

  /** @param {Pair} pixel */
  drag(pixel) {
    this.dragging = true;
    this.#set(pixel);
    this.#announce("input");
  }

  drop() {
    if (!this.dragging) return;
    this.dragging = false;
    this.#moved();
    this.#announce("change");
  }

  /**
   * The last answer's marks and labels, with those of the spot where it now is.
   * @param {Figure} figure
   * @param {Mark[]} marks
   * @returns {{ marks: Mark[], wanted: Wanted[] }}
   */
  carry({ labels }, marks) {
    const { at } = this;
    if (!at) return { marks, wanted: labels };
    return {
      marks: marks.map((mark) => (mark.name === NAME ? { ...mark, points: mark.points.with(0, at) } : mark)),
      wanted: labels.map((label) => (label.kind === NAME ? { ...label, x: at[0], y: at[1] } : label)),
    };
  }

  /** @param {View} view */
  place(view) {
    const { at, handle } = this;
    handle.hidden = !at || !view.holds(...at, 1);
    handle.classList.toggle("dragged", this.dragging);
    if (at) Object.assign(handle.style, { left: `${view.x(at[0])}px`, top: `${view.y(at[1])}px` });
  }

  /** @param {Pair} pixel */
  #set([x, y]) {
    const view = this.#view();
    this.at = view.placeAt([clamp(x, 0, view.width), clamp(y, 0, view.height)]);
    this.control.value = this.at.map((value) => Number(value.toPrecision(6))).join(",");
    this.#moved();
  }

  /** @param {string} name */
  #announce(name) {
    this.control.dispatchEvent(new Event(name, { bubbles: true }));
  }
}
