// Assembles the browser's kernel. With --check, it fails if the committed file is not what the source gives.
import { readFileSync, writeFileSync } from "node:fs";
import wabt from "wabt";

const stem = "encdec/engines/browser/kernel";
const { buffer } = (await wabt()).parseWat(stem, readFileSync(`${stem}.wat`, "utf8")).toBinary({});
// A shared library must open with this section. It asks for no memory and no table of its own.
const dylink = Buffer.from("\x00\x0f\x08dylink.0\x01\x04\x00\x00\x00\x00", "latin1");
const library = Buffer.concat([buffer.subarray(0, 8), dylink, buffer.subarray(8)]);

if (!process.argv.includes("--check")) writeFileSync(`${stem}.wasm`, library);
else if (!library.equals(readFileSync(`${stem}.wasm`))) throw new Error("kernel.wasm is stale. Run: npm run kernel");
