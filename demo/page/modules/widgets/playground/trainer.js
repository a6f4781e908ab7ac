// The runs, and the asking that drives them. The host trains for a moment on each order and replies with a frame, so a
// run moves only while this asks. Orders go one at a time. Nothing here needs a browser.

/** @import { Settings } from "#modules/core/transport.js" */

/** @typedef {[number, number]} Point */
/**
 * @typedef {object} Frame What `Watched.frame` in frames.py returns. Grids, attention and the map are in hundredths.
 * @property {number} steps
 * @property {Point[]} training The loss since the step that was asked for.
 * @property {number | null} loss On the unseen inputs, if there are any.
 * @property {number | null} exact
 * @property {number | null} seenExact On the visitor's own training pairs.
 * @property {Point[]} byLength
 * @property {Point[]} seenByLength
 * @property {string} answers As HTML.
 * @property {string} own The answer to the visitor's input, as HTML.
 * @property {string[]} read
 * @property {string[]} written
 * @property {Record<string, number[][]>} grids By their letters.
 * @property {number[][]} [attention]
 * @property {{ points: Point[], groups: string[] }} [map] The last point is the visitor's.
 */
/**
 * @typedef {object} Start A run before its first step.
 * @property {string} id The same for the same settings.
 * @property {Settings} settings
 * @property {Record<string, string>} described
 * @property {Frame} frame
 * @property {number} mostSteps
 */
/** @typedef {{ run?: string, frame?: Frame, set?: Settings, download?: string, fault?: string, gone?: boolean }} Outcome */
/** @typedef {(settings: Settings, order: Record<string, unknown>) => Promise<Outcome>} Ask */

export const MOST_EARLIER = 5;
export const MOST_POINTS = 600;
// In seconds: the aim for the time between frames, and how much of it may go to training.
const FRAME_TIME = 0.16;
const [SHORTEST_STRETCH, LONGEST_STRETCH] = [0.05, 0.13];

/**
 * Keeps a long curve to a bounded number of points, evenly spread.
 * @param {Point[]} points
 */
function thinned(points) {
  if (points.length <= MOST_POINTS) return points;
  const width = (2 * points[points.length - 1][0]) / MOST_POINTS;
  /** @param {number} i */
  const stretch = (i) => Math.floor(points[i][0] / width);
  return points.filter((_, i) => i === 0 || i === points.length - 1 || stretch(i) !== stretch(i - 1));
}

export class Run {
  /** The host's name for it, once it has one. */
  key = "";
  /** The visitor's input that `frame` answers. */
  own = "";
  /** @type {Point[]} */
  training = [];
  /** @type {{ steps: number, reached: () => void } | undefined} Where a lesson stops it. */
  goal;

  /** @param {Start} start */
  constructor(start) {
    this.start = start;
    this.frame = start.frame;
    /** @type {Point[]} */
    this.unseen = start.frame.loss === null ? [] : [[0, start.frame.loss]];
  }

  get steps() {
    return this.frame.steps;
  }

  /** @param {Frame} frame */
  add(frame) {
    if (frame.steps > this.steps) {
      this.training = thinned([...this.training, ...frame.training]);
      if (frame.loss !== null) this.unseen = thinned([...this.unseen, [frame.steps, frame.loss]]);
    }
    this.frame = frame;
  }
}

/**
 * What an earlier run had that the one on show does not. One of another task is told from that task's other runs.
 * @param {Run} other
 * @param {Run} run
 * @param {Run[]} earlier
 */
export function difference(other, run, earlier) {
  const theirs = other.start.described;
  /** @param {Run[]} rivals */
  const unlike = (rivals) =>
    Object.entries(theirs)
      .filter(([key, value]) => rivals.some(({ start }) => start.described[key] !== value))
      .map(([, value]) => value);
  if (theirs.task !== run.start.described.task) {
    return [theirs.task, ...unlike(earlier.filter(({ start }) => start.described.task === theirs.task))].join(", ");
  }
  return unlike([run]).join(", ") || (other.start.id === run.start.id ? "the same settings" : "other pairs");
}

export class Trainer {
  /** @type {Run[]} The oldest first. */
  earlier = [];
  playing = false;
  /** What the visitor has typed for the network to answer. */
  own = "";
  fault = "";
  /** Told of every change. */
  onChange = () => {};
  #ask;
  #asking = false;
  #stepsOwed = 0;
  #stretch = 0.1;
  /** @type {{ run: Run, kind: string, resolve: (outcome: Outcome) => void }[]} */
  #requests = [];

  /**
   * @param {Ask} ask
   * @param {Start} start
   */
  constructor(ask, start) {
    this.#ask = ask;
    this.run = new Run(start);
  }

  /**
   * Turn to the run with these settings: the one on show, an earlier one as it was left, or a new one.
   * @param {Start} start
   */
  show(start) {
    if (start.id === this.run.start.id) return;
    const left = this.earlier.find((run) => run.start.id === start.id);
    this.earlier = this.earlier.filter((run) => run !== left);
    if (start.described.task !== this.run.start.described.task) this.own = "";
    this.#replace(left ?? new Run(start));
  }

  /** Stop, and go back to step 0. */
  reset() {
    this.playing = false;
    this.#replace(new Run(this.run.start));
  }

  forget() {
    this.earlier = [];
    this.onChange();
  }

  play() {
    this.playing = this.run.steps < this.run.start.mostSteps;
    this.#resume();
  }

  /**
   * Play, and stop at a step. It never resolves if the run is left before then.
   * @param {number} steps
   * @returns {Promise<void>}
   */
  playTo(steps) {
    return new Promise((reached) => {
      this.run.goal = { steps, reached };
      this.play();
    });
  }

  pause() {
    this.playing = false;
    this.onChange();
  }

  step() {
    this.playing = false;
    this.#stepsOwed += 1;
    this.#resume();
  }

  /** @param {string} own */
  answer(own) {
    this.own = own;
    this.#resume();
  }

  /**
   * Stop, and ask for something made of the run as it then stands.
   * @param {"use" | "download"} kind
   * @returns {Promise<Outcome>}
   */
  request(kind) {
    this.playing = false;
    return new Promise((resolve) => {
      this.#requests.push({ run: this.run, kind, resolve });
      this.#resume();
    });
  }

  /** @param {Run} next */
  #replace(next) {
    const left = this.run;
    left.goal = undefined;
    if (left.steps > 0) {
      this.earlier = [...this.earlier.filter((run) => run.start.id !== left.start.id), left].slice(-MOST_EARLIER);
    }
    this.run = next;
    this.#stepsOwed = 0;
    this.#resume();
  }

  #resume() {
    this.fault = "";
    this.#askOn();
    this.onChange();
  }

  /** The next order leaves before the last frame is drawn, so that the host works meanwhile. */
  async #askOn() {
    if (this.#asking) return;
    this.#asking = true;
    let awaited = this.#order();
    while (awaited) {
      await awaited;
      awaited = this.fault ? undefined : this.#order();
      this.onChange();
    }
    this.#asking = false;
  }

  /** Sends the next order, if there is anything to ask. */
  #order() {
    const { run } = this;
    const request = this.#requests.shift();
    if (request) return this.#send(request.run, { do: request.kind }).then(request.resolve);
    const last = run.start.mostSteps;
    if (this.playing) return this.#train(run, run.goal?.steps ?? last);
    const owed = this.#stepsOwed;
    this.#stepsOwed = 0;
    if (owed > 0 || run.own !== this.own) return this.#train(run, Math.min(run.steps + owed, last));
    return undefined;
  }

  /**
   * @param {Run} run
   * @param {number} until
   */
  async #train(run, until) {
    const { own } = this;
    const began = performance.now();
    const { frame } = await this.#send(run, { do: "train", since: run.steps, until, seconds: this.#stretch });
    if (!frame) return;
    const spare = FRAME_TIME - (performance.now() - began) / 1000;
    if (frame.steps < until)
      this.#stretch = Math.max(SHORTEST_STRETCH, Math.min(this.#stretch + spare / 2, LONGEST_STRETCH));
    run.own = own;
    run.add(frame);
    const { goal } = run;
    if (run !== this.run || run.steps < (goal?.steps ?? run.start.mostSteps)) return;
    this.playing = false;
    run.goal = undefined;
    goal?.reached();
  }

  /**
   * @param {Run} run
   * @param {Record<string, unknown>} order
   */
  async #send(run, order) {
    const outcome = await this.#ask(run.start.settings, { ...order, run: run.key, own: this.own });
    run.key = outcome.run ?? run.key;
    if (outcome.gone && run === this.run) this.reset();
    if (outcome.fault) {
      this.playing = false;
      this.fault = outcome.fault;
      this.#requests = [];
    }
    return outcome;
  }
}
