// The keyboard's place: kept through a drawing, and moved by the arrow keys in a picture made of buttons.
import { findAll, targetOf } from "#modules/core/elements.js";

/** @type {Record<string, [right: number, down: number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const focused = () => /** @type {HTMLElement} */ (document.activeElement ?? document.body);

/**
 * What makes a control the same one in the next drawing.
 * @param {HTMLElement} control
 */
function nameOf({ dataset }) {
  return dataset.focus || dataset.key || dataset.send;
}

/**
 * Call this before drawing, and what it returns afterwards.
 * @param {HTMLElement} root
 */
export function noteFocus(root) {
  /** @type {HTMLElement[]} The focused element, and those around it. */
  const around = [];
  for (let at = /** @type {HTMLElement | null} */ (focused()); at && root.contains(at); at = at.parentElement) {
    around.push(at);
  }
  const name = around[0] && nameOf(around[0]);

  return () => {
    if (name && nameOf(focused()) !== name) {
      const successor = findAll(root, "button, input, textarea").find((control) => nameOf(control) === name);
      successor?.focus({ preventScroll: true });
    }
    if (focused() !== document.body) return;
    // What had the focus is gone, so the Tab key goes on from where it was.
    const nearest = around.find((element) => element.isConnected && element.id);
    if (!nearest) return;
    if (nearest.tabIndex < 0) nearest.setAttribute("tabindex", "-1");
    nearest.focus({ preventScroll: true });
  };
}

/**
 * The nearest sibling that lies that way. Up and down stay in their column.
 * @param {HTMLElement} from
 * @param {[right: number, down: number]} way
 */
function neighbour(from, [right, down]) {
  /** @param {HTMLElement} to */
  const distance = (to) => {
    const x = to.offsetLeft - from.offsetLeft;
    const y = to.offsetTop - from.offsetTop;
    const along = x * right + y * down;
    const leavesColumn = down !== 0 && Math.abs(x) > 1;
    return along < 1 || leavesColumn ? Infinity : 1000 * along + Math.abs(y);
  };
  const siblings = /** @type {HTMLElement[]} */ ([...(from.parentElement?.children ?? [])]);
  const thatWay = siblings.filter((to) => distance(to) < Infinity);
  return thatWay.sort((a, b) => distance(a) - distance(b)).at(0);
}

/** @param {HTMLElement} root */
export function followArrowKeys(root) {
  root.addEventListener("keydown", (event) => {
    const spot = targetOf(event);
    if (!(event.key in ARROWS) || !spot.matches(".spots > *")) return;
    event.preventDefault();
    neighbour(spot, ARROWS[event.key])?.focus();
  });
}
