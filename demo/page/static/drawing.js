// Small tools for drawing in SVG. Text only ever enters as a text node, so a visitor's words stay words.
import { extend, html, saveFile, svg } from "#modules/core/elements.js";
import { textWidth } from "#modules/core/theme.js";

export const text = (x, y, css, ...words) => svg("text", { x, y, class: css }, words);
export const box = (x, y, width, height, css, more = {}) =>
  svg("rect", { x, y, width: Math.max(width, 0), height: Math.max(height, 0), class: css, ...more });
export const point = (x, y) => `${+x.toFixed(1)} ${+y.toFixed(1)}`;

// A line that ends at (x, y) with a head pointing along (dx, dy). Markers would not take the line's colour.
export const arrow = (path, x, y, dx, dy, css = "") =>
  svg(
    "g",
    { class: `wire ${css}` },
    svg("path", { d: path }),
    svg("path", {
      class: "head",
      d: `M${point(x, y)}L${point(x - 5 * dx - 3 * dy, y - 5 * dy - 3 * dx)} ${point(x - 5 * dx + 3 * dy, y - 5 * dy + 3 * dx)}z`,
    }),
  );
export const straight = (x0, y0, x, y, css) => {
  const [dx, dy] = [Math.sign(x - x0), Math.sign(y - y0)];
  return arrow(`M${point(x0, y0)}L${point(x - 4 * dx, y - 4 * dy)}`, x, y, dx, dy, css);
};

let family;
export const measure = (words, style) => {
  family ||= getComputedStyle(document.body).getPropertyValue("--ed-font") || "sans-serif";
  return textWidth(words, `${style} ${family}`);
};
export const shorten = (words, style, room) => {
  if (measure(words, style) <= room) return words;
  const letters = [...words];
  while (letters.length > 1 && measure(`${letters.join("")}…`, style) > room) letters.pop();
  return `${letters.join("")}…`;
};
// Make a text node fit. It is narrowed by up to a sixth before it loses any letters.
const SQUEEZE = 1.2;
export const squeezed = (node, style, room) => {
  if (measure(node.textContent.trim(), style) > room) extend(node, { textLength: room, lengthAdjust: "spacingAndGlyphs" });
  return node;
};
export const fitted = (x, y, css, words, style, room) => squeezed(text(x, y, css, shorten(words, style, SQUEEZE * room)), style, room);
// Words as lines that fit in `room`: a list of lists.
export const wrap = (words, style, room) => {
  const lines = [];
  for (const word of words) {
    const line = lines.at(-1);
    if (line && measure([...line, word].join(" "), style) <= room) line.push(word);
    else lines.push([shorten(word, style, SQUEEZE * room)]);
  }
  return lines;
};

// A vector as a grid of squares, with one path per shade rather than a thousand rectangles.
// `kind` is "z" or "r" for a gate from 0 to 1, and "signed" for values from -limit to limit.
const SHADES = 10;
export const grid = (values, x, y, width, height, kind = "signed", limit = 1) => {
  const count = values.length;
  const ideal = Math.sqrt((count * width) / height);
  const even = [...Array(count).keys()].map((i) => i + 1).filter((n) => count % n === 0);
  const nearest = even.reduce((a, b) => (Math.abs(Math.log(b / ideal)) < Math.abs(Math.log(a / ideal)) ? b : a));
  const columns = Math.abs(Math.log(nearest / ideal)) < 0.4 ? nearest : Math.ceil(ideal);
  const [w, h] = [width / columns, height / Math.ceil(count / columns)];
  const place = (i) => [x + (i % columns) * w, y + Math.floor(i / columns) * h];
  const shades = new Map();
  values.forEach((value, i) => {
    const shade = Math.round(Math.max(-1, Math.min(1, value / limit)) * SHADES);
    const [left, top] = place(i).map((n) => n.toFixed(2));
    if (shade) shades.set(shade, `${shades.get(shade) || ""}M${left} ${top}h${w.toFixed(2)}v${h.toFixed(2)}H${left}z`);
  });
  const node = svg(
    "g",
    { class: "grid" },
    box(x, y, width, height, "zero"),
    [...shades].map(([shade, d]) =>
      svg("path", {
        d,
        class: `${kind !== "signed" ? kind : shade < 0 ? "negative" : "positive"}-fill`,
        "fill-opacity": Math.abs(shade) / SHADES,
      }),
    ),
  );
  const ring = (i) => svg("circle", { cx: place(i)[0] + w / 2, cy: place(i)[1] + h / 2, r: Math.max(w, h) / 2 + 3, class: "ring" });
  const indexAt = ({ clientX, clientY }) => {
    const { left, top } = node.firstChild.getBoundingClientRect();
    const column = Math.max(0, Math.min(columns - 1, Math.floor((clientX - left) / w)));
    return Math.min(count - 1, Math.max(0, Math.floor((clientY - top) / h)) * columns + column);
  };
  return { node, ring, indexAt };
};

// A share of something. It does not round to all or nothing.
export const share = (value) =>
  value > 0 && value < 0.005 ? "<1%" : value < 1 && value > 0.995 ? ">99%" : `${Math.round(100 * value)}%`;
export const decimal = (value) => value.toFixed(2).replace(/^-(?=0\.00)/, "").replace("-", "−");

// Save a drawing as it looks now, with its styles written into it and `title` above it.
const STYLES = (
  "fill fill-opacity stroke stroke-width stroke-opacity stroke-dasharray stroke-linecap opacity visibility " +
  "font-family font-size font-style font-weight text-anchor paint-order stop-color stop-opacity"
).split(" ");
export const save = async (drawing, title, name, format) => {
  const copy = drawing.cloneNode(true);
  const copies = copy.querySelectorAll("*");
  drawing.querySelectorAll("*").forEach((node, i) => {
    const style = getComputedStyle(node);
    copies[i].removeAttribute("style");
    for (const key of STYLES) copies[i].setAttribute(key, style.getPropertyValue(key));
  });
  copy.querySelectorAll(".screen-only").forEach((node) => node.remove());
  copy.setAttribute("x", 16);
  copy.setAttribute("y", 44);
  const theme = getComputedStyle(drawing);
  const [width, height] = [drawing.width.baseVal.value + 32, drawing.height.baseVal.value + 56];
  const heading = { x: 16, y: 26, fill: theme.color, "font-family": theme.fontFamily, "font-size": 15, "font-weight": 650 };
  const whole = svg(
    "svg",
    { width, height },
    svg("rect", { width, height, fill: theme.getPropertyValue("--ed-card") }),
    svg("text", heading, shorten(title, "650 15px", width - 32)),
    copy,
  );
  let href = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(whole))}`;
  if (format === "png") {
    const image = Object.assign(new Image(), { src: href });
    await image.decode();
    const canvas = html("canvas", { width: 2 * width, height: 2 * height });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    href = canvas.toDataURL();
  }
  saveFile(href, `${name}.${format}`);
};
