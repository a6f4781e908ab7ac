// A phone keeps the examples folded, and folds them again once one is chosen.
import { find, targetOf } from "#modules/core/elements.js";

/** @param {HTMLElement} root */
export function foldExamples(root) {
  const button = find(root, "#ed-examples");
  const chips = find(root, "#ed-chips");
  /** @param {boolean} open */
  const unfold = (open) => {
    chips.classList.toggle("unfolded", open);
    button.ariaExpanded = `${open}`;
  };
  button.onclick = () => unfold(!chips.classList.contains("unfolded"));
  chips.addEventListener("click", (event) => {
    if (targetOf(event).matches(".chip")) unfold(false);
  });
}
