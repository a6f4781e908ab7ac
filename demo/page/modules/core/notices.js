// What the page says about a request: its faults, or that it is slow. Each notice replaces those before it.
import { find, html } from "#modules/core/elements.js";

/**
 * @param {string} message
 * @param {string} css
 * @param {string} label Of its button.
 * @param {(notice: HTMLElement) => void} press
 */
function notice(message, css, label, press) {
  const button = html("button", { class: "action" }, label);
  const paragraph = html("p", { class: `notice ${css}` }, message, button);
  button.onclick = () => press(paragraph);
  return paragraph;
}

/**
 * @param {string} message
 * @param {string} css
 */
function closable(message, css) {
  return notice(message, css, "Close", (paragraph) => paragraph.remove());
}

export class Notices {
  #place;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#place = find(root, "#ed-faults");
  }

  clear() {
    this.#place.replaceChildren();
  }

  /** @param {string} message */
  show(message) {
    this.#place.replaceChildren(closable(message, ""));
  }

  /** @param {string[]} messages */
  showErrors(messages) {
    this.#place.replaceChildren(...messages.map((message) => closable(message, "error")));
  }

  /**
   * @param {string} message
   * @param {() => void} retry
   * @param {"" | "error"} css
   */
  offerRetry(message, retry, css = "") {
    this.#place.replaceChildren(notice(message, css, "Try again", retry));
  }
}
