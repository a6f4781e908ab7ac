// What the mouse, a finger and the keyboard do in the picture.
import { closestTo, targetOf } from "#modules/core/elements.js";
import { Hover } from "#modules/widgets/network/hover.js";
import { positionOf } from "#modules/widgets/network/stage.js";

/** @import { SideName } from "#modules/widgets/network/run.js" */
/** @import { Network } from "#modules/widgets/network/widget.js" */

/**
 * Open the step, or force the rival, that was pressed.
 * @param {Network} network
 * @param {Event} event
 */
function press(network, event) {
  const mark = closestTo(event, "[data-at], [data-force]");
  if (mark?.dataset.force) network.force(positionOf(mark), Number(mark.dataset.force));
  else if (mark) network.toggleOpen(positionOf(mark));
}

/**
 * A word's band stands for its first step, and any other mark for its own. Elsewhere it is the present position.
 * @param {Network} network
 * @param {Event} event
 */
function pointedAt({ run, at }, event) {
  const band = closestTo(event, "[data-band]")?.dataset.band;
  if (band) {
    const [name, index] = band.split(" ");
    const side = run[/** @type {SideName} */ (name)];
    const word = side.words[Number(index)]; // the initial state's band has none
    return word ? side.offset + word.first : at;
  }
  const group = closestTo(event, "[data-from]");
  return group ? Number(group.dataset.from) : at;
}

/**
 * In a crowded picture, the box with the rivals of the step that is pointed at.
 * @param {Network} network
 */
function rivalsBox({ run, stage, pointed }) {
  if (pointed === null || !run.steps[pointed]?.rivals) return undefined;
  return stage.element.querySelector(`.readout[data-from="${pointed}"] .callout`)?.getBoundingClientRect();
}

/** @param {Network} network */
function listenToPointer(network) {
  const { stage } = network;
  const hover = new Hover();
  let scrubbing = false;

  /** @param {PointerEvent} event */
  const point = (event) => {
    const position = pointedAt(network, event);
    const goal = position === network.pointed ? undefined : rivalsBox(network);
    hover.move(event, goal, () => {
      if (position !== network.pointed) network.point(position);
    });
  };

  stage.element.addEventListener("click", (event) => {
    if (closestTo(event, ".river")) network.scrub(stage.positionUnder(event));
    else press(network, event);
  });
  stage.element.addEventListener("pointerdown", (event) => {
    scrubbing = closestTo(event, ".river") !== null && !stage.flow?.tall;
  });
  stage.element.addEventListener("pointermove", (event) => {
    if (scrubbing && event.buttons) network.scrub(stage.positionUnder(event));
    else if (event.pointerType === "mouse" && !network.playback.playing) point(event);
  });
  stage.element.addEventListener("pointerup", () => {
    scrubbing = false;
  });
  stage.element.addEventListener("pointerleave", () => {
    scrubbing = false;
    hover.leave();
    network.point(network.at);
  });
  return hover;
}

/** @param {Network} network */
function listenToKeys(network) {
  network.stage.element.addEventListener("keydown", (event) => {
    const here = positionOf(targetOf(event));
    if (Number.isNaN(here) || event.altKey || event.ctrlKey || event.metaKey) return;
    const [back, on] = [here - 1, here + 1];
    const to = { ArrowLeft: back, ArrowUp: back, ArrowRight: on, ArrowDown: on, Home: 0, End: Infinity }[event.key];
    if (to !== undefined) {
      event.preventDefault();
      network.seek(to);
      network.stage.opener(network.at)?.focus({ preventScroll: true });
    } else if (event.key === "Enter" || event.key === " ") {
      event.preventDefault();
      press(network, event);
    }
  });
}

/**
 * @param {Network} network
 * @returns {() => void} To be called when the picture goes.
 */
export function listenToGestures(network) {
  const hover = listenToPointer(network);
  listenToKeys(network);
  return () => hover.leave();
}
