// One short animation at a time.
import { prefersStillness } from "#modules/core/theme.js";

const GLIDE_MS = 300;

export class Glide {
  /** @type {((share: number) => void) | undefined} */
  #step;

  /** @param {(share: number) => void} step It gets the share of the way, from 0 to 1, in each frame. */
  start(step) {
    this.finish();
    this.#step = step;
    const began = performance.now();
    const advance = () => {
      if (this.#step !== step) return;
      const time = (performance.now() - began) / GLIDE_MS;
      if (time >= 1 || prefersStillness()) return this.finish();
      step(1 - (1 - time) ** 3);
      requestAnimationFrame(advance);
    };
    advance();
  }

  /** Jump to the end. */
  finish() {
    const step = this.#step;
    this.stop();
    step?.(1);
  }

  stop() {
    this.#step = undefined;
  }
}
