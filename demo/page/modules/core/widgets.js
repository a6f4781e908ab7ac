// The widgets on show. A widget is an element that a script draws. Python leaves a place for it, with its kind in
// `data-widget` and its name in `data-name`, and sends one payload under that name.
import { findAll } from "#modules/core/elements.js";
import { onThemeChange } from "#modules/core/theme.js";

/** @import { Send } from "#modules/core/controls.js" */

/**
 * @typedef {object} Widget
 * @property {(payload: any) => unknown} draw Called for each answer, and again when the theme changes. It may be async.
 * @property {() => void} [remove]
 * @property {(format: string) => unknown} [save] Downloads its picture, as "svg" or "png".
 * @property {(name: string) => void} [tool] Does what a button with this `data-tool` says.
 * @property {() => string} [mode] The tool that is on.
 */
/** @typedef {(position: Record<string, number>) => void} Keep Puts settings in the address, with no request. */
/** @typedef {(element: HTMLElement, send: Send, keep: Keep) => Widget} MakeWidget */
/** @typedef {Record<string, MakeWidget>} WidgetKinds */

export class Widgets {
  #root;
  #make;
  /** @type {Map<string, { element: HTMLElement, widget: Widget, payload?: unknown }>} By name. */
  #mounted = new Map();

  /**
   * @param {HTMLElement} root
   * @param {(element: HTMLElement) => Widget} make
   */
  constructor(root, make) {
    this.#root = root;
    this.#make = make;
    onThemeChange(() => this.draw());
  }

  /** @param {string | undefined} name */
  get(name = "") {
    return this.#mounted.get(name)?.widget;
  }

  /**
   * Have `changeHtml` run, and then give each place its widget: the one that had its name before, or a new one.
   * @param {() => void} changeHtml
   * @param {Record<string, unknown>} payloads
   */
  mount(changeHtml, payloads) {
    const elements = [...this.#mounted.values()].map(({ element }) => element);
    const scrolled = new Map(elements.map((element) => [element, element.parentElement?.scrollLeft]));
    changeHtml();
    const places = new Map(findAll(this.#root, "[data-widget]").map((place) => [place.dataset.name ?? "", place]));

    for (const [name, { element, widget }] of this.#mounted) {
      const place = places.get(name);
      if (!place || place.dataset.widget !== element.dataset.widget) {
        widget.remove?.();
        this.#mounted.delete(name);
      } else if (place !== element) {
        element.ariaLabel = place.ariaLabel;
        place.replaceWith(element);
        if (element.parentElement) element.parentElement.scrollLeft = scrolled.get(element) ?? 0;
      }
    }
    for (const [name, place] of places) {
      const mounted = this.#mounted.get(name) ?? { element: place, widget: this.#make(place) };
      this.#mounted.set(name, { ...mounted, payload: payloads[name] });
    }
    this.markTools();
  }

  /** One picture that fails does not keep the others, or the page, from being drawn. */
  async draw() {
    const drawings = [...this.#mounted.values()].map(async ({ widget, payload }) => widget.draw(payload));
    await Promise.all(drawings.map((drawing) => drawing.catch(reportError)));
  }

  /** Show which of each map's tools is on. */
  markTools() {
    for (const button of findAll(this.#root, "[data-tool=lasso]")) {
      button.ariaPressed = `${this.get(button.dataset.of)?.mode?.() === button.dataset.tool}`;
    }
  }
}
