// Downloads, uploads and a view's other actions. They go one after another, and no later click cancels them.
import { saveFile } from "#modules/core/elements.js";
import { ask } from "#modules/core/transport.js";

/** @import { Intent } from "#modules/core/controls.js" */
/** @import { Notices } from "#modules/core/notices.js" */
/** @import { Requests } from "#modules/core/requests.js" */
/** @import { Settings } from "#modules/core/transport.js" */
/** @typedef {{ fault?: string, download?: string, set?: Settings }} Outcome */

const LARGEST_FILE = 2_000_000; // as in lists.py. One byte more is sent, so that the host refuses it

/**
 * @param {File} file
 * @returns {Promise<{ name: string, content?: string }>} With its content in base 64.
 */
function encode(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onerror = reject;
    reader.onload = () => resolve({ name: file.name, content: `${reader.result}`.split("base64,").pop() });
    reader.readAsDataURL(file.slice(0, LARGEST_FILE + 1));
  });
}

export class Actions {
  #root;
  #requests;
  #notices;
  #queue = Promise.resolve();
  #started = 0;
  #finished = 0;

  /**
   * @param {HTMLElement} root
   * @param {Requests} requests
   * @param {Notices} notices
   */
  constructor(root, requests, notices) {
    this.#root = root;
    this.#requests = requests;
    this.#notices = notices;
  }

  /**
   * Resolves when the page shows the outcome.
   * @param {Intent} intent
   */
  run(intent) {
    const { settings, changes, shown } = this.#requests;
    // It belongs to the view on screen, even if another has been asked for.
    const changesInView = [...changes, { tab: shown?.settings.tab }];
    this.#started += 1;
    this.#showCounts();
    this.#queue = this.#queue.then(async () => {
      await this.#apply(await this.#ask(intent, settings, changesInView), intent);
      this.#finished += 1;
      this.#showCounts();
    });
    return this.#queue;
  }

  /**
   * @param {Intent} intent
   * @param {Settings} settings
   * @param {Settings[]} changes
   * @returns {Promise<Outcome>}
   */
  async #ask({ action, download, given, file }, settings, changes) {
    const upload = file && (await encode(file).catch(() => undefined));
    if (file && !upload) return { fault: `${file.name} could not be read.` };
    // The private settings as they are now, since an earlier action may have changed them.
    const current = { ...settings, ...this.#requests.private };
    const message = { settings: current, changes, action, download, given, file: upload };
    return ask("action", message);
  }

  /**
   * @param {Outcome} outcome
   * @param {Intent} intent
   */
  async #apply({ download, fault, set }, intent) {
    if (download) saveFile(download, intent.download ?? "");
    if (fault) this.#notices.showErrors([fault]);
    if (set) {
      this.#requests.changes.push(set);
      this.#requests.refresh({ push: true });
      await this.#requests.settled();
    }
  }

  /** For the progress bar in page.css, and for scripts/browser.py. */
  #showCounts() {
    this.#root.dataset.actions = `${this.#started - this.#finished}`;
    this.#root.dataset.actionsDone = `${this.#finished}`;
  }
}
