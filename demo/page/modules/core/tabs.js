// The row of tabs. Each opens the view that it showed last.
import { findAll } from "#modules/core/elements.js";

/** @import { Send } from "#modules/core/controls.js" */

/** @param {HTMLElement} tab */
function viewsOf(tab) {
  return tab.dataset.views?.split(" ") ?? [];
}

export class Tabs {
  #tabs;
  /** @type {Map<HTMLElement, string>} */
  #lastView = new Map();

  /**
   * @param {HTMLElement} root
   * @param {Send} send
   */
  constructor(root, send) {
    this.#tabs = findAll(root, "#ed-tabs > *");
    for (const [place, tab] of this.#tabs.entries()) {
      tab.onclick = () => send({ set: { tab: this.#lastView.get(tab) ?? viewsOf(tab)[0] } });
      tab.onkeydown = ({ key }) => {
        const to = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: -1 }[key];
        if (to !== undefined) this.#tabs.at(to % this.#tabs.length)?.focus();
      };
    }
  }

  /** @param {string} view */
  select(view) {
    for (const tab of this.#tabs) {
      const chosen = viewsOf(tab).includes(view);
      tab.ariaSelected = `${chosen}`;
      tab.tabIndex = chosen ? 0 : -1;
      if (chosen) this.#lastView.set(tab, view);
    }
  }
}
