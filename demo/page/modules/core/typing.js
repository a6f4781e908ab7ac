// When the phrase box is translated: after a short pause for a preview, and for good after a longer one.
// Nothing here needs a browser.

/**
 * @typedef {object} Listener
 * @property {() => void} preview The visitor has paused, and may go on.
 * @property {() => void} finish They have stopped.
 * @property {() => boolean} mustWait Whether a request now would restart slow work. `resume` ends the wait.
 */

// benchmarks/load.py types by the same rule.
export const SHORT_PAUSE_MS = 200;
export const LONG_PAUSE_MS = 1200;
const ROUND_TRIPS = 2;

export class Typing {
  /** Whether there are keystrokes that have not been finished. */
  active = false;
  /** How long the last answer took. A busy host is asked for fewer previews. */
  roundTripMs = 0;
  #listener;
  #waiting = false;
  /** @type {ReturnType<typeof setTimeout>[]} */
  #timers = [];

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  /** @param {boolean} composing Whether an input method is still making its text, which is left alone till then. */
  keystroke(composing = false) {
    this.stop();
    this.active = true;
    if (composing) return;
    const pause = Math.max(SHORT_PAUSE_MS, ROUND_TRIPS * this.roundTripMs);
    this.#timers = [setTimeout(() => this.finish(), LONG_PAUSE_MS)];
    if (pause < LONG_PAUSE_MS) this.#timers.push(setTimeout(() => this.#preview(), pause));
  }

  /** As after the longer pause. */
  finish() {
    if (!this.active || this.#waits()) return;
    this.stop();
    this.#listener.finish();
  }

  /** The slow work is done. */
  resume() {
    if (this.#waiting) this.keystroke();
  }

  /** What is typed has been sent in some other way, or dropped. */
  stop() {
    this.#timers.splice(0).forEach(clearTimeout);
    this.active = false;
    this.#waiting = false;
  }

  #preview() {
    if (!this.#waits()) this.#listener.preview();
  }

  #waits() {
    this.#waiting = this.#listener.mustWait();
    return this.#waiting;
  }
}

/**
 * Leaving the box finishes at once, so a click elsewhere never meets a picture of another phrase.
 * @param {HTMLTextAreaElement} box
 * @param {Typing} typing
 */
export function listenToTyping(box, typing) {
  box.addEventListener("input", (event) => typing.keystroke(event instanceof InputEvent && event.isComposing));
  box.addEventListener("compositionend", () => typing.keystroke());
  box.addEventListener("blur", () => typing.finish());
}
