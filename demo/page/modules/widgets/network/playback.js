// The clock that moves a run on by itself.

/** @import { Run } from "#modules/widgets/network/run.js" */

const STEP_MS = 900;

export class Playback {
  #root;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {HTMLElement} root Its transitions keep pace, and playing ends when it leaves the page. */
  constructor(root) {
    this.#root = root;
  }

  get playing() {
    return this.#timer !== undefined;
  }

  stop() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  /**
   * Reach `position` now, and each later one in its time.
   * @param {Run} run
   * @param {number} position
   * @param {{ reach: (position: number) => void, end: () => void }} listener
   */
  play(run, position, listener) {
    if (position === run.steps.length || !this.#root.isConnected) {
      listener.end();
      return;
    }
    // A long sentence plays faster, and c gets time to be read.
    const pace = STEP_MS * Math.max(0.4, Math.min(1, 20 / run.steps.length));
    const stay = position === run.contextAt ? 2 * STEP_MS : pace;
    this.#root.style.setProperty("--pace", `${0.7 * pace}ms`);
    this.#timer = setTimeout(() => this.play(run, position + 1, listener), stay);
    listener.reach(position);
  }
}
