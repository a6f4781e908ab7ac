// The bar above the picture: Play, the steppers, the slider, the caption and the choice of what is shown.
import { html } from "#modules/core/elements.js";
import { button, icon, steppers } from "#modules/widgets/network/buttons.js";
import { narrate } from "#modules/widgets/network/narration.js";
import { NONE } from "#modules/widgets/network/run.js";

/** @import { Run } from "#modules/widgets/network/run.js" */
/** @import { Flow } from "#modules/widgets/network/stage.js" */
/**
 * @typedef {object} PlayerListener
 * @property {() => void} togglePlaying
 * @property {(by: number) => void} step
 * @property {(position: number) => void} seek
 * @property {(unit: number) => void} follow
 * @property {() => void} toggleNumbers
 * @property {() => void} toggleRivals
 * @property {() => void} toggleSpread
 */

export class Player {
  #play;
  #numbers;
  #rivals;
  #spread;
  #slider = html("input", { type: "range", min: 0, "aria-label": "Step" });
  #caption = html("p", { class: "caption" });
  #unit = html("input", { type: "number", min: 0, placeholder: "all", inputmode: "numeric" });
  #unitField = html("label", {}, "Unit", this.#unit);

  /** @param {PlayerListener} listener */
  constructor({ togglePlaying, step, seek, follow, toggleNumbers, toggleRivals, toggleSpread }) {
    this.#play = button({ class: "play" }, togglePlaying);
    this.#numbers = button({ class: "action numbers" }, toggleNumbers, "Numbers");
    this.#rivals = button({ class: "action", "aria-pressed": "false" }, toggleRivals, "All rivals");
    this.#spread = button({ class: "action zoom" }, toggleSpread, "Spread out");
    this.#slider.addEventListener("input", () => seek(Number(this.#slider.value)));
    this.#unit.addEventListener("change", () => follow(this.#typedUnit()));
    const transport = [this.#play, steppers("Previous step", "Next step", step), this.#slider, this.#numbers];
    this.element = html(
      "div",
      { class: "player" },
      html("div", { class: "transport" }, transport),
      this.#caption,
      html("div", { class: "scope" }, this.#rivals, this.#spread, this.#unitField),
    );
  }

  /**
   * @param {Run} run
   * @param {number | null} position
   * @param {boolean} withGuess
   */
  narrate(run, position, withGuess) {
    this.#caption.replaceChildren(html("span", {}, narrate(run, position, withGuess)));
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

  /**
   * An overview needs none of the further controls, and only a crowded picture can be spread.
   * @param {Run} run
   * @param {Flow} flow
   * @param {boolean} spread
   */
  showToggles(run, { brief, crowded }, spread) {
    this.#numbers.ariaPressed = `${run.detailed}`;
    this.#rivals.ariaPressed = `${run.slight}`;
    this.#spread.ariaPressed = `${spread}`;
    this.#rivals.hidden = Boolean(brief);
    this.#spread.hidden = !crowded;
    this.#unitField.hidden = Boolean(brief) && this.#unit.value === "";
  }

  #typedUnit() {
    const { value, max } = this.#unit;
    return value === "" ? NONE : Math.max(0, Math.min(Number(max), Math.round(Number(value))));
  }
}
