// The browser moves a slider as soon as a finger lands on it, even if that finger goes on to scroll the page.
import { targetOf } from "#modules/core/elements.js";

/** @typedef {{ slider: HTMLInputElement, value: string, x: number, y: number, way?: "across" | "down" }} Touch */

const DECIDING_DISTANCE = 8; // pixels
const FIRST = { capture: true, passive: true };

/**
 * Hold back a slider's events until its finger has moved across it. If the finger moves down, undo them.
 * @param {HTMLElement} root
 */
export function letSlidersScroll(root) {
  /** @type {Touch | undefined} */
  let touch;

  /** @param {TouchEvent} event */
  const start = (event) => {
    const slider = /** @type {HTMLInputElement} */ (targetOf(event));
    const { clientX: x, clientY: y } = event.touches[0];
    touch = slider.matches("[type=range][data-key]") ? { slider, value: slider.value, x, y } : undefined;
  };
  /** @param {TouchEvent} event */
  const move = (event) => {
    if (!touch) return;
    const across = Math.abs(event.touches[0].clientX - touch.x);
    const down = Math.abs(event.touches[0].clientY - touch.y);
    if (Math.max(across, down) > DECIDING_DISTANCE) touch.way ??= across > down ? "across" : "down";
    if (touch.way === "down") touch.slider.value = touch.value;
  };
  /** @param {Event} event */
  const holdBack = (event) => {
    if (touch?.slider !== event.target || touch.way === "across") return;
    if (touch.way === "down") touch.slider.value = touch.value;
    if (touch.way === "down" || event.type === "input") event.stopPropagation();
  };
  // Not at once, since the slider's "change" comes after the end of the touch.
  const end = () => {
    setTimeout(() => {
      touch = undefined;
    });
  };

  root.addEventListener("touchstart", start, FIRST);
  root.addEventListener("touchmove", move, FIRST);
  for (const name of ["input", "change"]) root.addEventListener(name, holdBack, FIRST);
  for (const name of ["touchend", "touchcancel"]) root.addEventListener(name, end, FIRST);
}
