// A lesson file. It carries this module and all that this imports, and nothing else.
import { heatmaps } from "#modules/widgets/heatmaps/widget.js";
import { map } from "#modules/widgets/map/widget.js";
import { network } from "#modules/widgets/network/widget.js";
import { lesson } from "#static/lesson.js";

/** @param {unknown} data Every view of every phrase, from lesson.py. */
export function start(data) {
  lesson(data, { heatmaps, map, network });
}
