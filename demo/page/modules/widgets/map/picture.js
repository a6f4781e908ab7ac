// What Python sends for a map, and the same made ready to paint.
import { bytes, floats } from "#modules/core/arrays.js";
import { channels } from "#modules/core/theme.js";

/** @import { Camera, Frame, Pair } from "#modules/widgets/map/camera.js" */
/** @import { Wanted } from "#modules/widgets/map/labels.js" */

/** @typedef {(name: string) => string} Palette */
/** @typedef {{ styles: { name: string, colour: string }[], index: number[] }} Grouping */
/** @typedef {{ title: string, ends: string[], ramp: string[], count: number, levels: string }} Shade */
/**
 * @typedef {object} Cloud `Cloud.packed` of encdec/plot/map_charts.py, with its places unpacked.
 * @property {string[]} names
 * @property {string[]} details
 * @property {string[]} groups The categories' names.
 * @property {number[]} group Each point's category.
 * @property {string[]} [rows] The other columns of a visitor's file.
 * @property {number[]} [doubts] From 0 to 9.
 * @property {Record<string, Grouping>} groupings
 * @property {(Wanted & { zoom: number })[]} regions
 * @property {Float32Array} x
 * @property {Float32Array} y
 * @property {number[]} all Every index.
 */
/**
 * @typedef {object} Mark
 * @property {"dots" | "rings" | "spokes" | "trail" | "star"} kind
 * @property {string} name
 * @property {Pair[]} points
 * @property {string} colour
 * @property {number} size
 * @property {string[]} [names] Of a trail's points.
 * @property {string} [cue] What the button says that points to it from the edge.
 * @property {boolean} [glides]
 * @property {boolean} [hollow]
 */
/**
 * @typedef {object} Figure `map_figure` of encdec/plot/map_charts.py.
 * @property {string} title As HTML.
 * @property {number} height In pixels, or 0 to leave it to the style sheet.
 * @property {string | object} cloud Its address, or itself.
 * @property {string} [under] The address of a cloud to draw in grey beneath.
 * @property {string} [moved] That of other places for the points.
 * @property {Frame} frame
 * @property {string} revision The camera stays while this does.
 * @property {Frame} [focus] The part to zoom in on.
 * @property {Camera | null} [camera] That of the page's address. A map that lacks this keeps none there.
 * @property {Mark[]} marks
 * @property {Wanted[]} labels
 * @property {boolean} [ordered] Whether the first points are the first to be written.
 * @property {string} by The grouping that colours the points, unless a shade does.
 * @property {Shade} [shade]
 * @property {string} [lit] A bit for each point that is not dimmed.
 * @property {string} [selected] A bit for each point that is outlined. Only those are then written.
 * @property {boolean} [filtered] Whether a lasso leaves the dimmed points.
 * @property {string} [select] The setting that a lasso sets.
 * @property {string} [click] The setting that a point's index goes to.
 * @property {string} [click_under] The same for a grey point.
 * @property {string} [speaks] The setting that a spot between the points goes to.
 * @property {Pair | null} [spot] That spot.
 */
/** @typedef {{ name?: string, colour: string, members: number[] }} Batch The points of one colour. */
/**
 * @typedef {object} Points All that the canvas of points is painted from.
 * @property {string} style Equal for equal colours.
 * @property {Cloud} cloud
 * @property {Cloud} [under]
 * @property {Shade} [shade]
 * @property {Batch[]} batches
 * @property {(index: number) => Batch} batchOf
 * @property {number[]} [lit] 1 for each point that is not dimmed.
 * @property {number[]} [selected] The indices of the outlined points.
 */

const MOST_CLOUDS = 8;
/** @type {Map<string | object, Promise<Cloud>>} Each is fetched and unpacked once. */
const clouds = new Map();

/**
 * @param {string | object} given
 * @returns {Promise<Cloud>}
 */
async function unpacked(given) {
  const packed = typeof given === "string" ? await (await fetch(given)).json() : given;
  const [x, y] = [floats(packed.x), floats(packed.y)];
  return { ...packed, x, y, all: Array.from(x, (_, i) => i) };
}

/** @param {string | object} given */
function cloudOf(given) {
  const loading = clouds.get(given) ?? unpacked(given);
  clouds.delete(given); // so that it becomes the newest
  clouds.set(given, loading);
  loading.catch(() => clouds.delete(given));
  const [oldest] = clouds.keys();
  if (clouds.size > MOST_CLOUDS) clouds.delete(oldest);
  return loading;
}

/**
 * Rejects if a cloud does not arrive.
 * @param {Figure} figure
 * @returns {Promise<{ cloud: Cloud, under?: Cloud }>}
 */
export async function cloudsOf(figure) {
  const [cloud, under, moved] = await Promise.all([
    cloudOf(figure.cloud),
    figure.under ? cloudOf(figure.under) : undefined,
    figure.moved ? cloudOf(figure.moved) : undefined,
  ]);
  return { cloud: moved ? { ...cloud, x: moved.x, y: moved.y, regions: [] } : cloud, under };
}

/**
 * @param {Shade} shade
 * @param {Palette} colour
 */
function steps({ ramp, count }, colour) {
  return Array.from({ length: count }, (_, level) => {
    const at = (level / (count - 1)) * (ramp.length - 1);
    const low = Math.min(Math.floor(at), ramp.length - 2);
    const [from, to] = [channels(colour(ramp[low])), channels(colour(ramp[low + 1]))];
    return { colour: `rgb(${from.map((value, k) => Math.round(value + (to[k] - value) * (at - low)))})` };
  });
}

/**
 * @param {Cloud} cloud
 * @param {string} encoded
 */
function bitsOf(cloud, encoded) {
  const packed = bytes(encoded);
  return cloud.all.map((i) => (packed[i >> 3] >> (7 - (i & 7))) & 1);
}

/**
 * `before` itself if they look the same, as they do when only the star has moved.
 * @param {Figure} figure
 * @param {{ cloud: Cloud, under?: Cloud }} clouds
 * @param {Palette} colour
 * @param {Points} [before]
 * @returns {Points}
 */
export function pointsOf(figure, { cloud, under }, colour, before) {
  const { shade, by } = figure;
  const style = JSON.stringify([shade, by, figure.lit, figure.selected, colour("var(--ed-card)")]);
  const isSameCloud = before?.cloud.x === cloud.x && before.cloud.names === cloud.names;
  if (isSameCloud && before.style === style && before.under === under) return before;

  const looks = shade ? steps(shade, colour) : cloud.groupings[by].styles;
  const places = shade ? bytes(shade.levels) : cloud.groupings[by].index;
  /** @type {Batch[]} */
  const batches = looks.map((look) => ({ ...look, members: [] }));
  /** @param {number} index */
  const batchOf = (index) => batches[Math.min(places[index], batches.length - 1)];
  for (const index of cloud.all) batchOf(index).members.push(index);

  const lit = figure.lit ? bitsOf(cloud, figure.lit) : undefined;
  const outlined = figure.selected ? bitsOf(cloud, figure.selected) : undefined;
  const selected = outlined && cloud.all.filter((i) => outlined[i]);
  return { style, cloud, under, shade, batches, batchOf, lit, selected };
}
