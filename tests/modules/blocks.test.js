import assert from "node:assert/strict";
import { test } from "node:test";
import { blockSettings, cellSettings } from "#modules/widgets/heatmaps/blocks.js";

const META = { rows: [7, 2, 0, 1, 5], columns: 4, block: { change: "z" } };

test("a block names the units of its rows and its steps from 1, whichever way it was dragged", () => {
  const wanted = { change: "z", units: "0-2,7", held_steps: "2-3" };
  assert.deepEqual(blockSettings(META, { row: 3, step: 1 }, { row: 0, step: 2 }), wanted);
});

test("a tap takes a whole column, a whole row, or one cell", () => {
  const at = { row: 4, step: 0 };
  assert.deepEqual(cellSettings({ ...META, tap: "column" }, at), { change: "z", units: "", held_steps: "1" });
  assert.deepEqual(cellSettings({ ...META, tap: "row" }, at), { change: "z", units: "5", held_steps: "" });
  assert.deepEqual(cellSettings({ ...META, click: { side: "encoder" } }, at), { side: "encoder", step: 0, unit: "5" });
});
