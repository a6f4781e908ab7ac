// Starting Pyodide from parts that are in memory, so that the host need not know their kinds of file.
import { free } from "./transfer.js";

/** @typedef {import("pyodide").PyodideAPI} Pyodide */

export const PARTS = ["pyodide", "python-glue", "python", "standard-library", "python-lock"];

/**
 * @param {ArrayBuffer[]} contents Those of PARTS.
 * @returns {Promise<Pyodide>}
 */
export async function startPython([loader, glue, binary, library, lock]) {
  /** @type {string[]} */
  const made = [];
  /** @type {(content: ArrayBuffer, type?: string) => string} */
  const address = (content, type = "text/javascript") => {
    const url = URL.createObjectURL(new Blob([content], { type }));
    made.push(url);
    free(content);
    return url;
  };
  // Pyodide only logs that a browser refused its WebAssembly or had no memory for it, and then waits for ever.
  const refused = new Promise((_, reject) => {
    const instantiate = WebAssembly.instantiateStreaming;
    WebAssembly.instantiateStreaming = (source, imports) => {
      const instance = instantiate(source, imports);
      instance.catch(reject);
      return instance;
    };
  });
  /** @type {typeof import("pyodide")} */
  const { loadPyodide } = await import(address(loader));
  const loading = loadPyodide({
    indexURL: `${address(binary, "application/wasm")}#/`, // the file's name, which it appends, is then ignored
    stdLibURL: address(library, "application/zip"),
    lockFileContents: new TextDecoder().decode(lock),
    createPyodideModule: (await import(address(glue))).default,
  });
  const pyodide = await Promise.race([loading, refused]);
  made.forEach(URL.revokeObjectURL);
  return pyodide;
}
