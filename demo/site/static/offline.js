// The service worker, by which a second visit needs no network. build.py puts the site's listing before it.
// Its files never change under their names, so only the page itself is ever asked for again.

const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** @type {{ first: string[], all: string[] }} */
const listing = Reflect.get(self, "listing");
const base = scope.registration.scope;
const page = `${base}index.html`;
const all = new Set(listing.all.map((path) => base + path));
const opened = () => caches.open(`encdec ${base}`);
const PATIENCE = 3000; // milliseconds, before the kept page is shown. updates.js then says if it is an old one

/**
 * A host may answer a missing file with index.html, or send a script as text. Kept, that would outlast the repair.
 * @param {string} address
 * @param {Response} response
 */
function isSound(address, response) {
  if (!response.ok) return false;
  const type = response.headers.get("Content-Type") ?? "";
  if (address.endsWith(".js")) return /(java|ecma)script/.test(type);
  return address.endsWith(".html") || !type.startsWith("text/html");
}

/** The page is kept last, so that a kept page always has its scripts. */
async function keepFirstFiles() {
  const cache = await opened();
  /** @param {string} address */
  const keep = async (address) => {
    const response = await fetch(address, { cache: "no-cache" });
    if (!isSound(address, response)) throw new Error(`The host lacks ${address}.`);
    await cache.put(address, response);
  };
  await Promise.all(listing.first.map((path) => keep(base + path)));
  await keep(page);
}

scope.addEventListener("install", (event) => event.waitUntil(keepFirstFiles().then(() => scope.skipWaiting())));

async function dropEarlierReleases() {
  const cache = await opened();
  for (const request of await cache.keys()) if (!all.has(request.url)) await cache.delete(request);
}

scope.addEventListener("activate", (event) => event.waitUntil(dropEarlierReleases().then(() => scope.clients.claim())));

/**
 * The visitor's phrase is in the address. The host is not told it, but only its own parameters, such as a token.
 * @param {URL} url
 */
async function newestPage(url) {
  for (const key of [...url.searchParams.keys()]) if (!key.startsWith("__")) url.searchParams.delete(key);
  const kept = await (await opened()).match(page);
  const signal = kept && AbortSignal.timeout(PATIENCE);
  // A copy, since a response that was redirected may not answer a navigation.
  const copy = async (/** @type {Response} */ response) => new Response(await response.blob(), response);
  try {
    const response = await fetch(url, { cache: "no-cache", signal });
    return await copy(kept && (response.status >= 500 || response.status === 429) ? kept : response);
  } catch {
    return kept ? copy(kept) : Response.error();
  }
}

/** @param {Request} request */
async function keptFile(request) {
  const cache = await opened();
  const kept = await cache.match(request, { ignoreVary: true });
  if (kept) return kept;
  const response = await fetch(request);
  if (isSound(request.url, response)) await cache.put(request, response.clone()).catch(() => {});
  return response;
}

scope.addEventListener("fetch", (event) => {
  const { request } = event;
  const url = new URL(request.url);
  if (request.mode === "navigate" && [base, page].includes(url.origin + url.pathname)) {
    event.respondWith(newestPage(url));
  } else if (all.has(url.href) && !url.href.endsWith(".bin")) {
    event.respondWith(keptFile(request)); // pieces.js keeps the pieces, once it has checked them
  }
});
