// Changing only what differs. Elements stay where they can, and with them focus, scrolling and open folds.
// Attributes are read by name throughout, because `dataset` and `attributes` make objects, which is slow in a long list.
import { isEdited } from "#modules/core/edits.js";

const IDENTITY = ["data-name", "data-key", "data-given", "data-view"];
/** @type {Record<string, string>} For some elements, a further attribute that tells one from another. */
const KIND = { INPUT: "type", DETAILS: "class" };

/**
 * @param {Element} old
 * @param {Element} next
 */
function standsForSame(old, next) {
  /** @param {string} name */
  const agrees = (name) => old.getAttribute(name) === next.getAttribute(name);
  const kind = KIND[old.nodeName];
  return IDENTITY.every(agrees) && (!kind || agrees(kind));
}

/**
 * @param {Element} old
 * @param {Element} next
 */
function morphAttributes(old, next) {
  for (const name of old.getAttributeNames()) {
    if (name !== "open" && !next.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const name of next.getAttributeNames()) {
    const value = next.getAttribute(name) ?? "";
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}

/**
 * @param {HTMLInputElement} old Or a text area, or a menu.
 * @param {HTMLInputElement} next
 */
function morphControl(old, next) {
  const { value, checked } = next; // first, since a menu loses its value with its options
  morphChildren(old, next);
  if (old.value !== value) old.value = value;
  old.checked = checked;
}

/**
 * @param {Element} old
 * @param {Element} next
 */
function morphElement(old, next) {
  if (old.getAttribute("data-widget")) {
    old.ariaLabel = next.ariaLabel; // all else is the widget's own
    return;
  }
  const holdsTyping = old.getAttribute("data-given") || isEdited(old);
  if (holdsTyping) return;
  morphAttributes(old, next);
  if (old.getAttribute("data-key")) {
    morphControl(/** @type {HTMLInputElement} */ (old), /** @type {HTMLInputElement} */ (next));
  } else {
    morphChildren(old, next);
  }
}

/**
 * @param {ChildNode} old
 * @param {ChildNode} next
 */
function morph(old, next) {
  if (old.nodeName !== next.nodeName) {
    old.replaceWith(next);
  } else if (old instanceof Element && next instanceof Element) {
    if (standsForSame(old, next)) morphElement(old, next);
    else old.replaceWith(next);
  } else if (old.nodeValue !== next.nodeValue) {
    old.nodeValue = next.nodeValue;
  }
}

/**
 * @param {Element} old
 * @param {Element} next
 */
function morphChildren(old, next) {
  let had = old.firstChild;
  let wanted = next.firstChild;
  while (had || wanted) {
    const hadNext = had?.nextSibling ?? null;
    const wantedNext = wanted?.nextSibling ?? null;
    if (had && wanted) morph(had, wanted);
    else if (wanted) old.append(wanted);
    else had?.remove();
    had = hadNext;
    wanted = wantedNext;
  }
}

/**
 * Make an element's content that of some HTML.
 * @param {Element} place
 * @param {string} content
 */
export function fill(place, content) {
  const next = document.createElement("div");
  next.innerHTML = content;
  morphChildren(place, next);
}
