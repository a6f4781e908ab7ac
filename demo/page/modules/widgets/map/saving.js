// The picture as a file, with its title above and its key below.
import { saveFile } from "#modules/core/elements.js";
import { canvasBrush, rectangle, SHAPES, svgBrush, widthOf } from "#modules/widgets/map/brushes.js";
import { INK, PAPER, paintMarks, paintPoints } from "#modules/widgets/map/paint.js";

/** @import { Brush } from "#modules/widgets/map/brushes.js" */
/** @import { View } from "#modules/widgets/map/camera.js" */
/** @import { Picture } from "#modules/widgets/map/paint.js" */
/** @import { Palette } from "#modules/widgets/map/picture.js" */
/** @typedef {{ name?: string, colour?: string }} Entry */

const LETTERING = { fill: INK };
const TITLE_HEIGHT = 34;
const MARGIN = 12;
const KEY_LINE = 20;
const PNG_SCALE = 2;

/**
 * The key's entries, each with its place.
 * @param {View} view
 * @param {Picture} picture
 * @param {Palette} colour
 */
function keyOf(view, { shade, batches }, colour) {
  /** @type {Entry[]} */
  const entries = shade
    ? [{ name: `${shade.title}: ${shade.ends[0]}` }, ...batches, { name: shade.ends[1] }]
    : batches.filter(({ name }) => name);
  let [x, y] = [MARGIN, view.height + 16];
  return entries.map((entry) => {
    const width = entry.name ? widthOf(entry.name, LETTERING, colour) + (entry.colour ? 26 : 10) : 5;
    if (x + width > view.width && x > MARGIN) [x, y] = [MARGIN, y + KEY_LINE];
    const placed = { ...entry, x, y };
    x += width;
    return placed;
  });
}

/**
 * @param {string} format "svg" or "png".
 * @param {View} view
 * @param {Picture} picture
 * @param {string} title
 * @param {Palette} colour
 */
async function fileOf(format, view, picture, title, colour) {
  const key = keyOf(view, picture, colour);
  const last = key.at(-1);
  const [width, height] = [view.width, TITLE_HEIGHT + (last ? last.y + 16 : view.height)];
  /** @param {Brush} brush */
  const paint = (brush) => {
    /** @type {(top: number, bottom: number) => void} */
    const cover = (top, bottom) => brush.path((pen) => rectangle(pen, [0, top, width, bottom]), { fill: PAPER });
    cover(0, view.height);
    paintPoints(brush, view, picture);
    paintMarks(brush, view, picture);
    cover(-TITLE_HEIGHT, 0);
    cover(view.height, height);
    brush.text(title, MARGIN, -15, { ...LETTERING, size: 15, weight: 650 });
    const swatch = picture.shade ? SHAPES.square : SHAPES.circle;
    for (const { name, colour: fill, x, y } of key) {
      if (fill) brush.path((pen) => swatch(pen, x + 4, y, 4), { fill });
      if (name) brush.text(name, x + (fill ? 13 : 5), y, LETTERING);
    }
  };
  if (format === "svg") {
    /** @type {string[]} */
    const elements = [];
    paint(svgBrush(elements, colour));
    const size = `width="${width}" height="${height}" viewBox="0 ${-TITLE_HEIGHT} ${width} ${height}"`;
    const look = 'paint-order="stroke" stroke-linejoin="round"';
    return new Blob([`<svg xmlns="http://www.w3.org/2000/svg" ${size} ${look}>${elements.join("")}</svg>`]);
  }
  const canvas = new OffscreenCanvas(PNG_SCALE * width, PNG_SCALE * height);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.setTransform(PNG_SCALE, 0, 0, PNG_SCALE, 0, PNG_SCALE * TITLE_HEIGHT);
  paint(canvasBrush(context, colour));
  return canvas.convertToBlob();
}

/**
 * @param {string} name Without its ending.
 * @param {string} format
 * @param {View} view
 * @param {Picture} picture
 * @param {string} titleHtml
 * @param {Palette} colour
 */
export async function savePicture(name, format, view, picture, titleHtml, colour) {
  const title = new DOMParser().parseFromString(titleHtml, "text/html").body.textContent ?? "";
  const address = URL.createObjectURL(await fileOf(format, view, picture, title, colour));
  saveFile(address, `${name}.${format}`);
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}
