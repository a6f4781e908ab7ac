// The picture plays once when the page opens with it, unless the visitor prefers stillness or has acted.
import { prefersStillness } from "#modules/core/theme.js";

const ACTS = ["pointerdown", "keydown", "input", "wheel"];

let isArriving = true;
/** @type {((event: Event) => void) | undefined} */
let interrupt;

for (const name of ACTS) {
  /** @param {Event} event */
  const acted = (event) => {
    isArriving = false;
    interrupt?.(event);
    interrupt = undefined;
  };
  addEventListener(name, acted, { capture: true, passive: true, once: true });
}

function hasReturned() {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  return navigation !== undefined && navigation.type !== "navigate";
}

document.addEventListener("encdec:drawn", () => {
  isArriving = false;
});

/**
 * Whether a picture that is being made is the first thing that a visitor sees.
 * @param {(event: Event) => void} onAct If so, this hears the first thing that they do.
 */
export function playsOnArrival(onAct) {
  const plays = isArriving && !prefersStillness() && !hasReturned();
  isArriving = false;
  if (plays) interrupt = onAct;
  return plays;
}
