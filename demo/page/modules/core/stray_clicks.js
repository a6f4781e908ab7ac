// A picture of a run that is being replaced takes no orders, and the second half of a double click forces nothing.
import { targetOf } from "#modules/core/elements.js";

/** @param {MouseEvent | KeyboardEvent} event */
function pressesPicture(event) {
  const target = targetOf(event);
  if (!target.closest(".body") || target.closest("input, textarea, select, summary")) return false;
  return !(event instanceof KeyboardEvent) || ["Enter", " "].includes(event.key);
}

/** @param {HTMLElement} root */
export function ignoreStrayClicks(root) {
  let forcedLast = false;
  /** @param {MouseEvent | KeyboardEvent} event */
  const guard = (event) => {
    if (!pressesPicture(event)) return;
    const repeated = event.detail > 1 && forcedLast;
    forcedLast = repeated || Boolean(targetOf(event).closest("[data-force], .spots > *"));
    if (repeated || root.classList.contains("outdated")) {
      event.stopPropagation();
      event.preventDefault();
    }
  };
  root.addEventListener("click", guard, true);
  root.addEventListener("keydown", guard, true);
}
