// The static host's end of the page's two lines. Behind it is worker.js, and until that is ready, stored answers.
import { connect, fail, receive, start } from "../../page/modules/load.js";
import { clear, showFailure, showProgress } from "./status.js";
import { storedAnswer } from "./stored.js";

/**
 * @typedef {object} Site What build.py writes into the page.
 * @property {Record<string, import("./downloads.js").Part>} parts
 * @property {{ link: string, address: string }[]} stored
 * @property {Record<string, unknown>} defaults
 * @property {string} plotly
 */
/** @typedef {import("../../page/modules/load.js").Message} Message */

/** @type {Site} */
const site = JSON.parse(document.getElementById("ed-site")?.textContent ?? "");
const FAILURES = {
  unsupported: "This browser cannot run the model, so only the examples work. Use a current Chrome, Edge or Firefox.",
  download: "A download broke off. Check your connection; nothing you entered is lost.",
  outdated: "This site has been updated since you opened it. Trying again reloads it; what you typed is kept.",
  memory: "The browser ran out of memory. Close other tabs, or use a shorter phrase or list.",
  other: "The model stopped with an error, which the browser's console shows. What you typed is kept.",
};

/** @type {Worker | undefined} */
let worker;
let ready = false;
let outdated = false;
/**
 * For each line, the message that awaits its reply. Its ticket is an address that stops working when it is
 * replaced, which is the one thing that a busy worker can notice on a host that sends no special headers.
 * @type {Map<string, { number: number, ticket: string }>}
 */
const awaited = new Map();

/** @param {string} line */
function release(line) {
  URL.revokeObjectURL(awaited.get(line)?.ticket ?? "");
  awaited.delete(line);
}

/**
 * @param {keyof typeof FAILURES} failure
 * @param {string} [only] The line whose message failed, if the worker itself is sound.
 */
function failed(failure, only) {
  outdated ||= failure === "outdated";
  if (!only) {
    worker?.terminate();
    [worker, ready] = [undefined, false];
  }
  const lines = only ? [only] : [...awaited.keys()];
  if (lines.length) clear();
  else showFailure(FAILURES[failure], wake);
  for (const line of lines) {
    release(line);
    fail(line, FAILURES[failure]);
  }
}

/** @param {MessageEvent<import("./worker.js").News>} event */
function hear({ data: { progress, started, line, number, answer, failure } }) {
  if (progress !== undefined) showProgress(progress);
  if (started) {
    ready = true;
    document.documentElement.dataset.model = "ready";
    if (navigator.serviceWorker?.controller) fetch(site.plotly).catch(() => {}); // so that it is kept too
  }
  if (line && awaited.get(line)?.number !== number) return;
  if (failure) failed(failure, line);
  else if (line && answer) {
    release(line);
    receive(line, JSON.parse(answer).reply);
  }
}

function wake() {
  if (outdated) return location.reload();
  if (worker) return;
  if (!(window.Worker && window.WebAssembly && window.DecompressionStream)) return failed("unsupported");
  clear();
  worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.onmessage = hear;
  worker.onerror = () => failed("download"); // it catches its own errors, once its script has come
  worker.postMessage({ parts: site.parts, base: new URL(".", location.href).href });
}

/**
 * @param {string} line
 * @param {Message} message
 */
async function post(line, message) {
  release(line);
  const job = { number: message.number, ticket: URL.createObjectURL(new Blob(["wanted"], { type: "text/plain" })) };
  awaited.set(line, job);
  const stored = line === "view" && !ready && (await storedAnswer(site, message));
  if (awaited.get(line) !== job) return;
  if (stored) {
    release(line);
    // Only then, so that the downloads do not hold up the first picture.
    document.addEventListener("encdec:drawn", wake, { once: true });
    return receive(line, { ...stored, number: job.number });
  }
  wake();
  worker?.postMessage({ ...job, line, sent: JSON.stringify(message) });
}

for (const line of ["view", "errand"]) connect(line, (message) => post(line, message));
start(/** @type {Element} */ (document.getElementById("ed-page")));
// Where there is none, as over plain HTTP, each visit needs the network.
navigator.serviceWorker?.register("offline.js").catch(() => {});
