// The names of c's strongest parts, laid over its square. Together they are a link to the view Inside c.
import { svg } from "#modules/core/elements.js";
import { measure, shorten } from "#static/drawing.js";

const FONT = "600 12px";
const [HEIGHT, PADDING, GAP, WIDEST] = [20, 6, 6, 72]; // of a name's plate, and its text

/**
 * @param {string[] | null} names Null for a model with no features.
 * @param {number} x The middle of the square.
 * @param {number} y
 * @param {number} [room] With this, the names stand in a row of that width, and otherwise in a column.
 */
export function partNames(names, x, y, room) {
  if (!names) return null;
  const plates = [...names, "inside ›"].map((name) => {
    const label = shorten(name, FONT, WIDEST);
    return { label, width: measure(label, FONT) + 2 * PADDING };
  });
  const length = () => plates.reduce((sum, { width }) => sum + (room ? width : HEIGHT) + GAP, -GAP);
  while (room && plates.length > 1 && length() > room) plates.splice(-2, 1);

  let along = -length() / 2;
  const drawn = plates.map(({ label, width }, place) => {
    const [left, top] = room ? [x + along, y - HEIGHT / 2] : [x - width / 2, y + along];
    along += (room ? width : HEIGHT) + GAP;
    return svg(
      "g",
      { class: place === plates.length - 1 && "onwards" },
      svg("rect", { x: left, y: top, width, height: HEIGHT, rx: 6 }),
      svg("text", { x: left + width / 2, y: top + 14, class: "middle" }, label),
    );
  });
  // A press between two names is a press on them, and not on the square beneath.
  const widest = Math.max(...plates.map(({ width }) => width));
  const [across, down] = room ? [length(), HEIGHT] : [widest, length()];
  const between = svg("path", {
    class: "between",
    d: `M${x - across / 2} ${y - down / 2}h${across}v${down}h${-across}z`,
  });
  const link = svg(
    "g",
    {
      class: "part-names",
      role: "link",
      tabindex: 0,
      "aria-label": ["Look inside c", names.join(", ")].filter(Boolean).join(". Its strongest parts: "),
      "data-send": JSON.stringify({ set: { tab: "inside", way: "parts" } }),
      "data-tip": "The strongest parts of c. Click to take one out",
    },
    between,
    drawn,
  );
  link.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") link.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  });
  return link;
}
