// Every number of the open step, for a network that is small enough. worksheet.py makes its HTML.
import { closestTo, html } from "#modules/core/elements.js";
import { fill } from "#modules/core/morph.js";

/** @typedef {{ cell: number, html: string }} Worked The position that the host has worked out. */

export class Worksheet {
  element = html("div", { class: "worksheet", hidden: "" });
  #drawn = "";

  constructor() {
    this.element.addEventListener("click", (event) => {
      if (closestTo(event, "[data-print]")) print();
    });
  }

  /**
   * Another position's numbers stay, faded, until the right ones come, so that the page does not jump.
   * @param {Worked | null} worked
   * @param {number} position
   */
  show(worked, position) {
    const content = worked?.html ?? "";
    if (content !== this.#drawn) fill(this.element, content);
    this.#drawn = content;
    this.element.hidden = !content;
    this.element.ariaBusy = `${worked?.cell !== position}`;
  }
}
