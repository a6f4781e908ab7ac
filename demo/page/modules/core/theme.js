// The page's colours, fonts and motion, for pictures that CSS cannot style.

/**
 * A function that turns "var(--ed-ink)" into its value in the theme of this moment, and leaves other text as it is.
 * @returns {(name: string) => string}
 */
export function palette() {
  const style = getComputedStyle(document.body);
  /** @type {Record<string, string>} */
  const known = {};
  return (name) => {
    if (!name.startsWith("var(--ed-")) return name;
    known[name] ??= style.getPropertyValue(name.slice("var(".length, -1)).trim();
    return known[name];
  };
}

/**
 * The red, green and blue of "#rrggbb".
 * @param {string} colour
 */
export function channels(colour) {
  return [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
}

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/**
 * In pixels.
 * @param {string} text
 * @param {string} font As in CSS.
 */
export function textWidth(text, font) {
  ruler.font = font;
  return ruler.measureText(text).width;
}

export function prefersStillness() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/**
 * Call `listener` whenever the page turns dark or light.
 * @param {() => void} listener
 */
export function onThemeChange(listener) {
  const isDark = () => document.body.classList.contains("dark");
  let wasDark = isDark();
  const observer = new MutationObserver(() => {
    if (isDark() === wasDark) return;
    wasDark = isDark();
    listener();
  });
  observer.observe(document.body, { attributeFilter: ["class"] });
}
