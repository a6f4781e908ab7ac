// The page with a host behind it. What a visitor does becomes a request and a step in the history, and the answer is
// put on the screen.
import { Actions } from "#modules/core/actions.js";
import { Drafts } from "#modules/core/drafts.js";
import { edits, hasLiveEdit, takeEdits } from "#modules/core/edits.js";
import { phraseBox } from "#modules/core/elements.js";
import { offerWayBack } from "#modules/core/embedding.js";
import { PageHistory } from "#modules/core/history.js";
import { Notices } from "#modules/core/notices.js";
import { Panel } from "#modules/core/panel.js";
import { Requests } from "#modules/core/requests.js";
import { Screen } from "#modules/core/screen.js";
import { restore, saveOnLeaving } from "#modules/core/storage.js";
import { Tabs } from "#modules/core/tabs.js";
import { ask } from "#modules/core/transport.js";
import { listenToTyping, Typing } from "#modules/core/typing.js";

/** @import { Intent } from "#modules/core/controls.js" */
/** @import { Answer, Listener, Occasion } from "#modules/core/requests.js" */
/** @import { Settings } from "#modules/core/transport.js" */
/** @import { WidgetKinds } from "#modules/core/widgets.js" */

const UNSET = -1;

/**
 * @param {Answer} one
 * @param {Answer} other
 */
function haveSameAddress(one, other) {
  return one.link === other.link && JSON.stringify(one.unlinked) === JSON.stringify(other.unlinked);
}

export class Controller {
  #root;
  #history = new PageHistory(window);
  #tabs;
  #screen;
  #drafts;
  #actions;
  #typing = new Typing({
    preview: () => this.#preview(),
    finish: () => this.#finishTyping(),
    mustWait: () => this.#awaitsLongJob(),
  });
  #askedAt = 0;
  /** A drag is one step of the history, however many answers it takes. */
  #dragging = false;

  /**
   * @param {HTMLElement} root
   * @param {WidgetKinds} kinds
   * @param {string} [slowMessage] What to say when an answer is long in coming.
   */
  constructor(root, kinds, slowMessage) {
    const saved = restore();
    /** @param {Intent} intent */
    const send = (intent) => this.send(intent);
    this.#root = root;
    this.notices = new Notices(root);
    this.requests = new Requests((message) => ask("view", message), this.#listener(slowMessage), saved.private);
    this.requests.restart(this.#history.settings, saved.changes ?? this.#history.pending);
    const panel = new Panel(root, {
      kinds,
      send,
      keep: (set) => this.#keep(set),
      settled: () => this.requests.settled(),
    });
    this.#tabs = new Tabs(root, send);
    this.#screen = new Screen(root, panel, this.#history.embedded, this.requests.settings);
    this.#drafts = new Drafts(root, saved.drafts);
    this.#actions = new Actions(root, this.requests, this.notices);

    listenToTyping(phraseBox(root), this.#typing);
    saveOnLeaving(() => ({
      private: this.requests.private,
      changes: this.requests.changes,
      drafts: this.#drafts.all(),
    }));
    addEventListener("popstate", () => this.#goTo(this.#history.settings, this.#history.pending));
  }

  /**
   * Do what the visitor asked. Resolves when the page shows it.
   * @param {Intent} intent
   */
  async send(intent) {
    const { set = {}, live = false, quiet = false } = intent;
    const isUnderFinger = live && !intent.set; // letting go sets the value
    if (isUnderFinger && this.requests.busy) return; // it goes with the next request

    this.#typing.stop();
    const change = { ...takeEdits(this.#root), ...set }; // whatever is typed in a box goes along
    const isChange = Object.keys(change).length > 0;
    const isAction = Boolean(intent.action || intent.download);
    const push = !(live && this.#dragging);
    this.#dragging = isUnderFinger;

    const step = push && this.requests.stepFor(change);
    if (step) this.#history.addStep(step);
    if (isChange) this.requests.changes.push(change);

    this.#screen.expect(change);
    if (set.text !== undefined) this.#screen.showPhrase(set.text);
    if (set.tab) this.#tabs.select(set.tab);
    this.notices.clear();

    const isUnderWay = !step && this.requests.awaited === "view" && `${Object.keys(change)}` === "text";
    if ((isChange || !isAction) && !isUnderWay) this.requests.refresh({ push, quiet });
    if (isAction) await this.#actions.run(intent);
    else await this.requests.settled();
  }

  #preview() {
    const text = phraseBox(this.#root).value;
    if (!this.requests.busy && this.#screen.showsPhrase(text)) return;
    this.#screen.startTyping();
    this.#screen.expect({ text });
    this.requests.preview(text);
  }

  /** If the preview shows it already, the visitor is not kept waiting. */
  #finishTyping() {
    const text = phraseBox(this.#root).value;
    this.send({ set: { text }, quiet: !this.requests.busy && this.#screen.showsView(text) });
  }

  /** Python lists the views that may have a long job, which a further request would end. */
  #awaitsLongJob() {
    const views = this.#root.dataset.longJobs?.split(" ") ?? [];
    return this.requests.awaited === "view" && views.includes(`${this.requests.asked.tab}`);
  }

  /** Enter whatever is typed, and resolve when the page is up to date. */
  async catchUp() {
    if (Object.keys(edits(this.#root)).length) await this.send({});
    else await this.requests.settled();
  }

  /**
   * A widget's own position, such as the open step, joins the settings and the address. Nothing is asked or redrawn.
   * @param {Record<string, number>} position
   */
  #keep(position) {
    const { busy, settings, shown } = this.requests;
    if (busy || !shown || this.#typing.active) return;
    const link = new URLSearchParams(shown.link);
    for (const [key, value] of Object.entries(position)) {
      settings[key] = value;
      // Inside the guide, a link without the setting would get the step's own value.
      if (value === UNSET && !settings.guide) link.delete(key);
      else link.set(key, `${value}`);
    }
    shown.link = `${link}`;
    this.#history.show(shown);
  }

  /**
   * @param {Settings} linked
   * @param {Settings[]} changes
   */
  #goTo(linked, changes) {
    this.#typing.stop();
    takeEdits(this.#root);
    this.requests.restart(linked, changes);
    this.#screen.markOutdated();
    this.#screen.endTyping();
    this.requests.refresh();
  }

  /**
   * @param {Answer} answer
   * @param {Occasion} occasion
   */
  #draw(answer, occasion) {
    const { previous, push } = occasion;
    const holdPicture = this.#screen.notePicture(occasion);
    if (this.#history.embedded) {
      offerWayBack(this.#root, this.#history, answer, previous, (linked) => this.#goTo(linked, []));
    }
    this.#history.show(answer, push && previous !== undefined && !haveSameAddress(answer, previous));
    this.#tabs.select(answer.settings.tab);
    if (answer.faults.length) this.notices.showErrors(answer.faults);
    if (!this.#typing.active) this.#screen.endTyping();
    this.#typing.roundTripMs /= 2; // so that one slow preview does not end them for good
    const painted = this.#screen.draw(answer, previous);
    holdPicture();
    return painted;
  }

  /**
   * @param {string} [slowMessage]
   * @returns {Listener}
   */
  #listener(slowMessage) {
    const retry = () => this.send({});
    return {
      asked: (quiet) => {
        this.#askedAt = Date.now();
        this.#screen.markPending(quiet);
      },
      overdue: () => {
        if (slowMessage) this.notices.offerRetry(slowMessage, retry);
      },
      arrivedLate: () => {
        if (slowMessage) this.notices.clear();
      },
      failed: (fault) => {
        this.#screen.markFailed();
        this.#typing.resume();
        this.notices.offerRetry(fault, retry, "error");
      },
      draw: (answer, occasion) => this.#draw(answer, occasion),
      preview: (answer) => {
        this.#typing.roundTripMs = Date.now() - this.#askedAt;
        return this.#screen.draw(answer, this.requests.shown);
      },
      drawn: (serial) => {
        this.#drafts.restore();
        this.#screen.markDrawn(serial);
      },
      idle: () => {
        document.dispatchEvent(new CustomEvent("encdec:drawn"));
        this.#typing.resume();
        if (hasLiveEdit(this.#root)) this.send({ live: true });
      },
    };
  }
}
