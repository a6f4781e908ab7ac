// What this tab keeps through a reload, beyond its address.
// Some embedded frames are refused storage, and then a reload keeps only what the address holds.

/** @import { Settings } from "#modules/core/transport.js" */
/** @typedef {{ private?: Settings, changes?: Settings[], drafts?: Record<string, string> }} Saved */

const key = () => `encdec ${location.pathname}`; // one host may serve several sites

function wasReloaded() {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  return navigation?.type === "reload";
}

/** @returns {Saved} */
function read() {
  try {
    return JSON.parse(sessionStorage.getItem(key()) ?? "{}");
  } catch {
    return {};
  }
}

/**
 * All that was saved, after a reload. A visitor who followed a link keeps only their private settings.
 * @returns {Saved}
 */
export function restore() {
  const saved = read();
  return wasReloaded() ? saved : { private: saved.private };
}

/** @param {() => Saved} current */
export function saveOnLeaving(current) {
  addEventListener("pagehide", () => {
    try {
      sessionStorage.setItem(key(), JSON.stringify(current()));
    } catch {
      // There is no storage, or no room in it.
    }
  });
}
