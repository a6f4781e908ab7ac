// The sheet that shows the inside of the open step. static/network_cell.js draws its diagram.
import { html } from "#modules/core/elements.js";
import { button, steppers } from "#modules/widgets/network/buttons.js";
import { extremeUnit, NONE } from "#modules/widgets/network/run.js";
import { Worksheet } from "#modules/widgets/network/worksheet.js";
import { networkCell } from "#static/network_cell.js";

/** @import { Run } from "#modules/widgets/network/run.js" */
/** @typedef {{ step: (by: number) => void, follow: (unit: number) => void, close: () => void }} SheetListener */

export class Sheet {
  worksheet = new Worksheet();
  #follow;
  #longest;
  #shortest;
  #all;
  #title = html("h2");
  #inside = html("div", { class: "inside" });
  /** @type {Float32Array[] | undefined} z on the open side, once the vectors have come. */
  #gates;

  /** @param {SheetListener} listener */
  constructor({ step, follow, close }) {
    this.#follow = follow;
    this.#longest = button({ class: "action" }, () => this.#followExtreme("longest"), "Longest memory");
    this.#shortest = button({ class: "action" }, () => this.#followExtreme("shortest"), "Shortest");
    this.#all = button({ class: "action" }, () => follow(NONE), "All units");
    const header = html(
      "header",
      {},
      this.#title,
      html("span", { class: "units" }, this.#longest, this.#shortest, this.#all),
      steppers("Open the previous step", "Open the next step", step),
      button({ class: "action" }, close, "Close"),
    );
    const attributes = { class: "opened", "aria-label": "Inside the step", tabindex: -1, hidden: "" };
    this.element = html("section", attributes, header, this.#inside, this.worksheet.element);
  }

  hide() {
    this.element.hidden = true;
  }

  /**
   * @param {Run} run
   * @param {number} position
   * @param {number} unit The one that is chosen, even if its values are still on their way.
   */
  show(run, position, unit) {
    const step = run.steps[position];
    this.#gates = step ? run.vectors?.[step.side].update : undefined;
    this.element.hidden = false;
    const { title, body } = networkCell(run, step, this.#inside.clientWidth, this.#follow);
    this.#title.textContent = title;
    this.#inside.replaceChildren(...body);
    this.#longest.hidden = !step;
    this.#shortest.hidden = !step;
    this.#all.hidden = !step || unit === NONE;
    this.element.ariaBusy = `${!run.vectors}`;
  }

  /** @param {"longest" | "shortest"} memory */
  #followExtreme(memory) {
    this.#follow(this.#gates ? extremeUnit(this.#gates, memory) : NONE);
  }
}
