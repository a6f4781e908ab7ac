// The Network view: one run of the network, played in the browser. This holds where the visitor is in it, and the
// files beside it are its parts.
import { closestTo } from "#modules/core/elements.js";
import { covered, gently, reveal } from "#modules/core/scrolling.js";
import { playsOnArrival } from "#modules/widgets/network/arrival.js";
import { listenToGestures } from "#modules/widgets/network/gestures.js";
import { Playback } from "#modules/widgets/network/playback.js";
import { Player } from "#modules/widgets/network/player.js";
import { NONE, prepare, unpackVectors } from "#modules/widgets/network/run.js";
import { Sheet } from "#modules/widgets/network/sheet.js";
import { Stage } from "#modules/widgets/network/stage.js";
import { save } from "#static/drawing.js";

/** @import { Send } from "#modules/core/controls.js" */
/** @import { Keep, MakeWidget } from "#modules/core/widgets.js" */
/** @import { Choices, Payload } from "#modules/widgets/network/run.js" */

/** @param {() => void} then */
function oncePageIsDrawn(then) {
  document.addEventListener("encdec:drawn", then, { once: true });
}

export class Network {
  /** @type {number | null} The present position. Null is the whole run, with no step singled out. */
  at = null;
  /** @type {number | null} The position that the caption speaks of. */
  pointed = null;
  stage = new Stage(() => this.#layOut());
  #root;
  #send;
  #keep;
  #payload;
  #player;
  #sheet;
  #stopListening;
  /** @type {Choices} */
  #choices = { vectors: null, unit: NONE, detailed: false, slight: false };
  #spread = false;
  /** Whether the present position is open in the sheet. */
  #open = false;
  #awaitsVectors = false;

  /**
   * @param {HTMLElement} root
   * @param {Send} send
   * @param {Keep} keep
   * @param {Payload} payload
   */
  constructor(root, send, keep, payload) {
    this.#root = root;
    this.#send = send;
    this.#keep = keep;
    this.#payload = payload;
    this.playback = new Playback(root);
    this.#player = new Player({
      togglePlaying: () => this.#togglePlaying(),
      step: (by) => this.#step(by),
      seek: (position) => this.seek(position),
      follow: (unit) => this.#follow(unit),
      toggleNumbers: () => this.#toggleNumbers(),
      toggleRivals: () => this.#choose({ slight: !this.#choices.slight }),
      toggleSpread: () => this.#toggleSpread(),
    });
    this.#sheet = new Sheet({
      step: (by) => this.#step(by),
      follow: (unit) => this.#follow(unit),
      close: () => this.#close(),
    });
    root.classList.add("network");
    root.replaceChildren(this.#player.element, this.stage.element, this.#sheet.element);
    root.addEventListener("keydown", ({ key }) => {
      if (key === "Escape" && this.#open) this.#close();
    });
    this.#stopListening = listenToGestures(this);

    this.#startOver(payload);
    this.#choices.vectors = payload.vectors && unpackVectors(payload.vectors);
    this.run = prepare(payload, this.#choices);
    this.#layOut();
    if (document.querySelector(".guide")) return; // which finds its own way to what it shows
    if (this.#open) oncePageIsDrawn(() => this.#revealOpened("instant"));
    else if (playsOnArrival((event) => this.#interrupt(event))) this.#play(0, true);
  }

  /** @param {Payload} payload A later answer's. */
  update(payload) {
    if (payload === this.#payload) return; // a change of theme, which the styles follow by themselves
    const isSameRun = payload.run === this.#payload.run;
    // An answer that only brings the vectors or the guesses must not undo what was done while it was on its way.
    const completesRun = isSameRun && (this.#awaitsVectors || this.#payload.typing);
    if (completesRun) oncePageIsDrawn(() => this.#remember());
    else this.#startOver(payload);
    this.#payload = payload;
    this.#awaitsVectors = false;
    const known = isSameRun ? this.#choices.vectors : null;
    this.#choose({ vectors: payload.vectors ? unpackVectors(payload.vectors) : known });
  }

  /** @param {string} format */
  async save(format) {
    if (this.stage.flow) await save(this.stage.flow.node, this.run.title, "network", format);
  }

  remove() {
    this.playback.stop();
    this.#stopListening();
    this.stage.remove();
  }

  /**
   * Speak of a position, without going there.
   * @param {number | null} position
   */
  point(position) {
    this.pointed = position;
    const { flow } = this.stage;
    this.#player.narrate(this.run, position, Boolean(flow?.brief && flow.tall));
    this.stage.highlight(position === null ? null : this.run.steps[position], position !== this.at);
  }

  /**
   * Stop playing, and go to a position.
   * @param {number} position
   */
  scrub(position) {
    this.#pause();
    if (this.#within(position) !== this.at) this.#go(position);
  }

  /**
   * As `scrub`, and bring it into sight.
   * @param {number} position
   */
  seek(position) {
    this.scrub(position);
    this.#reveal();
  }

  /** @param {number} position */
  toggleOpen(position) {
    if (this.#open && position === this.at) {
      this.#close();
      return;
    }
    this.#pause();
    this.#open = true;
    this.#go(position);
    this.#revealOpened(gently());
  }

  /**
   * Have the decoder write another token at a position, and go on from there.
   * @param {number} position
   * @param {number} token
   */
  force(position, token) {
    this.#pause();
    const earlier = this.run.decoder.steps.filter((step) => step.at < position);
    this.#send({ set: { prefix: [...earlier.map((step) => step.chosen?.id), token] } });
  }

  get #last() {
    return this.run.steps.length - 1;
  }

  /** @param {number} position */
  #within(position) {
    return Math.max(0, Math.min(this.#last, position));
  }

  /** @param {Payload} payload Its settings say what is open. */
  #startOver({ cell, follow, details, units, encoder, decoder }) {
    this.playback.stop();
    this.#open = cell !== NONE;
    this.at = this.#open ? Math.min(cell, encoder.steps.length + decoder.steps.length) : null;
    this.#choices.detailed = details > 0;
    this.#choices.unit = follow < units ? follow : NONE;
    this.#player.showUnit(this.#choices.unit, units);
  }

  /** @param {Partial<Choices>} choices */
  #choose(choices) {
    Object.assign(this.#choices, choices);
    this.run = prepare(this.#payload, this.#choices);
    this.#layOut();
  }

  /** @param {number} unit */
  #follow(unit) {
    this.#player.showUnit(unit, this.run.units);
    this.#choose({ unit });
    this.#remember();
  }

  /** The address follows what is open. The vectors, which are most of the data, are asked for when first needed. */
  #remember() {
    const { vectors, unit, detailed } = this.#choices;
    const position = { cell: this.#open ? (this.at ?? NONE) : NONE, follow: unit, details: detailed ? 1 : NONE };
    const needsVectors = this.#open || unit !== NONE;
    const { worksheet } = this.#payload;
    const lacksWorksheet = this.#open && worksheet && worksheet.cell !== this.at;
    if (((needsVectors && !vectors) || lacksWorksheet) && !this.#awaitsVectors) {
      this.#awaitsVectors = true;
      this.#send({ set: position });
    } else {
      this.#keep(position);
    }
  }

  #layOut() {
    const { focused } = this.stage;
    const flow = this.stage.layOut(this.run, this.#spread);
    if (!flow) return;
    this.#root.classList.toggle("downwards", Boolean(flow.tall));
    this.#player.showToggles(this.run, flow, this.#spread);
    this.#show();
    this.stage.opener(focused)?.focus({ preventScroll: true });
  }

  #show() {
    const reached = this.at ?? this.#last;
    this.point(this.at);
    this.stage.showPosition(this.at, reached, this.#open);
    this.#player.showProgress(reached, this.#last, this.playback.playing);
    this.#root.dataset.position = `${this.at ?? ""}`;
    if (this.#open) this.#sheet.show(this.run, reached, this.#choices.unit);
    else this.#sheet.hide();
    this.#sheet.worksheet.show(this.#payload.worksheet, reached);
  }

  /** @param {number} position */
  #go(position) {
    this.at = this.#within(position);
    this.#show();
    if (this.#open) this.#remember();
  }

  /** @param {number} by */
  #step(by) {
    const wholeRunAt = by > 0 ? -1 : this.#last;
    this.#pause();
    this.#go((this.at ?? wholeRunAt) + by);
    this.#reveal();
  }

  #togglePlaying() {
    if (this.playback.playing) {
      this.#pause();
      return;
    }
    this.#play(this.at === null || this.at === this.#last ? 0 : this.at + 1, false);
  }

  /**
   * @param {number} first
   * @param {boolean} unasked Then it is brisk, and scrolls nothing.
   */
  #play(first, unasked) {
    /** @param {number} position */
    const reach = (position) => {
      this.#go(position);
      if (!unasked) this.#reveal();
    };
    this.playback.play(this.run, first, { reach, end: () => this.#endPlaying() }, unasked);
  }

  #endPlaying() {
    if (!this.playback.playing) return;
    if (!this.#open) this.at = null;
    this.#pause();
  }

  /** @param {Event} event A visitor's first act. Unless it is on the player, they get the whole picture. */
  #interrupt(event) {
    const isOnPlayer = event.target instanceof Element && closestTo(event, ".transport > :not(.numbers)");
    if (!isOnPlayer) this.#endPlaying();
  }

  #pause() {
    if (!this.playback.playing) return;
    this.playback.stop();
    this.#show();
  }

  #toggleNumbers() {
    this.#choose({ detailed: !this.#choices.detailed });
    this.#remember();
  }

  #toggleSpread() {
    this.#spread = !this.#spread;
    this.#layOut();
    this.#reveal();
  }

  #close() {
    const last = this.at;
    this.playback.stop();
    this.#open = false;
    this.at = null;
    this.#show();
    this.#remember();
    this.stage.opener(last)?.focus();
  }

  /** Bring the present position into sight, or c if there is none. */
  #reveal() {
    this.stage.reveal(this.at ?? this.run.contextAt, () => {
      const bottom = this.#open ? this.#sheet.element.getBoundingClientRect().top - 8 : innerHeight - covered() - 60;
      return [this.#player.element.offsetHeight + 8, bottom];
    });
  }

  /**
   * Below a wide picture the sheet may be out of sight. Over a tall one it may cover its own step.
   * @param {ScrollBehavior} behavior
   */
  #revealOpened(behavior) {
    if (this.stage.flow?.tall) this.#reveal();
    else reveal(this.#sheet.element, behavior);
  }
}

/** @type {MakeWidget} */
export function network(root, send, keep) {
  /** @type {Network | undefined} Made from the first payload. */
  let view;
  return {
    draw(payload) {
      if (view) view.update(payload);
      else view = new Network(root, send, keep, payload);
    },
    save: (format) => view?.save(format),
    remove: () => view?.remove(),
  };
}
