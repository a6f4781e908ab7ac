// A panel shows Python's HTML with its widgets, and reports what the visitor does there. The page, a lesson file and a
// map's file each have one, and differ in who answers.
import { listenToButtons, listenToMenus, listenToSettings, listenToTools } from "#modules/core/controls.js";
import { countPresses } from "#modules/core/counters.js";
import { find, findAll } from "#modules/core/elements.js";
import { followArrowKeys, noteFocus } from "#modules/core/focus.js";
import { fill } from "#modules/core/morph.js";
import { reveal } from "#modules/core/scrolling.js";
import { offerTips, refreshTip } from "#modules/core/tooltip.js";
import { letSlidersScroll } from "#modules/core/touch_sliders.js";
import { Widgets } from "#modules/core/widgets.js";

/** @import { Send } from "#modules/core/controls.js" */
/** @import { Keep, WidgetKinds } from "#modules/core/widgets.js" */

/**
 * @typedef {object} Owner
 * @property {WidgetKinds} kinds The widgets that it can show.
 * @property {Send} send
 * @property {Keep} [keep] A file has no address to keep anything in.
 * @property {() => Promise<void>} [settled] Resolves when no answer is on its way.
 */
/**
 * @typedef {object} Drawing
 * @property {Record<string, string>} parts The HTML for the panel's elements, or for itself, by their ids.
 * @property {Record<string, unknown>} widgets Each widget's payload, by its name.
 * @property {boolean} [reveal] Whether to scroll to what has just been opened. By default it does.
 */

export class Panel {
  #root;
  #widgets;
  /** @type {string | undefined} The `data-reveal` of the last drawing. */
  #revealed;

  /**
   * @param {HTMLElement} root
   * @param {Owner} owner
   */
  constructor(root, { kinds, send, keep = () => {}, settled = async () => {} }) {
    this.#root = root;
    this.#widgets = new Widgets(root, (element) => {
      const make = kinds[`${element.dataset.widget}`];
      return make(element, send, keep);
    });
    listenToMenus(root);
    countPresses(root);
    listenToButtons(root, send);
    listenToTools(root, this.#widgets, settled);
    listenToSettings(root, send);
    letSlidersScroll(root);
    followArrowKeys(root);
    offerTips(root);
  }

  /**
   * The HTML is in place at once. Resolves when the widgets have been drawn too.
   * @param {Drawing} drawing
   */
  async draw({ parts, widgets, reveal: mayScroll = true }) {
    const restoreFocus = noteFocus(this.#root);
    this.#widgets.mount(() => this.fill(parts), widgets);
    restoreFocus();
    await this.#widgets.draw();

    // What a click has just opened should be seen, once.
    const opened = findAll(this.#root, "[data-reveal]").at(0);
    if (mayScroll && opened && opened.dataset.reveal !== this.#revealed) reveal(opened);
    this.#revealed = opened?.dataset.reveal;
  }

  /** @param {Record<string, string>} parts HTML that has no place for a widget, unless `draw` is putting it in. */
  fill(parts) {
    for (const [id, content] of Object.entries(parts)) {
      fill(id === this.#root.id ? this.#root : find(this.#root, `#${id}`), content);
    }
    refreshTip(); // a tap may both open a tooltip and choose its row
  }
}
