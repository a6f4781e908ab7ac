// Turns clicks and keys into intents. Python's markup says what each control does, by its `data-` attributes.
import { markEdited, markSent } from "#modules/core/edits.js";
import { closestTo, findAll, html, targetOf } from "#modules/core/elements.js";

/** @import { Control } from "#modules/core/edits.js" */
/** @import { Settings } from "#modules/core/transport.js" */
/** @import { Widgets } from "#modules/core/widgets.js" */

/**
 * @typedef {object} Intent What a visitor asks for.
 * @property {Settings} [set] Settings to change.
 * @property {string} [action] One of the open view's actions.
 * @property {string} [given] The text in that action's form.
 * @property {File} [file] Or a file for it.
 * @property {string} [download] The name of a file that the view offers.
 * @property {boolean} [live] It comes from a control that the page follows as it moves.
 * @property {boolean} [quiet] The page shows it already, so the visitor is not kept waiting.
 */
/** @typedef {(intent: Intent) => unknown} Send */

/** @returns {Promise<File | undefined>} */
function chooseFile() {
  return new Promise((resolve) => {
    const input = html("input", { type: "file" });
    input.addEventListener("change", () => resolve(input.files?.[0]));
    input.click();
  });
}

/**
 * Buttons with `data-send`, which holds an intent, or with `data-upload`, which names an action.
 * @param {HTMLElement} root
 * @param {Send} send
 */
export function listenToButtons(root, send) {
  root.addEventListener("click", async (event) => {
    const button = closestTo(event, "[data-send], [data-upload]");
    if (!button) return;
    const { send: intent, upload } = button.dataset;
    if (intent) {
      const box = /** @type {Control | null | undefined} */ (button.closest(".form")?.querySelector("[data-given]"));
      send({ ...JSON.parse(intent), given: box?.value });
    } else {
      send({ action: upload, file: await chooseFile() });
    }
  });
}

/**
 * Buttons that work the widget that their `data-of` names: `data-tool`, and `data-image` to save its picture.
 * @param {HTMLElement} root
 * @param {Widgets} widgets
 * @param {() => Promise<void>} settled Resolves when no answer is on its way.
 */
export function listenToTools(root, widgets, settled) {
  root.addEventListener("click", async (event) => {
    const { tool, image, of: name } = closestTo(event, "[data-tool], [data-image]")?.dataset ?? {};
    const seen = widgets.get(name);
    if (tool) {
      seen?.tool?.(tool);
      widgets.markTools();
    } else if (image) {
      await settled();
      const widget = widgets.get(name) ?? seen; // the answer may have been of another view
      widget?.save?.(image);
    }
  });
}

/**
 * A menu closes on a choice, on a click or the focus outside it, and on Escape.
 * @param {HTMLElement} root
 */
export function listenToMenus(root) {
  const openMenus = () => /** @type {HTMLDetailsElement[]} */ (findAll(root, ":is(.menu, .picker)[open]"));
  root.addEventListener("click", (event) => {
    const isChoice = closestTo(event, "[data-send], [data-upload], [data-tool], [data-image]");
    for (const menu of openMenus()) {
      if (isChoice || !menu.contains(targetOf(event))) menu.open = false;
    }
  });
  root.addEventListener("focusin", (event) => {
    for (const menu of openMenus()) {
      if (targetOf(event).tabIndex >= 0 && !menu.contains(targetOf(event))) menu.open = false;
    }
  });
  root.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    for (const menu of openMenus()) {
      menu.open = false;
      menu.querySelector("summary")?.focus();
    }
  });
}

/** @param {Control} control */
function holdsText(control) {
  return ["text", "textarea"].includes(control.type);
}

/**
 * Enter, or in a box of several lines Shift and Enter. An input method that is composing keeps the key for itself.
 * @param {KeyboardEvent} event
 * @param {Control} box
 */
function entersText(event, box) {
  const hasLines = box instanceof HTMLTextAreaElement && box.rows > 1;
  return event.key === "Enter" && !event.isComposing && (event.shiftKey || !hasLines);
}

/**
 * Boxes, sliders and menus with `data-key`, which names their setting.
 * @param {HTMLElement} root
 * @param {Send} send
 */
export function listenToSettings(root, send) {
  /** @param {Event} event */
  const controlOf = (event) => (targetOf(event).dataset.key ? /** @type {Control} */ (event.target) : undefined);
  /**
   * @param {Control} control
   * @param {boolean} live
   */
  const commit = (control, live) => {
    markSent(control);
    send({ set: { [`${control.dataset.key}`]: control.value }, live });
  };

  root.addEventListener("input", (event) => {
    const control = controlOf(event);
    if (!control) return;
    markEdited(control);
    const readout = control.type === "range" && control.nextElementSibling;
    if (readout) readout.textContent = control.value.replace("-", "−");
    if (control.dataset.live) send({ live: true });
    const endsLine = event instanceof InputEvent && event.inputType === "insertLineBreak";
    if (endsLine && control.closest("[data-each-line]")) commit(control, false);
  });
  // Text is sent by Enter, or along with the next action. The phrase box also has typing.js.
  root.addEventListener("change", (event) => {
    const control = controlOf(event);
    if (control && !holdsText(control)) commit(control, Boolean(control.dataset.live));
  });
  root.addEventListener("keydown", (event) => {
    const control = controlOf(event);
    if (!control || !holdsText(control) || !entersText(event, control)) return;
    event.preventDefault();
    commit(control, false);
  });
}
