// Whether the host's Content-Security-Policy lets Python run. It is tried before anything large is fetched.
import { FaultError, fault } from "./faults.js";

const EMPTY_WEBASSEMBLY = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]);

/**
 * @param {string} what As the visitor is told of it.
 * @param {() => Promise<unknown>} use
 */
async function mustAllow(what, use) {
  try {
    await use();
  } catch {
    throw new FaultError(fault("forbidden", what));
  }
}

/** Throws a FaultError that names the first thing that is forbidden. */
export async function checkPolicy() {
  const address = URL.createObjectURL(new Blob(["export {};"], { type: "text/javascript" }));
  try {
    await mustAllow("scripts from blob: addresses", () => import(address));
    await mustAllow("reading blob: addresses", () => fetch(address));
    await mustAllow("WebAssembly", () => WebAssembly.instantiate(EMPTY_WEBASSEMBLY));
  } finally {
    URL.revokeObjectURL(address);
  }
}
