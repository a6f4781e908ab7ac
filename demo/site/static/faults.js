// What can keep a site from working, what the visitor is told, and how to find out why a file did not come.
// It imports nothing, because build.py also writes it into the page, to explain scripts that cannot be loaded.

const POLICY =
  "default-src 'self'; script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' blob: data:; " +
  "style-src 'self' 'unsafe-inline'; connect-src 'self' blob:; img-src 'self' blob: data:";
const PATIENCE = 5000; // milliseconds

const MESSAGES = {
  unsupported:
    "This browser has WebAssembly switched off, or lacks a part of it, so it cannot run the model. " +
    "Only the examples work.",
  download: "A download broke off. Check your connection; nothing you entered is lost.",
  interrupted: "The page's scripts did not all load, but the host has them now.",
  refused: "The site's host refused a file, with HTTP status DETAIL. If it is busy, try again in a few minutes.",
  missing: "The site's host lacks the file DETAIL. Whoever published the site should upload its whole folder again.",
  mistyped:
    "The site's host sends .js files as DETAIL, which a browser will not run. " +
    "Whoever published the site should have it send them as text/javascript.",
  redirected:
    "The site's host sends its large files from another address, which is unreachable or closed to this page. " +
    "That address must allow cross-origin requests (CORS), and be in the connect-src of any Content-Security-Policy.",
  forbidden: `The site's host forbids DETAIL. Whoever published the site should set its Content-Security-Policy to: ${POLICY}`,
  outdated:
    "This site has been updated since you opened it. Trying again reloads it, which keeps your phrase but not your own lists.",
  memory: "The browser ran out of memory. Close other tabs, or use a shorter phrase or list.",
  other: "The model stopped with an error, which the browser's console shows. What you typed is kept.",
};

/** @typedef {{ kind: keyof typeof MESSAGES, message: string }} Fault A plain object, so that a worker can post it. */

/**
 * @param {Fault["kind"]} kind
 * @param {string} [detail]
 * @returns {Fault}
 */
export function fault(kind, detail = "") {
  return { kind, message: MESSAGES[kind].replace("DETAIL", () => detail) };
}

export class FaultError extends Error {
  /** @param {Fault} found */
  constructor(found) {
    super(found.message);
    this.fault = found;
  }
}

/**
 * The host's present answer, or undefined if there is none.
 * @param {URL} url
 * @param {RequestRedirect} [redirect]
 */
function ask(url, redirect = "follow") {
  // This also replaces a wrong answer that the browser has kept for a script.
  const cache = url.pathname.endsWith(".js") ? "reload" : "no-store";
  return fetch(url, { cache, redirect, signal: AbortSignal.timeout(PATIENCE) }).catch(() => undefined);
}

/**
 * Whether the host now has a release of the site without this file.
 * @param {string} base
 * @param {string} path
 */
async function wasReplaced(base, path) {
  const response = await ask(new URL("offline.js", base));
  const script = (await response?.text().catch(() => "")) ?? "";
  return script.startsWith("self.listing") && !script.includes(path);
}

/**
 * Asks for a file once more, to see what is wrong with it.
 * @param {string} base The site's address.
 * @param {string} path
 * @returns {Promise<Fault | undefined>} Undefined if the host's answer begins as it should.
 */
export async function diagnose(base, path) {
  const url = new URL(path, base);
  const response = await ask(url);
  if (!response) {
    const unfollowed = await ask(url, "manual");
    return fault(unfollowed?.type === "opaqueredirect" ? "redirected" : "download");
  }
  if (!path.endsWith(".js")) response.body?.cancel().catch(() => {});
  const type = response.headers.get("Content-Type")?.split(";")[0] ?? "files of no type";
  // Some hosts answer a missing file with the site's index.html.
  if (response.status === 404 || (response.ok && type === "text/html")) {
    return (await wasReplaced(base, path)) ? fault("outdated") : fault("missing", path);
  }
  if (!response.ok) return fault("refused", `${response.status}`);
  if (path.endsWith(".js") && !/(java|ecma)script/.test(type)) return fault("mistyped", type);
  return undefined;
}

/**
 * A browser does not say which import of a module failed, or why.
 * @param {string} base The site's address.
 * @param {string[]} paths Those of all its modules.
 * @returns {Promise<Fault>}
 */
export async function diagnoseScripts(base, paths) {
  try {
    await import("#modules/core/transport.js"); // which is in the page's import map, so only a policy can stop it
  } catch {
    return fault("forbidden", "scripts from data: addresses");
  }
  const found = await Promise.all(paths.map((path) => diagnose(base, path)));
  return found.find(Boolean) ?? fault("interrupted");
}
