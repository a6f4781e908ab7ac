// Text that is typed and not entered. It survives a reload, and in a view's form also a look at another view.
import { edits } from "#modules/core/edits.js";
import { findAll } from "#modules/core/elements.js";

const OF_FORM = "given ";

/**
 * A form's box names its action, and any other its setting.
 * @param {HTMLElement} box
 */
function nameOf({ dataset }) {
  return dataset.given ? OF_FORM + dataset.given : (dataset.key ?? "");
}

export class Drafts {
  #root;
  #texts;

  /**
   * @param {HTMLElement} root
   * @param {Record<string, string>} saved What `all` gave before a reload.
   */
  constructor(root, saved = {}) {
    this.#root = root;
    this.#texts = saved;
    root.addEventListener("input", () => {
      const box = document.activeElement;
      if (box instanceof HTMLTextAreaElement && box.dataset.given) this.#texts[nameOf(box)] = box.value;
    });
  }

  all() {
    return { ...this.#texts, ...edits(this.#root) };
  }

  /** Put the drafts back in their boxes, after a drawing. A setting's draft is put back once, and is then an edit. */
  restore() {
    const boxes = /** @type {HTMLInputElement[]} */ (findAll(this.#root, "textarea, input[type=text]"));
    for (const box of boxes) {
      const text = this.#texts[nameOf(box)];
      if (text === undefined || box.value === text) continue;
      box.value = text;
      box.dispatchEvent(new Event("input", { bubbles: true }));
    }
    this.#texts = Object.fromEntries(Object.entries(this.#texts).filter(([name]) => name.startsWith(OF_FORM)));
  }
}
