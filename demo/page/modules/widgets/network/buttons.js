// The buttons of the Network view.
import { html, svg } from "#modules/core/elements.js";

/** @import { Attributes, Child } from "#modules/core/elements.js" */

const ICONS = {
  play: "M5 3l9 5-9 5z",
  pause: "M4 3h3v10H4zM9 3h3v10H9z",
  back: "M4 3h2v10H4zM13 3v10L6.5 8z",
  next: "M10 3h2v10h-2zM3 3v10l6.5-5z",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const frame = { viewBox: "0 0 16 16", width: 16, height: 16, "aria-hidden": "true" };
  return svg("svg", frame, svg("path", { d: ICONS[name] }));
}

/**
 * @param {Attributes} attributes
 * @param {() => void} press
 * @param {Child} [content]
 */
export function button(attributes, press, content) {
  const element = html("button", { type: "button", ...attributes }, content);
  element.addEventListener("click", press);
  return element;
}

/**
 * The buttons that go one step back and one step on.
 * @param {string} backLabel
 * @param {string} nextLabel
 * @param {(by: number) => void} step
 */
export function steppers(backLabel, nextLabel, step) {
  return [
    button({ class: "round", "aria-label": backLabel, title: backLabel }, () => step(-1), icon("back")),
    button({ class: "round", "aria-label": nextLabel, title: nextLabel }, () => step(1), icon("next")),
  ];
}
