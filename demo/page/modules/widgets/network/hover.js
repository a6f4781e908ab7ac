// Which step the mouse means. On its way to a step's rivals it crosses other steps, and those count only if it turns
// aside or rests.

/** @typedef {{ x: number, y: number }} Point */

const RESTING_MS = 400;
const SLACK = 3; // pixels

/**
 * Whether the mouse is in the funnel that opens upwards from where it set out to the foot of a box.
 * @param {Point} start
 * @param {Point} mouse
 * @param {DOMRect} goal
 */
function headsFor(start, { x, y }, goal) {
  if (y > start.y || start.y <= goal.bottom || y < goal.top) return false;
  const progress = Math.min(1, (start.y - y + SLACK) / (start.y - goal.bottom));
  const left = start.x + progress * (goal.left - start.x);
  const right = start.x + progress * (goal.right - start.x);
  return x >= left - SLACK && x <= right + SLACK;
}

export class Hover {
  /** @type {Point | undefined} Where the mouse last counted. */
  #anchor;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #resting;

  /**
   * @param {MouseEvent} event
   * @param {DOMRect | undefined} goal The rivals that the mouse may be on its way to.
   * @param {() => void} settle Called once the mouse means what it is over.
   */
  move(event, goal, settle) {
    clearTimeout(this.#resting);
    const mouse = { x: event.clientX, y: event.clientY };
    const arrive = () => {
      this.#anchor = mouse;
      settle();
    };
    if (goal && this.#anchor && headsFor(this.#anchor, mouse, goal)) this.#resting = setTimeout(arrive, RESTING_MS);
    else arrive();
  }

  leave() {
    clearTimeout(this.#resting);
    this.#anchor = undefined;
  }
}
