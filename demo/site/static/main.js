// The static host's end of the page's lines. Behind it is worker.js, and until that is ready, stored answers.
import { connect, fail, receive } from "#modules/core/transport.js";
import { start } from "#modules/entries/page.js";
import { diagnoseScripts, fault } from "./faults.js";
import { clear, showFailure, showProgress } from "./status.js";
import { storedAnswer } from "./stored.js";
import { watchForUpdates } from "./updates.js";

/**
 * @typedef {object} Site What build.py writes into the page.
 * @property {Record<string, import("./pieces.js").Part>} parts
 * @property {{ link: string, state: Record<string, unknown>, address: string, parts: string[] }[]} stored
 * @property {Record<string, unknown>} defaults
 * @property {string} plotly
 * @property {string[]} scripts
 */
/** @typedef {import("#modules/core/transport.js").Message} Message */

const description = document.getElementById("ed-site")?.textContent ?? "";
/** @type {Site} */
const site = JSON.parse(description);
const base = new URL(".", location.href).href;

/** @type {Worker | undefined} */
let worker;
let ready = false;
/** @type {Set<string>} The parts behind the stored answers that were shown, to be fetched for the next visit. */
const opened = new Set();
/** @type {string | undefined} What was asked when the site turned out to have changed. Asking it again reloads. */
let outdatedBy;
/**
 * For each line, the message that awaits its reply. Its ticket is an address that stops working when it is
 * replaced, which is the one thing that a busy worker can notice on a host that sends no special headers.
 * @type {Map<string, { message: Message, ticket: string }>}
 */
const awaited = new Map();

/** @param {Message} message */
const gist = (message) => JSON.stringify({ ...message, number: 0 });

/**
 * The Playground's orders get none. They are short and go one at a time, and asking after several tickets a second
 * leaves megabytes a minute for the worker to collect.
 * @param {string} line
 */
function ticketFor(line) {
  return line === "feed" ? "" : URL.createObjectURL(new Blob(["wanted"], { type: "text/plain" }));
}

/** @param {string} line */
function release(line) {
  URL.revokeObjectURL(awaited.get(line)?.ticket ?? "");
  awaited.delete(line);
}

/**
 * Whether the message needs no other answer: because it now has a stored one, or has been replaced meanwhile.
 * @param {string} line
 * @param {Message} message
 */
async function answeredFromStore(line, message) {
  const stored = line === "view" && (await storedAnswer(site, message));
  if (awaited.get(line)?.message !== message) return true;
  if (!stored) return false;
  release(line);
  for (const part of stored.parts) opened.add(part);
  receive(line, { ...stored.answer, number: message.number });
  return true;
}

/**
 * @param {import("./faults.js").Fault} failure
 * @param {string} [only] The line whose message failed, if the worker itself is sound.
 */
async function failed(failure, only) {
  if (!only) {
    worker?.terminate();
    [worker, ready] = [undefined, false];
  }
  const waiting = [...awaited].filter(([line]) => line === (only ?? line));
  if (waiting.length) clear();
  else showFailure(failure.message, failure.kind === "outdated" ? () => location.reload() : retry);
  for (const [line, { message }] of waiting) {
    if (failure.kind !== "outdated" && (await answeredFromStore(line, message))) continue;
    if (failure.kind === "outdated") outdatedBy = gist(message);
    release(line);
    fail(line, failure.message);
  }
}

/** @param {MessageEvent<import("./worker.js").News>} event */
function hear({ data: { progress, started, line, number, answer, failure } }) {
  if (progress !== undefined) showProgress(progress);
  if (started) {
    ready = true;
    document.documentElement.dataset.model = "ready";
    worker?.postMessage({ wanted: [...opened] });
    opened.clear();
    if (navigator.serviceWorker?.controller) fetch(site.plotly).catch(() => {}); // so that it is kept too
  }
  if (line && awaited.get(line)?.message.number !== number) return;
  if (failure) failed(failure, line);
  else if (line && answer) {
    release(line);
    receive(line, JSON.parse(answer).reply);
  }
}

/** The view is drawn again too, since what stopped the model may have cost it a file, such as a map's points. */
function retry() {
  wake();
  controller.send({});
}

function wake() {
  if (worker) return;
  if (!(window.Worker && window.WebAssembly && window.DecompressionStream)) return failed(fault("unsupported"));
  clear();
  worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.onmessage = hear;
  // It catches its own errors, once its scripts have come.
  worker.onerror = async () => failed(await diagnoseScripts(base, site.scripts));
  worker.postMessage({ parts: site.parts, base });
}

/**
 * @param {string} line
 * @param {Message} message
 */
async function post(line, message) {
  if (gist(message) === outdatedBy) return location.reload();
  release(line);
  const ticket = ticketFor(line);
  awaited.set(line, { message, ticket });
  if (!ready && (await answeredFromStore(line, message))) {
    // Only then, so that the downloads do not hold up the first picture.
    return document.addEventListener("encdec:drawn", wake, { once: true });
  }
  wake();
  worker?.postMessage({ line, ticket, number: message.number, sent: JSON.stringify(message) });
}

for (const line of ["view", "action", "article", "feed"]) connect(line, (message) => post(line, message));
const controller = start(/** @type {HTMLElement} */ (document.getElementById("ed-page")));
watchForUpdates(description);
