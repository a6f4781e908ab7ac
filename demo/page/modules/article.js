// The article below the tool. Its numbers are asked for apart from the view's, and only while a figure is in sight,
// so that typing never waits for them.
import { closestTo, find, findAll } from "#modules/core/elements.js";
import { fill } from "#modules/core/morph.js";
import { gently, reveal } from "#modules/core/scrolling.js";
import { ask } from "#modules/core/transport.js";
import { save } from "#static/drawing.js";

/** @import { Controller } from "#modules/core/controller.js" */
/** @import { Settings } from "#modules/core/transport.js" */

class Article {
  #root;
  #controller;
  #element;
  /** @type {Set<Element>} The figures with numbers that are in sight. */
  #inSight = new Set();
  #watcher = new IntersectionObserver((entries) => this.#noteSight(entries));
  /** @type {Record<string, number>} The steps that the visitor has chosen, to "read" and to "write". */
  #steps = {};
  #stepsDrawn = "{}";
  /** The last message sent. */
  #asking = "";
  /** @type {unknown} The section that the address last named. */
  #opened;
  /** @type {{ link: Element, address: string } | undefined} Where the visitor last left the article for the tool. */
  #left;

  /**
   * @param {HTMLElement} root
   * @param {Controller} controller
   */
  constructor(root, controller) {
    this.#root = root;
    this.#controller = controller;
    this.#element = find(root, "#ed-article");
    this.#watchFigures();
    root.addEventListener("click", (event) => this.#click(event));
    document.addEventListener("encdec:drawn", () => {
      this.#openLinkedSection();
      this.#update();
    });
    addEventListener("popstate", () => this.#returnToPlace());
    // A site's text is there long before its model. Old links name the last section as a tab.
    const { section, tab } = controller.requests.settings;
    if (section || tab === "model") this.#scrollTo(`${section ?? tab}`, "instant");
  }

  /** @returns {Settings} Those that the figures depend on, as they were when drawn. */
  get #drawnFor() {
    return JSON.parse(find(this.#element, "[data-drawn-for]").dataset.drawnFor ?? "{}");
  }

  #watchFigures() {
    this.#watcher.disconnect();
    this.#inSight.clear();
    for (const figure of findAll(this.#element, "[data-numbers]")) this.#watcher.observe(figure);
  }

  /** @param {IntersectionObserverEntry[]} entries */
  #noteSight(entries) {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) this.#inSight.add(target);
      else this.#inSight.delete(target);
    }
    this.#update();
  }

  /** Another model changes the words too, so it is followed even out of sight. */
  async #update() {
    const { busy, settings, shown } = this.#controller.requests;
    if (busy || !shown) return;
    const drawnFor = this.#drawnFor;
    const steps = JSON.stringify(this.#steps);
    const isOutdated = Object.keys(drawnFor).some((key) => `${drawnFor[key]}` !== `${settings[key]}`);
    if (this.#inSight.size === 0 && drawnFor.task === settings.task) return;
    this.#element.classList.toggle("behind", isOutdated);
    const message = { settings, changes: [], steps: this.#steps };
    const asking = JSON.stringify(message);
    if ((!isOutdated && steps === this.#stepsDrawn) || asking === this.#asking) return;

    this.#asking = asking;
    const { html, fault } = /** @type {{ html?: string, fault?: string }} */ (await ask("article", message));
    if (!html) {
      this.#controller.notices.offerRetry(`${fault}`, () => this.#retry(), "error");
      return;
    }
    fill(this.#element, html);
    this.#stepsDrawn = steps;
    this.#element.classList.remove("behind");
    this.#watchFigures();
  }

  #retry() {
    this.#controller.notices.clear();
    this.#asking = "";
    this.#update();
  }

  #openLinkedSection() {
    const { section } = this.#controller.requests.settings;
    if (section === this.#opened) return;
    this.#opened = section;
    this.#root.classList.toggle("reading", Boolean(section));
    // After the guide, which goes to the top of the page when a step opens.
    if (section) setTimeout(() => this.#scrollTo(`${section}`, "instant"));
  }

  /**
   * @param {string} key
   * @param {ScrollBehavior} behavior
   */
  #scrollTo(key, behavior) {
    const section = document.getElementById(`ed-${key}`);
    if (!section) return;
    section.tabIndex = -1;
    section.focus({ preventScroll: true });
    scrollBy({ top: section.getBoundingClientRect().top, behavior });
  }

  /** The browser would scroll back by a distance, but the view above is about to change its height. */
  #returnToPlace() {
    if (this.#left?.address !== location.search) return;
    const { link } = this.#left;
    const show = () => scrollBy({ top: link.getBoundingClientRect().top - innerHeight / 2, behavior: "instant" });
    document.addEventListener("encdec:drawn", show, { once: true });
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const chosen = closestTo(event, "[data-try], [data-section], .article :is([data-verb], [data-save])");
    const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
    if (!chosen || (opensElsewhere && chosen.matches("a"))) return;
    event.preventDefault();
    const { section, verb, step, save: format, try: intent, target } = chosen.dataset;
    if (section) this.#scrollTo(section, gently());
    if (intent) {
      this.#left = { link: chosen, address: location.search };
      this.#setTool(JSON.parse(intent).set, target);
    }
    if (format) this.#saveChart(/** @type {HTMLElement} */ (chosen.closest("figure")), format);
    if (verb) {
      this.#steps[verb] = Number(step);
      this.#update();
    }
  }

  /**
   * @param {Settings} set
   * @param {string} [target] The selector of what to bring into sight.
   */
  async #setTool(set, target) {
    const view = find(this.#root, "#ed-view");
    const shown = this.#controller.send({ set: { ...set, section: "" } });
    scrollTo({ top: 0, behavior: "instant" });
    view.tabIndex = -1;
    view.focus({ preventScroll: true });
    await shown;
    const pointed = target && view.querySelector(target);
    if (pointed) reveal(pointed.closest(".opened") ?? pointed, gently());
  }

  /**
   * @param {HTMLElement} figure
   * @param {string} format
   */
  async #saveChart(figure, format) {
    const chart = /** @type {SVGSVGElement} */ (figure.querySelector("svg"));
    chart.setAttribute("width", `${chart.clientWidth}`); // a file has no column to fill
    await save(chart, `${find(figure, "h4").textContent}`, "length", format);
    chart.setAttribute("width", "100%");
  }
}

/**
 * Have the article follow the tool, and its links set it.
 * @param {HTMLElement} root
 * @param {Controller} controller
 */
export function followTool(root, controller) {
  new Article(root, controller);
}
