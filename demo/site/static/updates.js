// Starting the service worker, and saying when it has fetched a newer release than the one on screen.
// That happens when a slow host made it show the page that it had kept, or when a site is republished meanwhile.

const notice = /** @type {HTMLElement} */ (document.getElementById("ed-update"));

/** @param {string} release Text that is in this release's index.html, and in no other's. */
export function watchForUpdates(release) {
  // Where there is none, as over plain HTTP, each visit needs the network.
  const workers = navigator.serviceWorker;
  if (!workers) return;
  notice.querySelector("button")?.addEventListener("click", () => location.reload());
  workers.addEventListener("controllerchange", async () => {
    const kept = await fetch("index.html");
    notice.hidden = !kept.ok || (await kept.text()).includes(release);
  });
  workers
    .register("offline.js")
    .then((registration) => registration.update())
    .catch(() => {});
}
