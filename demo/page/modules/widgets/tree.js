// The Search tree view. Python sends the whole search, and this steps through it with no request.
import { closestTo, find, findAll } from "#modules/core/elements.js";
import { noteFocus } from "#modules/core/focus.js";
import { fill } from "#modules/core/morph.js";
import { save } from "#static/drawing.js";

/** @import { MakeWidget } from "#modules/core/widgets.js" */

/**
 * @typedef {object} Search What tabs/candidates/tree_view.py sends.
 * @property {string} html The buttons, the key and the tree.
 * @property {string} finished What is said of the finished search, as HTML.
 * @property {string[]} steps What is said of each step.
 * @property {number} stage The move to show, counted from 0 over all steps.
 * @property {string} title For a saved picture.
 */

const MOVES = ["expand", "score", "prune"];
const FINISHED = -1;

/**
 * The stage that a button leads to.
 * @param {string} go "next", "previous", "end", or the place of a move in the open step.
 * @param {number} stage
 * @param {number} steps
 */
function stageAfter(go, stage, steps) {
  if (go === "end") return FINISHED;
  if (go === "previous") return Math.max(stage - 1, 0);
  if (go === "next") return stage + 1 < steps * MOVES.length ? stage + 1 : FINISHED;
  return stage - (stage % MOVES.length) + Number(go);
}

/**
 * How a node looks, given only what the search knew at that move.
 * @param {HTMLElement} node
 * @param {number} now The open step.
 * @param {string} move
 */
function lookOf({ dataset }, now, move) {
  const step = Number(dataset.step);
  const decided = move === "prune" ? now : now - 1;
  if (move === "finished") return dataset.ends;
  if (step > now) return "unborn";
  if (step > decided) return "weighed";
  if (dataset.ends === "pruned") return "pruned";
  return Number(dataset.life) >= decided ? "candidate" : "kept";
}

/** @type {MakeWidget} */
export function tree(element, _send, keep) {
  /** @type {Search} */
  let search;
  let stage = FINISHED;
  /** An answer that was already on its way knows nothing of a press. */
  let pressedWhileWaiting = false;

  function show() {
    const move = stage === FINISHED ? "finished" : MOVES[stage % MOVES.length];
    const now = stage === FINISHED ? search.steps.length : Math.floor(stage / MOVES.length) + 1;
    const isUndecided = move === "expand" || move === "score";
    element.dataset.move = move;
    for (const node of findAll(element, "g[data-step]")) node.dataset.look = lookOf(node, now, move);
    for (const spot of findAll(element, ".spots > *")) {
      spot.hidden = Number(spot.dataset.step) > (isUndecided ? now - 1 : now);
    }
    for (const [place, pill] of findAll(element, ".pills > *").entries()) pill.ariaPressed = `${MOVES[place] === move}`;
    find(element, '[data-go="previous"]').ariaDisabled = `${stage === 0}`;
    fill(find(element, ".told"), stage === FINISHED ? search.finished : search.steps[now - 1]);
    if (stage !== FINISHED) bringIntoSight(now);
  }

  /** @param {number} step */
  function bringIntoSight(step) {
    const box = /** @type {SVGRectElement} */ (element.querySelector(`g[data-step="${step}"] rect`));
    const scroller = find(element, ".scroller");
    scroller.scrollLeft = box.x.baseVal.value + box.width.baseVal.value + 40 - scroller.clientWidth;
  }

  element.addEventListener("click", (event) => {
    const go = closestTo(event, "[data-go]")?.dataset.go;
    if (!go) return;
    stage = stageAfter(go, stage, search.steps.length);
    pressedWhileWaiting = element.closest('[aria-busy="true"]') !== null;
    if (go === "end") find(element, '[data-go="next"]').focus(); // this button is about to go
    show();
    keep({ stage });
  });

  return {
    /** @param {Search} next */
    draw(next) {
      if (next === search) return; // the styles follow the theme
      const keepsPlace = pressedWhileWaiting && `${next.steps}` === `${search.steps}`;
      if (keepsPlace) document.addEventListener("encdec:drawn", () => keep({ stage }), { once: true });
      else stage = next.stage;
      pressedWhileWaiting = false;
      search = next;
      const restoreFocus = noteFocus(element);
      fill(element, search.html);
      show();
      restoreFocus();
    },
    save: (format) => save(/** @type {SVGSVGElement} */ (element.querySelector("svg")), search.title, "tree", format),
  };
}
