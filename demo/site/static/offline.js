// The service worker, by which a second visit needs no network. build.py puts the site's listing before it.
// Its files never change under their names, so only the page itself is ever asked for again.

const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** @type {{ first: string[], all: string[] }} */
const listing = Reflect.get(self, "listing");
const base = scope.registration.scope;
const page = `${base}index.html`;
const all = new Set(listing.all.map((path) => base + path));
const opened = () => caches.open(`encdec ${base}`);
const PATIENCE = 3000; // milliseconds, before the kept page is shown

scope.addEventListener("install", (event) => {
  const requests = listing.first.map((path) => new Request(base + path, { cache: "no-cache" }));
  event.waitUntil(
    opened()
      .then((cache) => cache.addAll(requests))
      .then(() => scope.skipWaiting()),
  );
});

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
  if (response.ok) await cache.put(request, response.clone()).catch(() => {});
  return response;
}

scope.addEventListener("fetch", (event) => {
  const { request } = event;
  const url = new URL(request.url);
  if (request.mode === "navigate" && [base, page].includes(url.origin + url.pathname)) {
    event.respondWith(newestPage(url));
  } else if (all.has(url.href) && !url.href.endsWith(".bin")) {
    event.respondWith(keptFile(request)); // downloads.js keeps the parts, once it has checked them
  }
});
