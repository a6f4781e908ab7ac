// The picture of the whole run. overview.js and overview_narrow.js draw it, or with every step's numbers
// static/network_wide.js and network_tall.js, and this marks a position in it.
// Their marks say where they belong: `data-at` opens a position, `data-of` is a rival at one, and `data-from` appears
// when the flow reaches one.
import { findAll, html } from "#modules/core/elements.js";
import { gently } from "#modules/core/scrolling.js";
import { overview } from "#modules/widgets/network/overview.js";
import { narrowOverview } from "#modules/widgets/network/overview_narrow.js";
import { networkTall } from "#static/network_tall.js";
import { networkWide } from "#static/network_wide.js";

/** @import { Run, Step } from "#modules/widgets/network/run.js" */
/**
 * @typedef {object} Flow
 * @property {SVGSVGElement} node
 * @property {number[]} edges Where each position starts along the flow, in pixels.
 * @property {{ move: (position: number) => void }[]} veils They hide what has not happened yet.
 * @property {boolean} [tall] Whether it runs downwards.
 * @property {boolean} [brief] Whether it is an overview.
 * @property {(x: number, y: number) => number} [positionAt] If it does not run in one line.
 * @property {boolean} [crowded] Whether it lacks the room for every step's details.
 * @property {(step: Step | null) => void} [detail] Shows those of one step.
 */

const NARROW = 760; // pixels. Below it the flow runs downwards

/**
 * The position of a step's or a rival's mark. NaN for anything else.
 * @param {Element | null} mark
 */
export function positionOf(mark) {
  return Number(mark?.getAttribute("data-at") ?? mark?.getAttribute("data-of") ?? Number.NaN);
}

/**
 * A wide run with too many words for an overview is drawn crowded, which also shows one step's numbers at a time.
 * @param {Run} run
 * @param {number} width
 * @param {boolean} spread
 */
function flowOf(run, width, spread) {
  if (width < NARROW) return run.detailed ? networkTall(run, width) : narrowOverview(run, width);
  const brief = run.detailed ? undefined : overview(run, width);
  return brief ?? networkWide(run, width, spread);
}

export class Stage {
  element = html("div", { class: "flow" });
  /** @type {Flow | undefined} */
  flow;
  #width = 0;
  /** The one step at which the Tab key stops, before going on to its rivals. */
  #tabStop = 0;
  #observer;

  /** @param {() => void} resized */
  constructor(resized) {
    this.#observer = new ResizeObserver(() => {
      if (this.element.clientWidth !== this.#width) requestAnimationFrame(resized);
    });
    this.#observer.observe(this.element);
  }

  remove() {
    this.#observer.disconnect();
  }

  /** The position whose mark has the focus, or NaN. */
  get focused() {
    return positionOf(this.element.contains(document.activeElement) ? document.activeElement : null);
  }

  /**
   * Draw the run afresh, unless the stage is out of sight.
   * @param {Run} run
   * @param {boolean} spread Whether a crowded picture may be wider than the stage.
   */
  layOut(run, spread) {
    this.#width = this.element.clientWidth;
    if (!this.#width) return undefined;
    this.flow = flowOf(run, this.#width, spread);
    this.flow.node.setAttribute("role", "group");
    this.flow.node.setAttribute("aria-label", `${run.title}. The arrow keys move between steps.`);
    this.element.replaceChildren(this.flow.node);
    return this.flow;
  }

  /**
   * Light up a step's band, and show its details.
   * @param {Step | null} step
   * @param {boolean} isAside Whether it is only pointed at, and not the present step.
   */
  highlight(step, isAside) {
    this.flow?.detail?.(step);
    this.flow?.node.classList.toggle("pointing", step !== null && isAside);
    for (const band of findAll(this.element, "[data-band]")) {
      band.classList.toggle("lit", band.dataset.band === `${step?.side} ${step?.word}`);
    }
  }

  /**
   * @param {number | null} at The present position, or null for the whole run.
   * @param {number} reached The last position that is shown.
   * @param {boolean} open Whether the present one is open.
   */
  showPosition(at, reached, open) {
    for (const veil of this.flow?.veils ?? []) veil.move(at ?? Infinity);
    for (const group of findAll(this.element, "[data-from]")) {
      const from = Number(group.dataset.from);
      group.classList.toggle("ahead", from > reached);
      group.classList.toggle("now", from === at);
    }
    this.#tabStop = at ?? Math.min(this.#tabStop, reached);
    for (const mark of findAll(this.element, "[data-at], [data-of]")) {
      const position = positionOf(mark);
      mark.setAttribute("tabindex", position === this.#tabStop ? "0" : "-1");
      if (mark.dataset.at) mark.setAttribute("aria-expanded", `${open && position === at}`);
    }
  }

  /** @param {number | null} position */
  opener(position) {
    return /** @type {SVGGElement | null} */ (this.element.querySelector(`[data-at="${position}"]`));
  }

  /** @param {MouseEvent} event */
  positionUnder({ clientX, clientY }) {
    if (!this.flow) return 0;
    const { left, top } = this.flow.node.getBoundingClientRect();
    if (this.flow.positionAt) return this.flow.positionAt(clientX - left, clientY - top);
    const along = this.flow.tall ? clientY - top : clientX - left;
    return this.flow.edges.findLastIndex((edge) => edge <= along);
  }

  /**
   * Scroll to a position: a wide picture sideways, and for a tall one the page.
   * @param {number} position
   * @param {() => [number, number]} freeRange The top and bottom of the part of the window that nothing covers.
   */
  reveal(position, freeRange) {
    const opener = this.opener(position);
    if (!this.flow || !opener) return;
    const behavior = gently();
    if (!this.flow.tall) {
      this.element.scrollTo({ left: this.flow.edges[position] - this.element.clientWidth / 2, behavior });
      return;
    }
    const { top, bottom, height } = opener.getBoundingClientRect();
    const [freeTop, freeBottom] = freeRange();
    if (top >= freeTop && bottom <= freeBottom) return;
    const alignsTop = top < freeTop || height > freeBottom - freeTop;
    scrollBy({ top: alignsTop ? top - freeTop : bottom - freeBottom, behavior });
  }
}
