// What picking cells of a heatmap asks for. Nothing here needs a browser.

/** @import { Settings } from "#modules/core/transport.js" */
/** @import { Meta } from "#modules/widgets/heatmaps/layout.js" */

/** @typedef {{ row: number, step: number }} Place */

/**
 * Numbers as a list such as "0-2,7", which `parse_numbers` of tabs/gates/hold.py reads.
 * @param {number[]} numbers
 */
export function written(numbers) {
  /** @type {number[][]} */
  const runs = [];
  for (const number of numbers.toSorted((a, b) => a - b)) {
    const last = runs.at(-1);
    if (last && last[1] === number - 1) last[1] = number;
    else runs.push([number, number]);
  }
  return runs.map(([first, last]) => (first === last ? `${first}` : `${first}-${last}`)).join(",");
}

/**
 * The block between two corners. All the units, or all the steps, are written as nothing.
 * @param {Meta} meta
 * @param {Place} one
 * @param {Place} other
 * @returns {Settings | undefined}
 */
export function blockSettings({ block, rows, columns }, one, other) {
  if (!block) return undefined;
  const units = rows.slice(Math.min(one.row, other.row), Math.max(one.row, other.row) + 1);
  const first = Math.min(one.step, other.step);
  const steps = Array.from({ length: Math.abs(one.step - other.step) + 1 }, (_, i) => first + i + 1);
  return {
    ...block,
    units: units.length === rows.length ? "" : written(units),
    held_steps: steps.length === columns ? "" : written(steps),
  };
}

/**
 * @param {Meta} meta
 * @param {Place} place
 * @returns {Settings | undefined}
 */
export function cellSettings(meta, { row, step }) {
  const { click, tap, rows, columns, keys = ["step", "unit"] } = meta;
  if (tap === "column") return blockSettings(meta, { row: 0, step }, { row: rows.length - 1, step });
  if (tap === "row") return blockSettings(meta, { row, step: 0 }, { row, step: columns - 1 });
  return click && { ...click, [keys[0]]: step, [keys[1]]: `${rows[row]}` };
}
