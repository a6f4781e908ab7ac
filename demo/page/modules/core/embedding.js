// An embedded page has no tabs and no history, so it offers the way back from a view that a click has led to.
import { find } from "#modules/core/elements.js";

/** @import { PageHistory } from "#modules/core/history.js" */
/** @import { Answer } from "#modules/core/requests.js" */
/** @import { Settings } from "#modules/core/transport.js" */

/**
 * Show the Back button from the answer that leaves the first view, until one returns to it.
 * @param {HTMLElement} root
 * @param {PageHistory} history It keeps the view that was left, through a reload too.
 * @param {Answer} answer
 * @param {Answer | undefined} previous
 * @param {(linked: Settings) => void} goTo
 */
export function offerWayBack(root, history, answer, previous, goTo) {
  const { tab } = answer.settings;
  if (previous && tab !== previous.settings.tab) history.left ??= { link: previous.link, tab: previous.settings.tab };
  if (tab === history.left?.tab) history.left = undefined;
  const button = find(root, "#ed-return");
  button.hidden = !history.left;
  button.onclick = () => goTo(Object.fromEntries(new URLSearchParams(history.left?.link)));
}
