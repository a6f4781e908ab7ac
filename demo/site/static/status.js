// The note in the corner: how far a download has come, or why it stopped.

const note = /** @type {HTMLElement} */ (document.getElementById("ed-status"));
const [words, bar, button] = /** @type {[Element, HTMLProgressElement, HTMLElement]} */ ([...note.children]);

/** @type {Record<string, string>} */
const NAMES = {
  model: "the model",
  map: "the phrase map",
  trio: "the three models to compare",
  controls: "their untrained controls",
  untrained: "an untrained network, as a control",
  readers: "the file readers",
};

/** @typedef {{ parts: string[], done: number, total: number, stalled: boolean }} Progress */

/** @param {Progress} progress */
function describe({ parts, done, total, stalled }) {
  const name = NAMES[Object.keys(NAMES).find((part) => parts.includes(part)) ?? ""] ?? "more of the model";
  if (stalled) return `The download of ${name} has stalled. Still trying; what has come is kept.`;
  return done < total ? `Loading ${name} (${Math.ceil(total / 1e6)} MB)` : `Starting ${name}`;
}

/** @param {Progress | null} progress */
export function showProgress(progress) {
  if (!progress && note.className) return;
  Object.assign(note, { hidden: !progress, className: "" });
  if (!progress) return;
  const said = describe(progress);
  if (words.textContent !== said) words.textContent = said;
  bar.value = (0.9 * progress.done) / progress.total; // the rest stands for starting
}

/**
 * @param {string} why
 * @param {() => void} retry
 */
export function showFailure(why, retry) {
  Object.assign(note, { hidden: false, className: "failed" });
  words.textContent = why;
  button.onclick = retry;
}

export function clear() {
  Object.assign(note, { hidden: true, className: "" });
}
