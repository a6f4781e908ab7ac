// What lies under the pointer, or inside a lasso. Nothing here needs a browser.

/** @import { Pair, View } from "#modules/widgets/map/camera.js" */
/** @import { Picture } from "#modules/widgets/map/paint.js" */
/** @import { Cloud } from "#modules/widgets/map/picture.js" */
/** @typedef {{ cloud: Cloud, index: number }} Hit */

const STOP_REACH = 6; // pixels

/**
 * @param {View} view
 * @param {Cloud} cloud
 * @param {number[]} among
 * @param {Pair} pixel
 * @param {number} reach In pixels.
 * @returns {Hit | undefined}
 */
function nearest(view, cloud, among, [x, y], reach) {
  let [index, least] = [-1, reach * reach];
  for (const i of among) {
    const squared = (view.x(cloud.x[i]) - x) ** 2 + (view.y(cloud.y[i]) - y) ** 2;
    if (squared < least) [index, least] = [i, squared];
  }
  return index < 0 ? undefined : { cloud, index };
}

/**
 * A written phrase goes before a dot, a lit dot before a dimmed one, and that before a grey one.
 * @param {View} view
 * @param {Picture} picture
 * @param {Pair} pixel
 * @param {number} reach In pixels.
 * @returns {Hit | undefined}
 */
export function pointAt(view, { cloud, under, lit, labels }, pixel, reach) {
  const [x, y] = pixel;
  for (const { box, index, kind } of labels) {
    if (index === undefined || x < box[0] || x > box[2] || y < box[1] || y > box[3]) continue;
    return { cloud: kind === "under" && under ? under : cloud, index };
  }
  const bright = lit ? cloud.all.filter((i) => lit[i]) : [];
  return (
    nearest(view, cloud, bright, pixel, reach) ??
    nearest(view, cloud, cloud.all, pixel, reach) ??
    (under && nearest(view, under, under.all, pixel, reach))
  );
}

/**
 * The name of the trail's stop that lies there, if one does.
 * @param {View} view
 * @param {Picture} picture
 * @param {Pair} pixel
 */
export function stopAt(view, { marks }, [x, y]) {
  /** @param {Pair} stop */
  const isThere = (stop) => Math.hypot(view.x(stop[0]) - x, view.y(stop[1]) - y) < STOP_REACH;
  return marks.flatMap(({ points, names = [] }) => names.filter((_, i) => isThere(points[i]))).at(0);
}

/**
 * By the even-odd rule.
 * @param {Pair[]} corners
 * @param {number} x
 * @param {number} y
 */
function isInside(corners, x, y) {
  let inside = false;
  let [lastX, lastY] = corners[corners.length - 1];
  for (const [cornerX, cornerY] of corners) {
    const spans = cornerY > y !== lastY > y;
    if (spans && x < cornerX + ((lastX - cornerX) * (y - cornerY)) / (lastY - cornerY)) inside = !inside;
    [lastX, lastY] = [cornerX, cornerY];
  }
  return inside;
}

/**
 * @param {View} view
 * @param {Cloud} cloud
 * @param {Pair[]} corners In pixels.
 * @param {number[]} [allowed] 1 for each point that may be taken. By default all may.
 */
export function lassoed(view, { all, x, y }, corners, allowed) {
  return all.filter((i) => (!allowed || allowed[i]) && isInside(corners, view.x(x[i]), view.y(y[i])));
}
