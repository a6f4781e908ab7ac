// The address bar, and the steps that Back and Forward take. The browser is passed in, so tests need none.

/** @import { Settings } from "#modules/core/transport.js" */

/**
 * @typedef {object} State What an entry of the history holds besides its address.
 * @property {Record<string, string>} [unlinked] Settings that are too long for an address.
 * @property {Settings[]} [pending] Changes that were asked for, and not yet answered.
 * @property {{ link: string, tab: string }} [left] The view that an embedded page can go back to.
 */
/**
 * @typedef {object} Browser
 * @property {Pick<History, "state" | "pushState" | "replaceState">} history
 * @property {Pick<Location, "pathname" | "search">} location
 * @property {(name: "popstate", listener: () => void) => void} addEventListener
 */
/** @typedef {{ push: boolean, state: State, query: string }} Write */

// WebKit throws after 100 writes in ten seconds. These allow at most 40 + 40.
const WRITES_AT_ONCE = 40;
const MS_PER_FURTHER_WRITE = 250;

/** The browser's history, with writes held back and merged when they come too fast. It reads as if all were made. */
class PacedHistory {
  #browser;
  #allowance = WRITES_AT_ONCE;
  #refilling = false;
  /** @type {Write[]} At most a write to the current entry, and then a new entry. */
  #held = [];

  /** @param {Browser} browser */
  constructor(browser) {
    this.#browser = browser;
    // What is held belongs to the entry that the visitor has just left.
    browser.addEventListener("popstate", () => {
      this.#held = [];
    });
  }

  /** @returns {State} */
  get state() {
    return this.#held.at(-1)?.state ?? this.#browser.history.state ?? {};
  }

  get query() {
    return new URLSearchParams(this.#held.at(-1)?.query ?? this.#browser.location.search);
  }

  /** @param {Write} write */
  write(write) {
    const last = this.#held.at(-1);
    if (last && (last.push || !write.push)) {
      last.state = write.state;
      last.query = write.query;
    } else {
      this.#held.push(write);
    }
    this.#release();
  }

  #release() {
    const { history, location } = this.#browser;
    for (const { push, state, query } of this.#held.splice(0, this.#allowance)) {
      this.#allowance -= 1;
      const address = query ? `?${query}` : location.pathname;
      if (push) history.pushState(state, "", address);
      else history.replaceState(state, "", address);
    }
    if (this.#refilling || this.#allowance === WRITES_AT_ONCE) return;
    this.#refilling = true;
    setTimeout(() => {
      this.#refilling = false;
      this.#allowance += 1;
      this.#release();
    }, MS_PER_FURTHER_WRITE);
  }
}

/**
 * Gradio's and the host's own parameters, such as a private Space's token, stay in the address and join no link.
 * @param {string} key
 */
function staysInAddress(key) {
  return key.startsWith("__") || key === "embed";
}

export class PageHistory {
  #entries;
  /** @type {Settings[] | undefined} A step that is about to be written. */
  #step;

  /** @param {Browser} browser */
  constructor(browser) {
    this.#entries = new PacedHistory(browser);
    /** An embedded page makes no steps, which would take over the Back button of the page around it. */
    this.embedded = ["1", "true"].includes(this.#entries.query.get("embed") ?? "");
    /** Written with the next address. See embedding.js. */
    this.left = this.#entries.state.left;
  }

  /** @returns {Settings} Those of the current entry. */
  get settings() {
    return { ...Object.fromEntries(this.#entries.query), ...this.#entries.state.unlinked };
  }

  /** The changes that the current entry asks for on top of its settings. */
  get pending() {
    return this.#entries.state.pending ?? [];
  }

  /**
   * Give an action its step as soon as its request has left, so that Back undoes it even if it is never answered.
   * @param {Settings[]} changes
   */
  addStep(changes) {
    if (this.embedded) return;
    this.#writeStep();
    this.#step = changes;
    setTimeout(() => this.#writeStep());
  }

  /**
   * Put an answer's settings in the address: in a new step if `push`, unless its action has one already.
   * @param {{ link: string, unlinked: Record<string, string> }} answer
   */
  show({ link, unlinked }, push = false) {
    this.#writeStep();
    const current = { query: this.#entries.query, state: this.#entries.state };
    const query = new URLSearchParams(link);
    for (const [key, value] of current.query) {
      if (staysInAddress(key)) query.set(key, value);
    }
    const state = { unlinked, left: this.left };
    const isNewStep = push && !this.embedded && !current.state.pending;
    const differs = `${query}` !== `${current.query}` || JSON.stringify(state) !== JSON.stringify(current.state);
    if (isNewStep || differs) this.#entries.write({ push: isNewStep, state, query: `${query}` });
  }

  #writeStep() {
    if (!this.#step) return;
    const state = { ...this.#entries.state, pending: this.#step };
    this.#step = undefined;
    this.#entries.write({ push: true, state, query: `${this.#entries.query}` });
  }
}
