// Which request is sent, and which answer is drawn. The host remembers no visitor, so each request carries the settings
// of the last answer and every change since: one that is lost or replaced costs nothing. Nothing here needs a browser.

/** @import { Reply, Settings } from "#modules/core/transport.js" */

/**
 * @typedef {object} Answer What `Session.draw` in session.py returns.
 * @property {string} answer The translation, as HTML.
 * @property {string} pieces How the phrase was cut, as HTML.
 * @property {string | null} html The open view. A preview has none if the view is slow, or refuses the phrase.
 * @property {Record<string, unknown>} widgets Each widget's payload, by its name.
 * @property {boolean} poll Whether the view wants to be drawn again shortly.
 * @property {string[]} faults The changes that were refused.
 * @property {Settings & { tab: string, text: string, task: string }} settings
 * @property {string} link The settings that fit in an address.
 * @property {Record<string, string>} unlinked Those that are too long for one.
 * @property {Settings} private Those that never go in one, such as a visitor's own lists.
 */
/**
 * @typedef {object} Occasion What led to an answer.
 * @property {Answer | undefined} previous The answer that it replaces.
 * @property {Settings[]} changes
 * @property {boolean} push Whether it may make a step in the history.
 */
/**
 * @typedef {object} Listener Told how the latest request goes, in this order. It hears no more of a replaced one.
 * @property {(quiet: boolean) => void} asked
 * @property {() => void} overdue The answer is long in coming.
 * @property {() => void} arrivedLate An overdue one has come.
 * @property {(fault: string) => void} failed No answer will come, and nothing further is called.
 * @property {(answer: Answer, occasion: Occasion) => Promise<void>} draw
 * @property {(answer: Answer) => Promise<void>} preview In place of `draw`, for a phrase that is being typed.
 * @property {(serial: number) => void} drawn
 * @property {() => void} idle Nothing is awaited any more.
 */

export const PATIENCE_MS = 10_000;
export const POLL_MS = 1000;

export class Requests {
  /** @type {Answer | undefined} The last answer drawn. */
  shown;
  /** @type {"view" | "preview" | undefined} What the host is working on. */
  awaited;
  #ask;
  #listener;
  #serial = 0;
  /** @type {PromiseWithResolvers<void> | undefined} Resolves when the page is up to date. */
  #waiting;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #polling;

  /**
   * @param {(message: { settings: Settings, changes: Settings[], typing?: boolean }) => Promise<Reply>} ask
   * @param {Listener} listener
   * @param {Settings} privateSettings
   */
  constructor(ask, listener, privateSettings = {}) {
    this.#ask = ask;
    this.#listener = listener;
    this.private = privateSettings;
    /** @type {Settings} Those that `changes` start from. */
    this.settings = { ...privateSettings };
    /** @type {Settings[]} Made since, and not yet answered. */
    this.changes = [];
  }

  /** Whether the page is behind what was asked for. It still is after a failure. */
  get busy() {
    return this.#waiting !== undefined;
  }

  /** @returns {Settings} As they will be once every change is answered, so far as the browser can tell. */
  get asked() {
    return Object.assign({}, this.settings, ...this.changes);
  }

  /** Resolves when the page is up to date. */
  async settled() {
    await this.#waiting?.promise;
  }

  /**
   * Start again from an address, as on arriving or going back. The private settings stay.
   * @param {Settings} linked
   * @param {Settings[]} changes
   */
  restart(linked, changes) {
    this.settings = { ...linked, ...this.private };
    this.changes = [...changes];
  }

  /**
   * The unanswered changes and a new one, without what is private. Nothing, if the new one alters no other setting.
   * @param {Settings} change
   * @returns {Settings[] | undefined}
   */
  stepFor(change) {
    /** @param {Settings} settings */
    const publicEntries = (settings) => Object.entries(settings).filter(([key]) => !(key in this.private));
    const now = this.asked;
    if (publicEntries(change).every(([key, value]) => `${value}` === `${now[key]}`)) return undefined;
    return [...this.changes, change].map((settings) => Object.fromEntries(publicEntries(settings)));
  }

  /** Ask for the page as it stands after every change so far. A `quiet` request is not the visitor's own. */
  async refresh({ push = false, quiet = false } = {}) {
    await this.#request({ settings: this.settings, changes: this.changes }, quiet, (answer) => {
      const occasion = { previous: this.shown, changes: this.changes, push };
      this.#adopt(answer);
      return this.#listener.draw(answer, occasion);
    });
  }

  /**
   * Ask for the page as it would stand with a phrase that is still being typed. The answer is shown and not adopted,
   * so a keystroke changes no setting, and one that is taken back has cost nothing.
   * @param {string} text
   */
  async preview(text) {
    const message = { settings: this.settings, changes: [...this.changes, { text }], typing: true };
    await this.#request(message, false, (answer) => this.#listener.preview(answer));
  }

  /**
   * @param {{ settings: Settings, changes: Settings[], typing?: boolean }} message
   * @param {boolean} quiet
   * @param {(answer: Answer) => Promise<void>} draw
   */
  async #request(message, quiet, draw) {
    this.#serial += 1;
    const serial = this.#serial;
    const replaced = () => serial !== this.#serial;
    clearTimeout(this.#polling);
    this.#waiting ??= Promise.withResolvers();
    this.awaited = message.typing ? "preview" : "view";
    this.#listener.asked(quiet);

    const reply = await this.#reply(this.#ask(message), replaced);
    if (replaced()) return;
    this.awaited = undefined;
    if (reply.fault) {
      this.#listener.failed(reply.fault);
      return;
    }

    const answer = /** @type {Answer} */ (reply);
    await draw(answer);
    if (replaced()) return;

    this.#listener.drawn(serial);
    this.#waiting?.resolve();
    this.#waiting = undefined;
    this.#listener.idle();
    if (answer.poll && !message.typing && !replaced()) {
      this.#polling = setTimeout(() => this.refresh({ quiet: true }), POLL_MS);
    }
  }

  /**
   * @param {Promise<Reply>} asked
   * @param {() => boolean} replaced
   */
  async #reply(asked, replaced) {
    let overdue = false;
    const timer = setTimeout(() => {
      overdue = true;
      if (!replaced()) this.#listener.overdue();
    }, PATIENCE_MS);
    const reply = await asked;
    clearTimeout(timer);
    if (overdue && !replaced()) this.#listener.arrivedLate();
    return reply;
  }

  /** @param {Answer} answer */
  #adopt(answer) {
    this.shown = answer;
    this.settings = answer.settings;
    this.private = answer.private;
    this.changes = [];
  }
}
