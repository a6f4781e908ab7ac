// Making and finding elements. Text only ever enters as a text node, so a visitor's words stay words.

/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes False and null are left out. */
/** @typedef {Node | string | number | false | null | undefined | readonly unknown[]} Child Lists are flattened. */

/**
 * Give an element attributes and further children. Numbers are rounded to two places, except in `data-` attributes.
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function extend(element, attributes, children = []) {
  for (const [key, value] of Object.entries(attributes)) {
    if (value === undefined || value === null || value === false) continue;
    const rounds = typeof value === "number" && !key.startsWith("data-");
    element.setAttribute(key, `${rounds ? Number(value.toFixed(2)) : value}`);
  }
  const given = children.flat(Infinity).filter((child) => child || child === 0);
  element.append(.../** @type {(Node | string)[]} */ (given));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(name, attributes = {}, ...children) {
  return extend(document.createElement(name), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Name
 * @param {Name} name
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(name, attributes = {}, ...children) {
  return extend(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);
}

/**
 * Text as markup, for a picture that is written as one string.
 * @param {string} text
 */
export function escaped(text) {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/**
 * An element that must be there.
 * @param {Element} root
 * @param {string} selector
 */
export function find(root, selector) {
  const element = root.querySelector(selector);
  if (!element) throw new Error(`The page has no ${selector}.`);
  return /** @type {HTMLElement} */ (element);
}

/**
 * @param {Element} root
 * @param {string} selector
 */
export function findAll(root, selector) {
  return /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);
}

/**
 * The box at the top of the page.
 * @param {Element} root
 */
export function phraseBox(root) {
  return /** @type {HTMLTextAreaElement} */ (find(root, "#ed-source"));
}

/** @param {Event} event */
export function targetOf(event) {
  return /** @type {HTMLElement} */ (event.target);
}

/**
 * The element that an event happened in, or the nearest around it, that matches.
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export function closestTo(event, selector) {
  return targetOf(event).closest(selector);
}

/**
 * Have the browser download what is at an address.
 * @param {string} address
 * @param {string} name
 */
export function saveFile(address, name) {
  html("a", { href: address, download: name }).click();
}
