// The Playground's two charts: the loss as it falls, and the share that is wholly right at each length.
import { svg } from "#modules/core/elements.js";

/** @import { Point, Run } from "#modules/widgets/playground/trainer.js" */
/** @typedef {{ width: number, height: number }} Size */

const MARGIN = { left: 40, right: 16, top: 8, bottom: 20 };
const LEAST_LOSS = 0.001;
const FEWEST_STEPS = 100;

/**
 * @param {number} x
 * @param {number} y
 * @param {string} anchor
 * @param {string | number} words
 * @param {string} [css]
 */
export function label(x, y, anchor, words, css = "") {
  return svg("text", { x, y, "text-anchor": anchor, class: css }, `${words}`);
}

/**
 * @param {Point[]} points In pixels.
 * @param {string} css
 */
function line(points, css) {
  return svg("polyline", { class: css, points: points.map(([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`).join(" ") });
}

/**
 * A line across the chart, with its value at the left.
 * @param {Size} size
 * @param {number} y
 * @param {string} value
 */
function level({ width }, y, value) {
  const rule = svg("line", { class: "rule", x1: MARGIN.left, x2: width - MARGIN.right, y1: y, y2: y });
  return [rule, label(MARGIN.left - 6, y + 4, "end", value)];
}

/**
 * Round numbers from 0 to `last`, at most `count` apart from the first.
 * @param {number} last
 * @param {number} count
 */
function ticks(last, count) {
  const power = 10 ** Math.floor(Math.log10(last / count));
  const gap = power * ([1, 2, 5].find((times) => times * power * count >= last) ?? 10);
  return Array.from({ length: Math.floor(last / gap) + 1 }, (_, i) => i * gap);
}

/** @param {Run} run */
function mainCurve(run) {
  return run.unseen.length ? run.unseen : run.training;
}

/**
 * Each power of ten is as high as the next. Earlier runs are faint, and numbered as in their key.
 * @param {Size} size
 * @param {Run} run
 * @param {Run[]} earlier
 */
export function lossCurves(size, run, earlier) {
  const own = Math.max(FEWEST_STEPS, run.steps, run.goal?.steps ?? 0);
  // A much longer run is cut short, or it would squeeze this one into the corner.
  const last = Math.max(own, ...earlier.map((other) => Math.min(other.steps, 4 * own)));
  const faint = earlier.map((other) => mainCurve(other).filter(([step]) => step <= last));
  const powers = [...run.training, ...run.unseen, ...faint.flat()].map(([, loss]) =>
    Math.log10(Math.max(loss, LEAST_LOSS)),
  );
  const [low, high] = [Math.min(-2, ...powers), Math.max(0.7, ...powers)];

  /** @param {number} step */
  const x = (step) => MARGIN.left + (step / last) * (size.width - MARGIN.left - MARGIN.right);
  /** @param {number} power */
  const y = (power) => MARGIN.top + ((high - power) / (high - low)) * (size.height - MARGIN.top - MARGIN.bottom);
  /** @type {(points: Point[]) => Point[]} */
  const placed = (points) => points.map(([step, loss]) => [x(step), y(Math.log10(Math.max(loss, LEAST_LOSS)))]);

  const levels = [];
  for (let power = Math.ceil(low); power <= high; power += 1) {
    levels.push(level(size, y(power), (10 ** power).toLocaleString("en")));
  }
  const steps = ticks(last, size.width < 420 ? 3 : 6).map((step) =>
    label(Math.min(x(step), size.width - 24), size.height - 4, "middle", step ? step.toLocaleString("en") : "step 0"),
  );
  const others = faint.map(placed).map((points, i) => {
    const [endX, endY] = points.at(-1) ?? [0, 0];
    return points.length > 0 && [line(points, "earlier-run"), label(endX + 4, endY + 4, "start", i + 1)];
  });
  const now = placed(mainCurve(run)).at(-1);
  const dot = now && svg("circle", { class: "now", cx: now[0], cy: now[1], r: 4 });
  return svg(
    "svg",
    size,
    levels,
    steps,
    others,
    line(placed(run.training), "training"),
    line(placed(run.unseen), "unseen"),
    dot,
  );
}

/**
 * A bar for each length. A dash marks where each earlier run of the same task stood.
 * @param {Size} size
 * @param {Run} run
 * @param {Run[]} earlier
 */
export function lengthBars(size, run, earlier) {
  const { byLength, seenByLength } = run.frame;
  const lengths = [...new Set([...byLength, ...seenByLength].map(([length]) => length))].sort((a, b) => a - b);
  const room = (size.width - MARGIN.left - MARGIN.right) / lengths.length;
  const series = Object.entries({ training: seenByLength, unseen: byLength }).filter(([, shares]) => shares.length);
  const width = Math.min(room * 0.7, 44);
  const top = MARGIN.top + 10;

  /** @param {number} length */
  const x = (length) => MARGIN.left + (lengths.indexOf(length) + 0.5) * room;
  /** @param {number} share */
  const y = (share) => top + (1 - share) * (size.height - top - MARGIN.bottom);

  const bars = series.map(([css, shares], i) =>
    shares.map(([length, share]) => {
      const left = x(length) - width / 2 + (i * width) / series.length;
      const height = Math.max(y(0) - y(share), 1.5);
      return svg("rect", { class: css, x: left, y: y(0) - height, width: width / series.length, height, rx: 2 });
    }),
  );
  const dashes = earlier
    .filter((other) => other.start.described.task === run.start.described.task)
    .flatMap((other) => other.frame.byLength)
    .filter(([length]) => lengths.includes(length))
    .map(([length, share]) => {
      const [x1, x2] = [x(length) - width / 2 - 3, x(length) + width / 2 + 3];
      return svg("line", { class: "earlier-run", x1, x2, y1: y(share), y2: y(share) });
    });
  const hasRoom = series.length === 1 && room >= 36;
  const values = byLength.map(([length, share]) => label(x(length), y(share) - 5, "middle", percent(share), "value"));
  const every = Math.ceil(18 / room);
  const names = lengths
    .filter((_, i) => i % every === 0)
    .map((length) => label(x(length), size.height - 4, "middle", length));
  const levels = [0, 0.5, 1].map((share) => level(size, y(share), percent(share)));
  return svg("svg", size, levels, bars, dashes, hasRoom && values, names);
}

/**
 * Rounded down, so that 100% is all.
 * @param {number} share
 */
export function percent(share) {
  return `${Math.floor(100 * share + 1e-9)}%`;
}
