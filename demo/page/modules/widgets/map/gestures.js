// Turns the mouse, fingers, wheel and keys on a map into what the visitor means by them.
import { closestTo, targetOf } from "#modules/core/elements.js";
import { ARROW_KEYS } from "#modules/widgets/map/spot.js";

/** @import { Pair } from "#modules/widgets/map/camera.js" */
/** @typedef {"pan" | "lasso" | "blend"} Drag */
/**
 * @typedef {object} Listener Places are in pixels from the canvas's corner.
 * @property {(touch: boolean) => Drag} dragKind What a drag with one pointer would do now.
 * @property {() => boolean} isZoomedIn
 * @property {(at: Pair | undefined) => void} hover
 * @property {(at: Pair, touch: boolean) => void} click
 * @property {() => void} enter
 * @property {(by: Pair) => void} pan
 * @property {(factor: number, at: Pair) => void} zoom
 * @property {(name: string) => void} tool
 * @property {(corners: Pair[] | undefined, isClosed: boolean) => void} lasso
 * @property {(at: Pair | undefined) => void} blend Nothing, when the drag ends.
 * @property {() => void} wheelPassed The wheel of an embedded map has scrolled the page around it.
 */

const LEAST_DRAG = 6; // pixels
const KEY_STEP = 60;
const SAME_SCROLL_MS = 300;
/** @type {Record<string, string>} */
const TOOL_KEYS = { "+": "in", "=": "in", "-": "out", 0: "reset" };

/** @param {Element} element */
export const isEmbedded = (element) => Boolean(element.closest(".embedded"));

/**
 * @param {Element} canvas
 * @param {MouseEvent} event
 * @returns {Pair}
 */
export function pixelOf(canvas, { clientX, clientY }) {
  const { left, top } = canvas.getBoundingClientRect();
  return [clientX - left, clientY - top];
}

/**
 * @param {HTMLElement} canvas
 * @param {Listener} listener
 */
function listenToPointers(canvas, listener) {
  /** @type {Map<number, Pair>} */
  const pointers = new Map();
  /** @type {Drag} */
  let kind = "pan";
  /** @type {Pair[]} */
  let path = [];
  let travelled = 0;

  const grip = () => {
    const [first, second = first] = pointers.values();
    const span = Math.hypot(first[0] - second[0], first[1] - second[1]);
    return { x: (first[0] + second[0]) / 2, y: (first[1] + second[1]) / 2, span };
  };
  const abandon = () => {
    if (kind === "lasso") listener.lasso(undefined, false);
    if (kind === "blend") listener.blend(undefined);
    kind = "pan";
  };

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pixelOf(canvas, event));
    abandon();
    if (pointers.size === 1) kind = listener.dragKind(event.pointerType === "touch");
    path = [pixelOf(canvas, event)];
    travelled = pointers.size === 1 ? 0 : Infinity;
  });
  canvas.addEventListener("pointermove", (event) => {
    const at = pixelOf(canvas, event);
    if (!pointers.has(event.pointerId)) {
      if (event.pointerType !== "touch") listener.hover(at);
      return;
    }
    const before = grip();
    pointers.set(event.pointerId, at);
    const { x, y, span } = grip();
    travelled += Math.hypot(x - before.x, y - before.y);
    if (kind === "lasso") {
      path.push(at);
      listener.lasso(path, false);
    } else if (kind === "blend") {
      if (travelled >= LEAST_DRAG) listener.blend(at);
    } else {
      listener.pan([x - before.x, y - before.y]);
      if (span && before.span) listener.zoom(span / before.span, [x, y]);
    }
  });
  canvas.addEventListener("pointerup", (event) => {
    if (!pointers.delete(event.pointerId)) return;
    if (kind === "lasso" && travelled >= LEAST_DRAG) listener.lasso(path, true);
    abandon();
    if (travelled < LEAST_DRAG) listener.click(pixelOf(canvas, event), event.pointerType === "touch");
  });
  canvas.addEventListener("pointercancel", (event) => {
    if (pointers.delete(event.pointerId)) abandon();
  });
  canvas.addEventListener("pointerleave", ({ pointerType }) => {
    if (pointerType !== "touch") listener.hover(undefined);
  });
  /** @param {TouchEvent} event */
  const keepPinch = (event) => {
    if (event.touches.length > 1 && event.cancelable) event.preventDefault();
  };
  canvas.addEventListener("touchmove", keepPinch, { passive: false });
}

/**
 * The wheel scrolls the page if the map is embedded, if there is nothing further out, or if the page was being
 * scrolled when the map came under the pointer. With Ctrl, which is how a trackpad pinches, it always zooms.
 * @param {HTMLElement} root
 * @param {Listener} listener
 * @param {AbortSignal} signal
 */
function listenToWheel(root, listener, signal) {
  let scrolledAt = -Infinity;
  /** @param {WheelEvent} event */
  const noteScrolling = (event) => {
    const isElsewhere = !root.contains(targetOf(event));
    if (isElsewhere || event.timeStamp - scrolledAt < SAME_SCROLL_MS) scrolledAt = event.timeStamp;
  };
  /** @param {WheelEvent} event */
  const zoom = (event) => {
    if (!event.ctrlKey && !event.metaKey) {
      if (isEmbedded(root)) return listener.wheelPassed();
      if (event.timeStamp - scrolledAt < SAME_SCROLL_MS || (event.deltaY > 0 && !listener.isZoomedIn())) return;
    }
    event.preventDefault();
    const isPinch = event.ctrlKey && Math.abs(event.deltaY) < 50;
    const pace = event.deltaMode ? 0.05 : isPinch ? 0.01 : 0.002;
    listener.zoom(Math.exp(-event.deltaY * pace), pixelOf(root, event));
  };
  addEventListener("wheel", noteScrolling, { passive: true, signal });
  root.addEventListener("wheel", zoom, { passive: false });
}

/**
 * @param {HTMLElement} canvas
 * @param {Listener} listener
 */
function listenToKeys(canvas, listener) {
  canvas.addEventListener("keydown", (event) => {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in ARROW_KEYS) listener.pan([-KEY_STEP * ARROW_KEYS[key][0], -KEY_STEP * ARROW_KEYS[key][1]]);
    else if (key in TOOL_KEYS) listener.tool(TOOL_KEYS[key]);
    else if (key === "Enter") listener.enter();
    else return;
    event.preventDefault();
  });
}

/**
 * @param {HTMLElement} root It holds the canvas, which fills it, and what lies on that.
 * @param {HTMLElement} canvas
 * @param {Listener} listener
 * @param {AbortSignal} signal Ends the listening outside the root.
 */
export function listenToGestures(root, canvas, listener, signal) {
  listenToPointers(canvas, listener);
  listenToWheel(root, listener, signal);
  listenToKeys(canvas, listener);
  root.addEventListener("dblclick", (event) => {
    if (!closestTo(event, ".map-cue")) listener.tool("reset");
  });
}
