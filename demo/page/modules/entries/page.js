// The page, on either host. A host connects the lines of core/transport.js, and calls `start`.
import { followTool } from "#modules/article.js";
import { Controller } from "#modules/core/controller.js";
import { offerSharing } from "#modules/core/sharing.js";
import { ignoreStrayClicks } from "#modules/core/stray_clicks.js";
import { heatmaps } from "#modules/widgets/heatmaps/widget.js";
import { map } from "#modules/widgets/map/widget.js";
import { network } from "#modules/widgets/network/widget.js";
import { parts } from "#modules/widgets/parts.js";
import { playground } from "#modules/widgets/playground/widget.js";
import { tree } from "#modules/widgets/tree.js";
import { plotly } from "#static/chart.js";
import { pointer } from "#static/guide.js";
import { cloud } from "#static/model.js";

/** Every kind of widget, by the name that Python gives it. */
const WIDGET_KINDS = { cloud, heatmaps, map, network, parts, playground, plotly, pointer, tree };

/**
 * @param {HTMLElement} root What `shell` in frame.py makes.
 * @param {string} [slowMessage] What to say when an answer is long in coming.
 */
export function start(root, slowMessage) {
  const controller = new Controller(root, WIDGET_KINDS, slowMessage);
  offerSharing(root, controller);
  ignoreStrayClicks(root);
  followTool(root, controller);
  controller.requests.refresh();
  return controller;
}
