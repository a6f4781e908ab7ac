// A map's file. It carries this module and all that this imports, and nothing else.
import { map } from "#modules/widgets/map/widget.js";
import { standalone } from "#static/standalone.js";

/** @param {unknown} data The map's HTML and payload, from standalone.py. */
export function start(data) {
  standalone(data, { map });
}
