// Putting an answer on the screen, and marking the page while one is awaited. page.css styles the marks.
import { edits } from "#modules/core/edits.js";
import { find, phraseBox } from "#modules/core/elements.js";
import { centreSideways } from "#modules/core/scrolling.js";

/** @import { Panel } from "#modules/core/panel.js" */
/** @import { Answer, Occasion } from "#modules/core/requests.js" */
/** @import { Settings } from "#modules/core/transport.js" */

/** The settings that decide what the search finds. */
const RUN_SETTINGS = ["task", "text", "prefix", "beam", "penalty"];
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
  /** @type {Answer | undefined} What is on screen, be it a preview. */
  #answer;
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

  /** @param {Settings} change One that has been asked for. It may lead to another run. */
  expect(change) {
    const shown = this.#answer?.settings;
    if (RUN_SETTINGS.some((key) => key in change && `${change[key]}` !== `${shown?.[key]}`)) this.markOutdated();
  }

  /** @param {string} text A space at its end makes no other phrase. */
  showsPhrase(text) {
    return this.#answer?.settings.text.trim() === text.trim();
  }

  /** @param {string} text Whether the view, and not only the translation, is of it. */
  showsView(text) {
    return this.showsPhrase(text) && this.#answer?.html !== null;
  }

  /** Half a phrase is no mistake, so the styles hold back warnings. The view does not jump up as they go. */
  startTyping() {
    const hero = find(this.#root, ".hero");
    hero.style.minHeight = `${hero.offsetHeight}px`;
    this.#root.classList.add("typing");
  }

  endTyping() {
    find(this.#root, ".hero").style.minHeight = "";
    this.#root.classList.remove("typing");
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
    this.#root.classList.remove("late");
    this.#root.classList.toggle("outdated", this.#answer?.html === null);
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
    this.#box.inputMode = task === "digits" || task === "bits" ? "numeric" : "text";
    this.#answer = answer;
    this.#root.classList.toggle("behind", answer.html === null);
    const parts = { "ed-answer": answer.answer, "ed-pieces": answer.pieces };
    if (answer.html === null) {
      this.#panel.fill(parts);
      return Promise.resolve();
    }
    const painted = this.#panel.draw({
      parts: { ...parts, "ed-view": answer.html },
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
