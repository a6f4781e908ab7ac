// Picking a cell or a block of a heatmap, with a mouse, a finger or the keyboard.
import { escaped, html } from "#modules/core/elements.js";
import { hideTip, showTip } from "#modules/core/tooltip.js";
import { blockSettings, cellSettings } from "#modules/widgets/heatmaps/blocks.js";

/** @import { Send } from "#modules/core/controls.js" */
/** @import { Settings } from "#modules/core/transport.js" */
/** @import { Place } from "#modules/widgets/heatmaps/blocks.js" */
/** @import { Curve, Frame, Heatmap } from "#modules/widgets/heatmaps/layout.js" */

/** @typedef {{ frame: Frame, heatmaps: Heatmap[], curves: Curve[] }} Drawn */
/** @typedef {Place & { map: number }} Cell `map` is the heatmap's place among those drawn. */

const DRAG = 6; // pixels that a pointer may move in a click
const MARGIN = 10; // pixels above or below a heatmap from which a drag takes in its edge
const KEY_STEPS = 16; // presses of an arrow from the top of a heatmap to its foot
/** @type {Record<string, [right: number, down: number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {number} value
 * @param {number} count
 */
function within(value, count) {
  return Math.min(Math.max(Math.floor(value), 0), count - 1);
}

export class Picker {
  #element;
  #send;
  #drawn;
  /** The outline of what is being picked. */
  box = html("b", { class: "picking", hidden: "" });
  /** What the keyboard is on, for a screen reader. */
  spoken = html("span", { class: "spoken", "aria-live": "polite" });
  /** @type {{ from: Cell, x: number, y: number, moved: boolean } | undefined} */
  #drag;
  #justDragged = false;
  /** @type {Cell} */
  #cursor = { map: 0, row: 0, step: 0 };
  /** @type {Cell | undefined} Where Shift was first held. */
  #anchor;

  /**
   * @param {HTMLElement} element
   * @param {Send} send
   * @param {() => Drawn} drawn
   */
  constructor(element, send, drawn) {
    this.#element = element;
    this.#send = send;
    this.#drawn = drawn;
    element.addEventListener("pointerdown", (event) => this.#press(event));
    element.addEventListener("pointermove", (event) => this.#move(event));
    element.addEventListener("pointerup", (event) => this.#release(event));
    element.addEventListener("pointercancel", () => this.#cancel());
    element.addEventListener("click", (event) => this.#click(event)); // the browser makes no click of a swipe
    element.addEventListener("keydown", (event) => this.#key(event));
    element.addEventListener("blur", () => this.#cancel());
  }

  /** @param {MouseEvent} event */
  #offset({ clientX, clientY }) {
    const { left, top } = this.#element.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  /**
   * The cell of one heatmap that is nearest the pointer.
   * @param {MouseEvent} event
   * @param {number} map
   * @returns {Cell}
   */
  #nearest(event, map) {
    const { frame, heatmaps } = this.#drawn();
    const { x, y } = this.#offset(event);
    const { top, bottom } = frame.extent(heatmaps[map]);
    const { rows, columns } = heatmaps[map].meta;
    const row = within(((y - top) / (bottom - top)) * rows.length, rows.length);
    return { map, row, step: within((x - frame.left) / frame.column, columns) };
  }

  /** @param {MouseEvent} event */
  #under(event, margin = 0) {
    const { frame, heatmaps } = this.#drawn();
    const { x, y } = this.#offset(event);
    const map = heatmaps.findIndex((heatmap) => {
      const { top, bottom } = frame.extent(heatmap);
      return y >= top - margin && y < bottom + margin;
    });
    return map >= 0 && x >= frame.left - margin && x < frame.right + margin ? this.#nearest(event, map) : undefined;
  }

  /** @param {number} map */
  #meta(map) {
    return this.#drawn().heatmaps[map].meta;
  }

  /** @param {PointerEvent} event */
  #press(event) {
    this.#cancel();
    this.#justDragged = false;
    const from = this.#under(event, MARGIN);
    if (!from || event.button !== 0 || this.#element.closest(".outdated")) return;
    const { block, tap } = this.#meta(from.map);
    if (!block || (event.pointerType === "touch" && !tap)) return;
    this.#drag = { from, x: event.clientX, y: event.clientY, moved: false };
    this.#element.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const drag = this.#drag;
    if (drag) drag.moved ||= Math.hypot(event.clientX - drag.x, event.clientY - drag.y) > DRAG;
    if (drag?.moved) {
      hideTip();
      this.#outline(drag.from, this.#nearest(event, drag.from.map));
    } else if (event.pointerType !== "touch") {
      this.#describeUnder(event);
    }
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const drag = this.#drag;
    this.#drag = undefined;
    if (!drag?.moved) return;
    this.#justDragged = true;
    this.#pick(blockSettings(this.#meta(drag.from.map), drag.from, this.#nearest(event, drag.from.map)));
  }

  #cancel() {
    this.#drag = undefined;
    this.#anchor = undefined;
    this.box.hidden = true;
  }

  /** @param {MouseEvent} event */
  #click(event) {
    if (this.#justDragged) return;
    this.#describeUnder(event);
    const cell = this.#under(event);
    if (!cell) return;
    this.#cursor = cell;
    this.#pick(cellSettings(this.#meta(cell.map), cell));
  }

  /** @param {Settings | undefined} set */
  async #pick(set) {
    if (set) await this.#send({ set });
    if (!this.#drag && !this.#anchor) this.box.hidden = true; // the answer has its own outline
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const { heatmaps } = this.#drawn();
    const map = within(this.#cursor.map, heatmaps.length);
    const meta = this.#meta(map);
    const at = { map, row: within(this.#cursor.row, meta.rows.length), step: within(this.#cursor.step, meta.columns) };
    if (event.key in ARROWS) {
      this.#anchor = event.shiftKey && meta.block ? (this.#anchor ?? at) : undefined;
      this.#cursor = this.#moved(at, ARROWS[event.key]);
      this.#showCursor();
    } else if (event.key === "Enter" || event.key === " ") {
      const anchor = this.#anchor;
      this.#anchor = undefined;
      this.#pick(anchor ? blockSettings(meta, anchor, at) : cellSettings(meta, at));
    } else {
      if (event.key === "Escape") this.#cancel();
      return;
    }
    event.preventDefault();
  }

  /**
   * Past a heatmap's edge lies the next one, unless a block is being picked.
   * @param {Cell} cell
   * @param {[right: number, down: number]} way
   * @returns {Cell}
   */
  #moved({ map, row, step }, [right, down]) {
    const { rows, columns } = this.#meta(map);
    const last = rows.length - 1;
    const isAtEdge = down !== 0 && row === (down > 0 ? last : 0);
    if (isAtEdge && !this.#anchor && this.#drawn().heatmaps[map + down]) {
      return { map: map + down, row: last - row, step };
    }
    const stride = Math.ceil(rows.length / KEY_STEPS);
    return { map, row: within(row + down * stride, rows.length), step: within(step + right, columns) };
  }

  #showCursor() {
    this.#outline(this.#anchor ?? this.#cursor, this.#cursor);
    const scroller = /** @type {HTMLElement} */ (this.#element.parentElement);
    scroller.scrollLeft = this.#drawn().frame.x(this.#cursor.step) - scroller.clientWidth / 2;
    const lines = this.#description(this.#cursor);
    this.spoken.textContent = lines.join(", ");
    showTip(lines.map(escaped).join("<br>"), this.box.getBoundingClientRect());
  }

  /**
   * @param {Cell} one
   * @param {Cell} other
   */
  #outline(one, other) {
    const { frame, heatmaps } = this.#drawn();
    const { yaxis } = heatmaps[one.map];
    const top = frame.y(Math.min(one.row, other.row) - 0.5, yaxis);
    Object.assign(this.box.style, {
      left: `${frame.x(Math.min(one.step, other.step) - 0.5)}px`,
      width: `${(Math.abs(one.step - other.step) + 1) * frame.column}px`,
      top: `${top}px`,
      height: `${frame.y(Math.max(one.row, other.row) + 0.5, yaxis) - top}px`,
    });
    this.box.hidden = false;
  }

  /** @param {Cell} cell */
  #description({ map, row, step }) {
    const { frame, heatmaps } = this.#drawn();
    const { name, values, meta } = heatmaps[map];
    const value = values[row * meta.columns + step].toFixed(3).replace("-", "−");
    return [`unit ${meta.rows[row]} at “${frame.tokens[step].replace("\n", " / ")}”`, `${name} = ${value}`];
  }

  /**
   * The tooltip of a heatmap's cell, or of a step of the curves.
   * @param {MouseEvent} event
   */
  #describeUnder(event) {
    const { frame, curves } = this.#drawn();
    const { x, y } = this.#offset(event);
    const cell = this.#under(event);
    const step = Math.floor((x - frame.left) / frame.column);
    const means = y < frame.y(0) ? curves.flatMap((curve) => curve.hovertext?.[step] ?? []) : [];
    const lines = cell ? this.#description(cell).map(escaped) : means;
    showTip(lines.join("<br>"), { left: event.clientX + 12, top: event.clientY - 12, bottom: event.clientY + 12 });
  }
}
