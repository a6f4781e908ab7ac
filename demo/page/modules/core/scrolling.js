// Bringing things into sight.
import { prefersStillness } from "#modules/core/theme.js";

const MARGIN = 8; // pixels

/** The height that the guide takes from the foot of the window. In a low window it stands at the side instead. */
export function covered() {
  const guide = /** @type {HTMLElement | null} */ (document.querySelector(".guide"));
  return guide?.offsetLeft === 0 ? guide.offsetHeight : 0;
}

/** @returns {ScrollBehavior} Smooth, unless the visitor prefers reduced motion. */
export function gently() {
  return prefersStillness() ? "instant" : "smooth";
}

/**
 * As scrollIntoView to the nearest edge, which in a frame would also scroll the page around it.
 * @param {Element} element
 * @param {ScrollBehavior} behavior
 */
export function reveal(element, behavior = "instant") {
  const { top, bottom } = element.getBoundingClientRect();
  const overhang = bottom - (innerHeight - covered() - MARGIN);
  if (top < 0) scrollBy({ top: top - MARGIN, behavior });
  else if (overhang > 0) scrollBy({ top: Math.min(top - MARGIN, overhang), behavior });
}

/**
 * Scroll a row, such as the views' pills on a phone, until this item is in its middle.
 * @param {HTMLElement} item
 */
export function centreSideways(item) {
  const row = item.parentElement;
  if (row) row.scrollLeft = item.offsetLeft + (item.offsetWidth - row.clientWidth) / 2;
}
