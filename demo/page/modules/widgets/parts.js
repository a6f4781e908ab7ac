// The tiles of c's parts. Python draws them around this widget's place, with a hidden input for each setting that holds
// their edits. A click takes a part out or puts it back, and a drag or an arrow key scales it.
import { closestTo, find, findAll } from "#modules/core/elements.js";

/** @import { MakeWidget } from "#modules/core/widgets.js" */
/** @typedef {{ tile: HTMLElement, x: number, from: number, factor?: number }} Drag It has a factor once it has moved. */

const DECIDING_DISTANCE = 6; // pixels
const PIXELS_FOR_ONE = 90;
/** @type {Record<string, number>} */
const KEY_STEPS = { ArrowLeft: -0.2, ArrowRight: 0.2 };

/**
 * A setting's edits with one part's replaced, or with no factor left out.
 * @param {string} edits Such as "cold:auto;coffee:0.5".
 * @param {string} part
 * @param {string | number} [factor]
 */
export function withFactor(edits, part, factor) {
  const others = edits.split(";").filter((edit) => edit && !edit.startsWith(`${part}:`));
  return (factor === undefined ? others : [...others, `${part}:${factor}`]).join(";");
}

/**
 * @param {HTMLElement} tile
 * @param {number} factor
 */
function showFactor(tile, factor) {
  tile.dataset.factor = `${factor}`;
  tile.style.setProperty("--factor", `${factor}`);
  find(tile, ".state").textContent = `× ${factor}`.replace("-", "−");
}

/** @type {MakeWidget} */
export function parts(element, send) {
  const board = /** @type {HTMLElement} */ (element.parentElement);
  const listening = new AbortController();
  let limits = { least: "", lowest: 0, highest: 1 };
  /** @type {Drag | undefined} */
  let drag;
  /** @type {HTMLElement | undefined} */
  let pointed;

  /** @param {Event} event */
  const tileOf = (event) => closestTo(event, ".face")?.parentElement ?? undefined;
  /** @param {HTMLElement} tile */
  const inputOf = (tile) => /** @type {HTMLInputElement} */ (find(board, `[data-key="${tile.dataset.setting}"]`));

  /**
   * The input holds the edits as they stand, even those whose answer has not come.
   * @param {HTMLElement} tile
   */
  const toggle = (tile) => {
    const { part = "", setting = "" } = tile.dataset;
    const input = inputOf(tile);
    const without = withFactor(input.value, part);
    input.value = without === input.value ? withFactor(without, part, limits.least) : without;
    send({ set: { [setting]: input.value } });
  };

  /**
   * The page follows the input as it does a slider.
   * @param {HTMLElement} tile
   * @param {number} wanted
   * @param {"input" | "change"} how
   */
  const scale = (tile, wanted, how) => {
    const factor = Math.round(10 * Math.min(Math.max(wanted, limits.lowest), limits.highest)) / 10;
    const input = inputOf(tile);
    const isUnedited = factor === 1 && tile.dataset.setting === "parts";
    const edits = withFactor(input.value, `${tile.dataset.part}`, isUnedited ? undefined : factor);
    showFactor(tile, factor);
    if (how === "change" || edits !== input.value) {
      input.value = edits;
      input.dispatchEvent(new Event(how, { bubbles: true }));
    }
    return factor;
  };

  const lightWord = () => {
    for (const word of findAll(board, "[data-word]")) {
      word.classList.toggle("lit", word.dataset.word === pointed?.dataset.appeared);
    }
  };
  /** @param {Event} event */
  const point = (event) => {
    if (drag?.factor === undefined) pointed = closestTo(event, ".tile") ?? undefined;
    lightWord();
  };
  const letGo = () => {
    if (drag?.factor !== undefined) scale(drag.tile, drag.factor, "change");
    drag = undefined;
  };

  /** @type {{ [Name in keyof HTMLElementEventMap]?: (event: HTMLElementEventMap[Name]) => void }} */
  const listeners = {
    pointerover: point,
    focusin: point,
    mouseleave: point,
    pointerdown(event) {
      const tile = tileOf(event);
      drag = tile && event.button === 0 ? { tile, x: event.clientX, from: Number(tile.dataset.factor) } : undefined;
    },
    pointermove(event) {
      if (!event.buttons) letGo();
      if (!drag) return;
      const moved = event.clientX - drag.x;
      if (drag.factor === undefined && Math.abs(moved) < DECIDING_DISTANCE) return;
      board.setPointerCapture(event.pointerId); // which also keeps the click from the tile
      drag.factor = scale(drag.tile, drag.from + moved / PIXELS_FOR_ONE, "input");
    },
    pointerup: letGo,
    pointercancel: letGo,
    click(event) {
      const tile = tileOf(event);
      if (tile) toggle(tile);
    },
    keydown(event) {
      const tile = tileOf(event);
      if (!tile || !(event.key in KEY_STEPS) || event.altKey || event.metaKey) return;
      event.preventDefault();
      scale(tile, Number(tile.dataset.factor) + KEY_STEPS[event.key], "change");
    },
  };
  for (const [name, listener] of Object.entries(listeners)) {
    board.addEventListener(name, /** @type {EventListener} */ (listener), { signal: listening.signal });
  }

  return {
    draw(payload) {
      limits = payload;
      if (drag?.factor !== undefined) showFactor(drag.tile, drag.factor); // the answer is behind the finger
      lightWord();
    },
    remove: () => listening.abort(),
  };
}
