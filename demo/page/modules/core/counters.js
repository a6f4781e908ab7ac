// Buttons that count a setting up or down, which `counter` of markup.py makes. Each press goes on from the press before
// it and not from the last answer, so nine quick presses are nine steps.
import { closestTo } from "#modules/core/elements.js";

/**
 * Writes a button's `data-send` just before the click is read.
 * @param {HTMLElement} root
 */
export function countPresses(root) {
  /** @param {MouseEvent} event */
  const count = (event) => {
    const button = closestTo(event, "[data-counts] > [data-by]");
    const counter = button?.parentElement;
    if (!button || !counter) return;
    const { counts: key = "", most, from = "{}" } = counter.dataset;
    const set = JSON.parse(from);
    set[key] = Math.min(Math.max(set[key] + Number(button.dataset.by), 0), Number(most));
    counter.dataset.from = JSON.stringify(set);
    button.dataset.send = JSON.stringify({ set });
  };
  root.addEventListener("click", count, true);
}
