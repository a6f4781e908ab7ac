// The worker that runs host.py. It fetches what Python asks for, and passes messages both ways.
import { FaultError, fault } from "./faults.js";
import { download, sizeOf } from "./pieces.js";
import { checkPolicy } from "./policy.js";
import { PARTS, startPython } from "./python.js";
import { free } from "./transfer.js";

/** @typedef {{ line: string, number: number, ticket: string, sent: string }} Job */
/**
 * @typedef {object} News What the page is told.
 * @property {import("./status.js").Progress | null} [progress] Null when nothing is on its way.
 * @property {boolean} [started]
 * @property {string} [line]
 * @property {number} [number]
 * @property {string} [answer]
 * @property {import("./faults.js").Fault} [failure] The worker's, if of no line.
 */

const ROOT = "/site";
const CHECK_EVERY = 100; // milliseconds
/** @type {Record<string, string[]>} Small parts that are kept with a large one, so that its whole tab works offline. */
const COMPANIONS = { map: ["readers", "umap"] };

/** @type {{ parts: Record<string, import("./pieces.js").Part>, base: string }} */
let site;
/** @type {import("./python.js").Pyodide} */
let python;
/** @type {Promise<{ answer(line: string, sent: string): string, fitted(key: number, news: string): void }>} */
let host;
let current = { ticket: "", checked: 0 };

/** @type {Map<string, { received: number, stalled: boolean }>} The parts on their way. */
const coming = new Map();
/** @type {Map<string, Promise<void>>} */
const installing = new Map();
const installed = new Set();
/** @type {Map<number, Worker>} */
const fits = new Map();

/** @param {News} news */
const tell = (news) => postMessage(news);

function tellProgress() {
  const parts = [...coming.keys()];
  const done = [...coming.values()].reduce((sum, { received }) => sum + received, 0);
  const total = parts.reduce((sum, name) => sum + sizeOf(site.parts[name], "bytes"), 0);
  const stalled = [...coming.values()].some((part) => part.stalled);
  tell({ progress: parts.length ? { parts, done, total, stalled } : null });
}

/** @param {string} name */
function fetchPart(name) {
  coming.set(name, { received: 0, stalled: false });
  tellProgress();
  return download(site.base, site.parts[name], (received, stalled) => {
    coming.set(name, { received, stalled });
    tellProgress();
  });
}

/** @param {string[]} names */
function arrived(...names) {
  for (const name of names) coming.delete(name);
  tellProgress();
}

/**
 * @param {string} name
 * @param {ArrayBuffer} archive
 */
function unpack(name, archive) {
  const bytes = new Uint8Array(archive); // see `_archive` in parts.py
  let at = bytes.indexOf(10) + 1;
  for (const [path, size] of JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)))) {
    python.FS.mkdirTree(`${ROOT}/${path}`.replace(/[^/]*$/, ""));
    python.FS.writeFile(`${ROOT}/${path}`, bytes.subarray(at, at + size));
    at += size;
  }
  python.runPython("import importlib; importlib.invalidate_caches()");
  free(archive);
  installed.add(name);
}

/**
 * Fetches a part into the browser's cache alone, unseen by the visitor.
 * @param {string} name
 */
function keep(name) {
  if (self.caches && !installed.has(name)) download(site.base, site.parts[name]).then(free, () => {});
}

/** @param {string} name */
function install(name) {
  const work =
    installing.get(name) ??
    fetchPart(name)
      .then((archive) => {
        unpack(name, archive);
        for (const companion of COMPANIONS[name] ?? []) keep(companion);
      })
      .finally(() => {
        installing.delete(name);
        arrived(name);
      });
  installing.set(name, work);
  return work;
}

/** @param {string} ticket See `awaited` in main.js. A message without one is always wanted. */
function isWanted(ticket) {
  if (!ticket) return true;
  try {
    const request = new XMLHttpRequest();
    request.open("GET", ticket, false);
    request.send();
    return true;
  } catch {
    return false;
  }
}

/** See `Browser` in browser.py. */
const browser = {
  lacks: (/** @type {string} */ name) => name in site.parts && !installed.has(name),
  replaced() {
    if (performance.now() - current.checked < CHECK_EVERY) return false;
    current.checked = performance.now();
    return !isWanted(current.ticket);
  },
  give: (/** @type {string} */ path) => URL.createObjectURL(new Blob([read(path)])),
  withdraw: (/** @type {string} */ address) => URL.revokeObjectURL(address),
  /** @type {(key: number, path: string, options: string) => void} */
  fit(key, path, options) {
    const [vectors, fitter] = [read(path), new Worker(new URL("fit.js", import.meta.url), { type: "module" })];
    python.FS.unlink(path);
    /** @param {{ stage?: string }  | { failure: string }} news */
    const pass = async (news) => {
      if (fits.get(key) !== fitter) return;
      if (!("stage" in news)) browser.cancel(key);
      (await host).fitted(key, JSON.stringify(news));
    };
    fitter.onmessage = ({ data }) => pass(data);
    fitter.onerror = () => pass({ failure: "UMAP did not start." });
    fitter.postMessage({ base: site.base, part: site.parts.umap, vectors, ...JSON.parse(options) });
    fits.set(key, fitter);
  },
  cancel(/** @type {number} */ key) {
    fits.get(key)?.terminate();
    fits.delete(key);
  },
};

/** @param {string} path */
const read = (path) => /** @type {Uint8Array<ArrayBuffer>} */ (python.FS.readFile(path));

/** Each step runs while what the next one needs is still coming. */
async function begin() {
  await checkPolicy();
  const runtime = Promise.all(PARTS.map(fetchPart));
  const [libraries, code, model, guide] = ["libraries", "code", "model", "guide"].map(fetchPart);
  Promise.all([libraries, code, model, guide]).catch(report);
  python = await startPython(await runtime);
  unpack("libraries", await libraries);
  unpack("code", await code);
  python.runPython(`import sys; sys.path.insert(0, "${ROOT}"); sys.dont_write_bytecode = True`);
  const { Host } = python.pyimport("encdec_demo.site.host");
  unpack("model", await model);
  unpack("guide", await guide);
  const made = Host(browser, ROOT, python.pyimport("encdec.engines.browser.kernel").product);
  arrived(...coming.keys());
  tell({ started: true });
  return made;
}

/**
 * Only a failed download, or an error within Python that is not about memory, leaves the worker fit to go on.
 * @param {unknown} error
 * @param {Job} [job]
 */
function report(error, job) {
  console.error(error);
  const own = { line: job?.line, number: job?.number };
  if (error instanceof FaultError) tell({ ...own, failure: error.fault });
  else if (error instanceof WebAssembly.CompileError) tell({ failure: fault("unsupported") });
  else if (/MemoryError|out of memory|allocat|\bOOM\b/i.test(`${error}`)) tell({ failure: fault("memory") });
  else tell({ ...(python && error instanceof python.ffi.PythonError ? own : {}), failure: fault("other") });
}

/** @param {Job} job */
async function answer({ line, number, ticket, sent }) {
  const answering = await host;
  while (isWanted(ticket)) {
    current = { ticket, checked: performance.now() };
    const answer = answering.answer(line, sent);
    if (answer.startsWith('{"reply"')) return tell({ line, number, answer });
    await Promise.all(JSON.parse(answer).needs.map(install));
  }
}

self.onmessage = ({ data }) => {
  if (data.line) return answer(data).catch((error) => report(error, data));
  if (data.wanted) return Promise.allSettled(data.wanted.filter(browser.lacks).map(install));
  site = data;
  host = begin();
  host.catch(report);
};
