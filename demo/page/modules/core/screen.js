// Putting an answer on the screen, and marking the page while one is awaited. page.css styles the marks.
import { edits } from "#modules/core/edits.js";
import { find, phraseBox } from "#modules/core/elements.js";
import { centreSideways } from "#modules/core/scrolling.js";

/** @import { Panel } from "#modules/core/panel.js" */
/** @import { Answer, Occasion } from "#modules/core/requests.js" */
/** @import { Settings } from "#modules/core/transport.js" */

const DIM_AFTER_MS = 150; // a quicker answer is not worth dimming for

/** @param {Settings} change */
function onlyForces(change) {
  const keys = Object.keys(change);
  return keys.length === 1 && keys[0] === "prefix";
}

export class Screen {
  #root;
  #panel;
  #embedded;
  #box;
  #view;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #dimming;

  /**
   * @param {HTMLElement} root
   * @param {Panel} panel
   * @param {boolean} embedded
   * @param {Settings} settings Those of the address, which are shown until the first answer.
   */
  constructor(root, panel, embedded, settings) {
    this.#root = root;
    this.#panel = panel;
    this.#embedded = embedded;
    this.#box = phraseBox(root);
    this.#view = find(root, "#ed-view");
    root.classList.toggle("embedded", embedded);
    root.dataset.shows = settings.task ?? "words";
    this.showPhrase(settings.text ?? "");
  }

  /** @param {string} text */
  showPhrase(text) {
    if (this.#box.value !== text) this.#box.value = text;
  }

  /** What is shown is of a run that is being replaced. */
  markOutdated() {
    this.#root.classList.add("outdated");
  }

  /** @param {boolean} quiet Whether the visitor did not ask, and so is not kept waiting. */
  markPending(quiet) {
    this.#view.ariaBusy = `${!quiet}`;
    if (quiet) return;
    this.#root.dataset.state = "pending";
    this.#dimming ??= setTimeout(() => this.#root.classList.add("late"), DIM_AFTER_MS);
  }

  markFailed() {
    this.#root.dataset.state = "failed";
  }

  /** @param {number} serial The request's, by which scripts/browser.py tells one drawing from the next. */
  markDrawn(serial) {
    clearTimeout(this.#dimming);
    this.#dimming = undefined;
    this.#root.classList.remove("outdated", "late");
    this.#root.dataset.state = "drawn";
    this.#root.dataset.serial = `${serial}`;
    this.#view.ariaBusy = "false";
  }

  /**
   * What is said above the picture changes with a forced start, yet the picture should stay under the pointer.
   * Call this before drawing, and what it returns afterwards.
   * @param {Occasion} occasion
   */
  notePicture({ previous, changes }) {
    const top = () => find(this.#root, ".body").getBoundingClientRect().top;
    const wasForced = previous && changes.length > 0 && changes.every(onlyForces);
    const was = wasForced ? top() : undefined;
    this.#root.style.removeProperty("--held");
    return () => {
      if (was === undefined) return;
      scrollBy({ top: top() - was, behavior: "instant" });
      this.#root.style.setProperty("--held", `${Math.max(0, was - top())}px`);
    };
  }

  /**
   * The HTML is in place at once. Resolves when the widgets have been drawn too.
   * @param {Answer} answer
   * @param {Answer | undefined} previous
   */
  draw(answer, previous) {
    const { text, task, tab } = answer.settings;
    if (!("text" in edits(this.#root))) this.showPhrase(text);
    this.#root.dataset.shows = task;
    this.#box.inputMode = task === "digits" ? "numeric" : "text";
    const painted = this.#panel.draw({
      parts: { "ed-answer": answer.answer, "ed-pieces": answer.pieces, "ed-view": answer.html },
      widgets: answer.widgets,
      reveal: previous !== undefined || !this.#embedded,
    });
    if (tab !== previous?.settings.tab) {
      const pill = this.#root.querySelector('.navigation .pills [aria-pressed="true"]');
      if (pill instanceof HTMLElement) centreSideways(pill);
    }
    return painted;
  }
}
