// The small elements that lie on a map: a point's tip, the button that points to a lost star, and a hint.
import { html } from "#modules/core/elements.js";
import { clamp } from "#modules/widgets/map/camera.js";

/** @import { Pair, View } from "#modules/widgets/map/camera.js" */
/** @import { Hit } from "#modules/widgets/map/picking.js" */
/** @import { Mark } from "#modules/widgets/map/picture.js" */

const LONGEST_LINE = 140; // characters
const ARROWS = "→↘↓↙←↖↑↗";
const HINT_MS = 1500;

export class Tip {
  element = html("div", { class: "map-tip", hidden: "" });

  /**
   * @param {View} view
   * @param {Pair} pixel
   * @param {Hit | string | undefined} what
   */
  show(view, [x, y], what) {
    const { element } = this;
    element.hidden = !what;
    if (!what) return;
    /** @type {(name: "b" | "span" | "i", text?: string) => HTMLElement} */
    const line = (name, text) => html(name, {}, text?.slice(0, LONGEST_LINE));
    if (typeof what === "string") {
      element.replaceChildren(line("b", what));
    } else {
      const { cloud, index } = what;
      const asides = [line("i", cloud.groups[cloud.group[index]]), line("i", cloud.rows?.[index])];
      element.replaceChildren(line("b", cloud.names[index]), line("span", cloud.details[index]), ...asides);
    }
    const fitsBelow = y + element.offsetHeight + 16 < view.height;
    element.style.left = `${clamp(x + 12, 0, view.width - element.offsetWidth)}px`;
    element.style.top = `${fitsBelow ? y + 14 : y - element.offsetHeight - 10}px`;
  }

  hide() {
    this.element.hidden = true;
  }
}

/** When what the visitor has just put on the map is out of sight, a button at the edge points to it. */
export class Cue {
  element = html("button", { class: "map-cue", type: "button", hidden: "" });
  /** @type {Mark | undefined} */
  #lost;

  /** @param {(mark: Mark) => void} goTo */
  constructor(goTo) {
    this.element.addEventListener("click", () => this.#lost && goTo(this.#lost));
  }

  /**
   * @param {View} view
   * @param {Mark[]} marks
   */
  update(view, marks) {
    const { element } = this;
    this.#lost = marks.findLast(({ cue, points }) => cue && !view.holds(...points[0]));
    element.hidden = !this.#lost;
    if (!this.#lost) return;
    const [x, y] = [view.x(this.#lost.points[0][0]), view.y(this.#lost.points[0][1])];
    const angle = Math.atan2(y - view.height / 2, x - view.width / 2);
    element.textContent = `${ARROWS.at(Math.round((4 * angle) / Math.PI))} ${this.#lost.cue}`;
    const [across, down] = [100 * clamp(x / view.width, 0, 1), 100 * clamp(y / view.height, 0, 1)];
    Object.assign(element.style, { left: `${across}%`, top: `${down}%`, translate: `${-across}% ${-down}%` });
  }
}

/** In an embedded map, where the wheel scrolls the page around it. */
export class ZoomHint {
  element = html("div", { class: "map-hint", hidden: "" }, "To zoom, hold Ctrl or ⌘ and scroll, or pinch");
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #hiding;

  show() {
    this.element.hidden = false;
    clearTimeout(this.#hiding);
    this.#hiding = setTimeout(() => {
      this.element.hidden = true;
    }, HINT_MS);
  }
}
