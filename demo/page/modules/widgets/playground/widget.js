// The Playground. view.py gives it its HTML, in which each `data-part` is a place that this fills from the run.
import { find, html, saveFile, targetOf } from "#modules/core/elements.js";
import { fill } from "#modules/core/morph.js";
import { ask } from "#modules/core/transport.js";
import { lengthBars, lossCurves, percent } from "#modules/widgets/playground/charts.js";
import { attentionGrid, gateGrids, mapOfC } from "#modules/widgets/playground/insides.js";
import { difference, Trainer } from "#modules/widgets/playground/trainer.js";

/** @import { Send } from "#modules/core/controls.js" */
/** @import { Settings } from "#modules/core/transport.js" */
/** @import { MakeWidget } from "#modules/core/widgets.js" */
/** @import { Size } from "#modules/widgets/playground/charts.js" */
/** @import { Ask, Run, Start } from "#modules/widgets/playground/trainer.js" */

/** @typedef {{ steps: number, runs: Settings[] }} Lesson */
/** @typedef {Start & { html: string, lessons: Record<string, Lesson> }} Payload */

/** @type {Trainer | undefined} It outlives its widget, so that the runs are still there after a look at another view. */
let kept;

/** Resolves once the page can be seen. A run in a tab that nobody looks at would only take others' turns. */
async function inSight() {
  while (document.hidden) {
    await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
  }
}

/** @type {Ask} */
async function askHost(settings, order) {
  await inSight();
  const message = { settings: { ...settings, tab: "playground" }, changes: [], order };
  return ask("feed", message);
}

/** @param {Run} run */
function shareRight({ frame }) {
  return percent(frame.exact ?? frame.seenExact ?? 0);
}

class PlaygroundWidget {
  #element;
  #send;
  #resizing = new ResizeObserver(() => this.#paint());
  /** @type {{ payload: Payload, trainer: Trainer } | undefined} */
  #shown;

  /**
   * @param {HTMLElement} element
   * @param {Send} send
   */
  constructor(element, send) {
    this.#element = element;
    this.#send = send;
    this.#resizing.observe(element);
    element.addEventListener("input", (event) => {
      this.#shown?.trainer.answer(/** @type {HTMLInputElement} */ (targetOf(event)).value);
    });
  }

  /** @param {Payload} payload */
  draw(payload) {
    kept ??= new Trainer(askHost, payload);
    kept.onChange = () => {};
    if (payload.html !== this.#shown?.payload.html) fill(this.#element, payload.html);
    this.#shown = { payload, trainer: kept };
    kept.show(payload);
    kept.onChange = () => this.#paint();
    /** @type {HTMLInputElement} */ (this.#part("own-input")).value = kept.own;
    this.#paint();
  }

  remove() {
    this.#resizing.disconnect();
    const trainer = this.#shown?.trainer;
    this.#shown = undefined;
    trainer?.pause();
  }

  /** @param {string} name */
  async tool(name) {
    if (!this.#shown) return;
    const { payload, trainer } = this.#shown;
    if (name === "play" && trainer.playing) trainer.pause();
    else if (name === "play" || name === "step" || name === "reset" || name === "forget") trainer[name]();
    else if (name === "use" || name === "download") {
      const { set, download } = await trainer.request(name);
      if (download) saveFile(download, "playground-model.zip");
      if (set) this.#send({ set });
    } else await this.#teach(trainer, payload.lessons[name.replace("lesson ", "")]);
  }

  /**
   * Each of the lesson's runs from its start, with no other curves in the way.
   * @param {Trainer} trainer
   * @param {Lesson} lesson
   */
  async #teach(trainer, { runs, steps }) {
    trainer.pause();
    for (const set of runs) {
      await this.#send({ set });
      const settings = this.#shown?.payload.settings;
      const isStillWanted =
        settings && Object.keys(set).every((key) => !(key in settings) || settings[key] === set[key]);
      if (!isStillWanted) return;
      trainer.reset();
      if (set === runs[0]) trainer.forget();
      await trainer.playTo(steps);
    }
  }

  /** @param {string} name */
  #part(name) {
    return find(this.#element, `[data-part="${name}"]`);
  }

  #paint() {
    if (!this.#shown) return;
    const { run, earlier, playing, fault } = this.#shown.trainer;
    const { frame } = run;
    /** @type {Record<string, (size: Size) => Element | Element[]>} */
    const pictures = {
      curves: (size) => lossCurves(size, run, earlier),
      lengths: (size) => lengthBars(size, run, earlier),
      grids: (size) => gateGrids(size, frame),
      [frame.attention ? "attention" : "map"]: (size) => (frame.attention ? attentionGrid : mapOfC)(size, frame),
    };

    this.#element.dataset.playing = `${playing}`;
    this.#element.dataset.steps = `${run.steps}`;
    find(this.#element, '[data-tool="play"]').ariaLabel = playing ? "Pause" : "Play";
    find(this.#element, '[data-tool="forget"]').hidden = earlier.length === 0;
    this.#part("steps").textContent = run.steps.toLocaleString("en");
    this.#part("status").textContent = playing && !run.key ? "starting…" : "steps";
    this.#part("exact").textContent = shareRight(run);
    this.#part("fault").textContent = fault;
    this.#part("earlier").replaceChildren(
      ...earlier.map((other, i) =>
        html("span", {}, html("b", {}, i + 1), ` ${difference(other, run, earlier)}: ${shareRight(other)}`),
      ),
    );
    fill(this.#part("answers"), frame.answers);
    fill(this.#part("own"), frame.own);

    // All are measured before any is drawn, so that the page is laid out once.
    const places = Object.keys(pictures).map((name) => this.#part(name));
    const sizes = places.map((place) => ({ width: place.clientWidth, height: place.clientHeight }));
    Object.values(pictures).forEach((picture, i) => {
      if (sizes[i].width > 0) places[i].replaceChildren(...[picture(sizes[i])].flat());
    });
  }
}

/** @type {MakeWidget} */
export const playground = (element, send) => new PlaygroundWidget(element, send);
