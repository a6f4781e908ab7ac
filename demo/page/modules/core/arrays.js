// Reading the arrays that Python sends in base 64. See `encoded` in encdec/plot/chart.py.

/** @param {string} encoded */
export function bytes(encoded) {
  const text = atob(encoded);
  const values = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) values[i] = text.charCodeAt(i);
  return values;
}

/** @param {string} encoded */
export function floats(encoded) {
  return new Float32Array(bytes(encoded).buffer);
}

/** @typedef {{ data: string, low: number, high: number, columns: number }} Packed Numbers in 16 bits each. */

/**
 * The inverse of `packed` in tabs/network_tab.py: a list of rows.
 * @param {Packed} packed
 */
export function unpack({ data, low, high, columns }) {
  const levels = new Uint16Array(bytes(data).buffer);
  const values = new Float32Array(levels.length);
  for (let i = 0; i < levels.length; i++) values[i] = low + ((high - low) * levels[i]) / 65535;
  const length = values.length / columns;
  return Array.from({ length }, (_, row) => values.subarray(row * columns, (row + 1) * columns));
}
