// Which controls hold something that is not yet sent. An answer leaves those alone, and sets all others.
import { findAll } from "#modules/core/elements.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control Its `data-key` names its setting. */

/** @type {WeakSet<Element>} */
const edited = new WeakSet();

/** @param {Element} control */
export function markEdited(control) {
  edited.add(control);
}

/** @param {Element} control */
export function markSent(control) {
  edited.delete(control);
}

/** @param {Element} control */
export function isEdited(control) {
  return edited.has(control);
}

/** @param {HTMLElement} root */
function editedControls(root) {
  return /** @type {Control[]} */ (findAll(root, "[data-key]").filter(isEdited));
}

/**
 * @param {Control[]} controls
 * @returns {Record<string, string>}
 */
function valuesOf(controls) {
  return Object.fromEntries(controls.map((control) => [control.dataset.key, control.value]));
}

/**
 * The unsent values, by setting.
 * @param {HTMLElement} root
 */
export function edits(root) {
  return valuesOf(editedControls(root));
}

/**
 * The unsent values, which from now on count as sent.
 * @param {HTMLElement} root
 */
export function takeEdits(root) {
  const controls = editedControls(root);
  controls.forEach(markSent);
  return valuesOf(controls);
}

/**
 * Whether a control that the page follows as it moves has moved since the last request.
 * @param {HTMLElement} root
 */
export function hasLiveEdit(root) {
  return editedControls(root).some((control) => "live" in control.dataset);
}
