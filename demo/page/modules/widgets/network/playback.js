// The clock that moves a run on by itself.

/** @import { Run } from "#modules/widgets/network/run.js" */

const STEP_MS = 900;
const BRISK_STEP_MS = 420;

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
   * @param {boolean} brisk Whether it is to be watched, rather than read along with.
   */
  play(run, position, listener, brisk = false) {
    if (position === run.steps.length || !this.#root.isConnected) {
      listener.end();
      return;
    }
    // A long sentence plays faster, and c gets time to be read.
    const usual = brisk ? BRISK_STEP_MS : STEP_MS;
    const pace = usual * Math.max(0.4, Math.min(1, 20 / run.steps.length));
    const stay = position === run.contextAt ? 2 * usual : pace;
    this.#root.style.setProperty("--pace", `${0.7 * pace}ms`);
    this.#timer = setTimeout(() => this.play(run, position + 1, listener, brisk), stay);
    listener.reach(position);
  }
}
