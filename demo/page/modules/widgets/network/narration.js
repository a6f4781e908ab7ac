// What is happening at a position, in words.
import { html } from "#modules/core/elements.js";
import { NONE } from "#modules/widgets/network/run.js";
import { decimal, share } from "#static/drawing.js";
import { bands } from "#static/network_marks.js";

/** @import { Run, Step } from "#modules/widgets/network/run.js" */

const LONGEST_GUESS = 40; // characters

/**
 * @param {string} words
 * @param {string} [css]
 */
function strong(words, css) {
  return html("b", { class: css }, words);
}

/** @param {Run} run */
function wholeRun(run) {
  if (run.unit !== NONE) {
    const rest = ` alone, one of ${run.size} on each side. Empty the Unit box to see them all.`;
    return ["This is ", strong(`unit ${run.unit}`), rest];
  }
  if (run.live && !run.detailed)
    return ["Type a sentence above, press ", strong("Play"), ", or choose a word to see inside its step."];
  const forcing = run.live ? ", or a rival to have that written" : "";
  return ["Press ", strong("Play"), ` to watch it read and write. Choose a word to see inside${forcing}.`];
}

/** @param {Run} run */
function context(run) {
  const rest = `: ${run.size} numbers, however long the sentence. The decoder sees nothing else of it.`;
  return ["The last state becomes ", strong("c", "yours"), rest];
}

/**
 * @param {Run} run
 * @param {Step} step
 */
function keeping(run, step) {
  const [gate, subject] = run.unit === NONE ? ["Mean z", "it"] : ["z", `unit ${run.unit}`];
  return [strong(`${gate} = ${decimal(step.update)}`, "z"), `: ${subject} keeps ${share(step.update)} of its state`];
}

/**
 * @param {Run} run
 * @param {Step} step
 */
function reading(run, step) {
  const band = bands(run.encoder)[step.word + 1];
  const rest = ` and writes ${share(1 - step.update)} anew. By the end, “${band.text}” holds ${share(band.share)}.`;
  return ["Reads ", strong(`“${step.label}”`), ". ", keeping(run, step), rest];
}

/**
 * For a picture that has no room for the translation so far. A long one keeps its end.
 * @param {Run} run
 * @param {Step} step
 */
function readingWithGuess(run, step) {
  const guess = step.guess ?? "";
  const said = guess.length > LONGEST_GUESS ? `…${guess.slice(-LONGEST_GUESS).replace(/^\S*/, "")}` : guess;
  const soFar = said ? [" So far it would write: ", html("i", {}, said)] : [];
  return ["Reads ", strong(`“${step.label}”`), ". ", keeping(run, step), ".", soFar];
}

/** @param {Step} step */
function whyChosen({ forced, chosen, rivals }) {
  if (forced) return " (you forced it)";
  const wasBeaten = chosen && rivals?.some((rival) => rival.probability > chosen.probability);
  return wasBeaten ? " (the beam’s choice)" : "";
}

/**
 * @param {Run} run
 * @param {Step} step
 */
function writing(run, step) {
  const fed = run.decoder.steps[step.index - 1];
  return [
    fed ? `Fed “${fed.label}” and c, it gives ` : "From c alone, it gives ",
    strong(`“${step.label}”`),
    ` a probability of ${step.chosen?.percent}`,
    `${whyChosen(step)}. `,
    keeping(run, step),
    ".",
  ];
}

/**
 * @param {Run} run
 * @param {number | null} position Null for the whole run.
 * @param {boolean} withGuess
 */
export function narrate(run, position, withGuess) {
  if (position === null) return wholeRun(run);
  const step = run.steps[position];
  if (!step) return context(run);
  if (step.side === "decoder") return writing(run, step);
  return withGuess ? readingWithGuess(run, step) : reading(run, step);
}
