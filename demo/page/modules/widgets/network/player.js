// The bar above the picture: Play, the steppers, the slider, the caption and the choice of what is shown.
import { html } from "#modules/core/elements.js";
import { button, icon, steppers } from "#modules/widgets/network/buttons.js";
import { narrate } from "#modules/widgets/network/narration.js";
import { NONE } from "#modules/widgets/network/run.js";

/** @import { Run } from "#modules/widgets/network/run.js" */
/**
 * @typedef {object} PlayerListener
 * @property {() => void} togglePlaying
 * @property {(by: number) => void} step
 * @property {(position: number) => void} seek
 * @property {(unit: number) => void} follow
 * @property {() => void} toggleRivals
 * @property {() => void} toggleSpread
 */

export class Player {
  #play;
  #rivals;
  #spread;
  #slider = html("input", { type: "range", min: 0, "aria-label": "Step" });
  #caption = html("p", { class: "caption" });
  #unit = html("input", { type: "number", min: 0, placeholder: "all", inputmode: "numeric" });

  /** @param {PlayerListener} listener */
  constructor({ togglePlaying, step, seek, follow, toggleRivals, toggleSpread }) {
    this.#play = button({ class: "play" }, togglePlaying);
    this.#rivals = button({ class: "action", "aria-pressed": "false" }, toggleRivals, "All rivals");
    this.#spread = button({ class: "action zoom" }, toggleSpread, "Spread out");
    this.#slider.addEventListener("input", () => seek(Number(this.#slider.value)));
    this.#unit.addEventListener("change", () => follow(this.#typedUnit()));
    const transport = [this.#play, steppers("Previous step", "Next step", step), this.#slider, this.#rivals];
    this.element = html(
      "div",
      { class: "player" },
      html("div", { class: "transport" }, transport),
      this.#caption,
      html("div", { class: "scope" }, this.#spread, html("label", {}, "Unit", this.#unit)),
    );
  }

  /**
   * @param {Run} run
   * @param {number | null} position
   */
  narrate(run, position) {
    this.#caption.replaceChildren(html("span", {}, narrate(run, position)));
  }

  /**
   * @param {number} reached
   * @param {number} last
   * @param {boolean} playing
   */
  showProgress(reached, last, playing) {
    this.#slider.max = `${last}`;
    this.#slider.value = `${reached}`;
    this.#slider.ariaValueText = this.#caption.textContent;
    this.#slider.style.setProperty("--done", `${(100 * reached) / last}%`);
    // Only when it changes: a click is lost if what was pressed is replaced before it is released.
    const label = playing ? "Pause" : "Play";
    if (this.#play.textContent !== label) this.#play.replaceChildren(icon(playing ? "pause" : "play"), label);
  }

  /**
   * @param {number} unit
   * @param {number} count
   */
  showUnit(unit, count) {
    this.#unit.max = `${count - 1}`;
    this.#unit.value = unit === NONE ? "" : `${unit}`;
  }

  /** @param {{ slight: boolean, spread: boolean, crowded?: boolean }} looks Only a crowded picture can be spread. */
  showToggles({ slight, spread, crowded }) {
    this.#rivals.ariaPressed = `${slight}`;
    this.#spread.ariaPressed = `${spread}`;
    this.#spread.hidden = !crowded;
  }

  #typedUnit() {
    const { value, max } = this.#unit;
    return value === "" ? NONE : Math.max(0, Math.min(Number(max), Math.round(Number(value))));
  }
}
