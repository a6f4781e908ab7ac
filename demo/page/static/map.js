// A map of points on a canvas: pan, wheel, pinch, keys, hover, click and lasso. Its figure is map_charts.map_figure's.
// Not Plotly, which has no pinch zoom and takes several frames to move 10,000 points where WebGL runs in software.
import { bytes, floats } from "#modules/core/arrays.js";
import { html, saveFile } from "#modules/core/elements.js";
import { palette, prefersStillness } from "#modules/core/theme.js";
import { labeller } from "#modules/widgets/labelling.js";
import * as mapPaint from "#static/map_paint.js";

const MOST_ZOOM = 200;
const MOST_MOVING = 8000; // points drawn in each frame of a gesture
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

// A cloud is given whole or by an address, and is unpacked once.
const clouds = new Map();
const cloudOf = (given) => {
  if (given && !clouds.has(given)) {
    if (clouds.size > 8) clouds.delete(clouds.keys().next().value);
    const loading = typeof given === "string" ? fetch(given).then((response) => response.json()) : Promise.resolve(given);
    const unpacked = loading.then((cloud) => {
      const [x, y] = [cloud.x, cloud.y].map(floats);
      return { ...cloud, x, y, all: Array.from(x, (_, i) => i) };
    });
    unpacked.catch(() => clouds.delete(given));
    clouds.set(given, unpacked);
  }
  return clouds.get(given);
};

// The part of the frame that is in sight: its centre (u, v), as shares of the frame, and how many times it is enlarged.
const WHOLE = { u: 0.5, v: 0.5, zoom: 1 };
const viewOf = ([left, right, bottom, top], { u, v, zoom }, width, height) => {
  const view = {
    width,
    height,
    zoom,
    x: (x) => (((x - left) / (right - left) - u) * zoom + 0.5) * width,
    y: (y) => (((top - y) / (top - bottom) - v) * zoom + 0.5) * height,
    holds: (x, y, margin = 0) => Math.abs(view.x(x) - width / 2) <= width / 2 + margin && Math.abs(view.y(y) - height / 2) <= height / 2 + margin,
    share: (x, y) => ({ u: (x - left) / (right - left), v: (top - y) / (top - bottom) }),
    radius: (count) => Math.round(10 * clamp(0.19 * Math.sqrt((width * height) / count) * zoom ** 0.4, 1.2, 5.5)) / 10,
  };
  return view;
};

const inside = (corners, x, y) =>
  corners.reduce((odd, [a, b], i) => {
    const [c, d] = corners.at(i - 1);
    return b > y !== d > y && x < a + ((c - a) * (y - b)) / (d - b) ? !odd : odd;
  }, false);

export const map = function (root, send) {
  const canvas = html("canvas", { tabindex: 0, "aria-label": "The map. Arrow keys move it, + and − zoom, and 0 shows all of it." });
  const tip = html("div", { class: "map-tip", hidden: "" });
  const cue = html("button", { class: "map-cue", type: "button", hidden: "" });
  // The points have a canvas of their own beneath, so that a new phrase repaints only its marks.
  const ground = html("canvas", { "aria-hidden": "true" });
  let painted = []; // all that the ground was painted from
  let [figure, picture, colour, view, lasso, gliding, frame, resting, label] = [];
  let [camera, mode, turn] = [WHOLE, "pan", 0];
  root.classList.add("map");

  const cleared = (sheet) => {
    const [{ width, height }, scale] = [view, devicePixelRatio];
    const size = { width: Math.round(width * scale), height: Math.round(height * scale) };
    if (sheet.width !== size.width || sheet.height !== size.height) Object.assign(sheet, size);
    const context = sheet.getContext("2d");
    context.setTransform(scale, 0, 0, scale, 0, 0);
    context.clearRect(0, 0, width, height);
    return mapPaint.canvasBrush(context, colour);
  };
  const paintAbove = () => {
    if (!picture || !view) return;
    const brush = cleared(canvas);
    mapPaint.paintMarks(brush, view, picture);
    if (lasso) brush.path((pen) => lasso.forEach((at, i) => pen[i ? "lineTo" : "moveTo"](...at)), { stroke: "var(--ed-ink)", dash: [4, 3] });
    pointToStar();
  };
  const render = (moving) => {
    const [width, height, scale] = [root.clientWidth, root.clientHeight, devicePixelRatio];
    if (!picture || !width) return;
    view = viewOf(figure.frame, camera, width, height);
    picture.labels = label(view, viewOf(figure.frame, WHOLE, width, height), picture, [picture.cloud.x, figure.lit, `${figure.frame}`], Boolean(moving));
    const stride = moving ? Math.ceil((picture.cloud.x.length + (picture.under?.x.length || 0)) / MOST_MOVING) : 1;
    const from = [picture.cloud, picture.under, picture.style, `${figure.frame}`, camera.u, camera.v, camera.zoom, width, height, scale, stride];
    if (from.some((value, i) => value !== painted[i])) mapPaint.paintPoints(cleared(ground), view, picture, stride);
    painted = from;
    paintAbove();
    // While the whole map is in sight there is nothing to pan, so a finger may scroll the page.
    canvas.style.touchAction = camera.zoom > 1 || mode === "lasso" ? "none" : "pan-y";
    root.shown = { view, lasso, moving, ...picture };
  };
  const moved = () => {
    tip.hidden = true;
    frame ??= requestAnimationFrame(() => ((frame = null), render(true)));
    clearTimeout(resting);
    const rest = () => (frame ? (resting = setTimeout(rest, 50)) : render());
    resting = setTimeout(rest, 150);
  };
  const look = ({ u, v, zoom }) => {
    zoom = clamp(zoom, 1, MOST_ZOOM);
    const edge = Math.max(0, 0.5 / zoom - 0.1 * (zoom - 1));
    camera = { u: clamp(u, edge, 1 - edge), v: clamp(v, edge, 1 - edge), zoom };
    moved();
  };
  const zoomAt = (factor, x, y) => {
    const zoom = clamp(camera.zoom * factor, 1, MOST_ZOOM);
    const shift = 1 / camera.zoom - 1 / zoom;
    look({ u: camera.u + (x / view.width - 0.5) * shift, v: camera.v + (y / view.height - 0.5) * shift, zoom });
  };
  const panBy = (x, y) => look({ ...camera, u: camera.u - x / view.width / camera.zoom, v: camera.v - y / view.height / camera.zoom });

  const glide = (step) => {
    const start = performance.now();
    const time = prefersStillness() ? 1 : 300;
    gliding?.(1);
    const advance = () => {
      if (gliding !== step) return;
      const done = Math.min(1, (performance.now() - start) / time);
      step(1 - (1 - done) ** 3);
      if (done < 1) requestAnimationFrame(advance);
      else gliding = null;
    };
    gliding = step;
    advance();
  };
  const flyTo = (to) => {
    gliding?.(1);
    const from = camera;
    const between = (a, b, share) => a + (b - a) * share;
    glide((s) => look({ u: between(from.u, to.u, s), v: between(from.v, to.v, s), zoom: 1 / between(1 / from.zoom, 1 / to.zoom, s) }));
  };
  const fitting = ([left, right, bottom, top]) => {
    const { share } = viewOf(figure.frame, WHOLE, 1, 1);
    const [a, b] = [share(left, top), share(right, bottom)];
    return { u: (a.u + b.u) / 2, v: (a.v + b.v) / 2, zoom: clamp(1 / Math.max(b.u - a.u, b.v - a.v), 1, 30) };
  };

  // When what the visitor has just put on the map is out of sight, a button at the edge points to it.
  const pointToStar = () => {
    const lost = picture.marks.findLast(({ cue, points }) => cue && !view.holds(...points[0]));
    cue.hidden = !lost;
    if (!lost) return;
    const [x, y] = [view.x(lost.points[0][0]), view.y(lost.points[0][1])];
    const angle = Math.atan2(y - view.height / 2, x - view.width / 2);
    cue.textContent = `${"→↘↓↙←↖↑↗".at(Math.round((4 * angle) / Math.PI))} ${lost.cue}`;
    const [across, down] = [clamp(x / view.width, 0, 1), clamp(y / view.height, 0, 1)].map((share) => 100 * share);
    Object.assign(cue.style, { left: `${across}%`, top: `${down}%`, translate: `${-across}% ${-down}%` });
    cue.onclick = () => {
      gliding?.(1); // the star may still be on its way
      flyTo({ ...view.share(...lost.points[0]), zoom: camera.zoom });
    };
  };

  const nearest = (xs, ys, members, x, y, reach) => {
    let found = -1;
    for (const i of members) {
      const distance = Math.hypot(view.x(xs[i]) - x, view.y(ys[i]) - y);
      if (distance < reach) [found, reach] = [i, distance];
    }
    return found;
  };
  const pointAt = (x, y, reach) => {
    const { cloud, lit, labels } = picture;
    const written = labels.find(({ box, index }) => index >= 0 && x >= box[0] && x <= box[2] && y >= box[1] && y <= box[3]);
    if (written) return written.index;
    const bright = lit ? nearest(cloud.x, cloud.y, cloud.all.filter((i) => lit[i]), x, y, reach) : -1;
    return bright < 0 ? nearest(cloud.x, cloud.y, cloud.all, x, y, reach) : bright;
  };
  const describe = (x, y, reach) => {
    const { cloud, marks } = picture;
    const stops = marks.flatMap(({ points, names = [] }) => names.map((name, i) => [...points[i], name]));
    const stop = nearest(stops.map((s) => s[0]), stops.map((s) => s[1]), stops.keys(), x, y, 6);
    const i = stop < 0 ? pointAt(x, y, reach) : -1;
    const lines = stop >= 0 ? [stops[stop][2]] : i < 0 ? [] : [cloud.names[i], cloud.details[i], cloud.groups[cloud.group[i]], cloud.rows?.[i]];
    tip.replaceChildren(...lines.map((line, k) => html(["b", "span", "i", "i"][k], {}, line?.slice(0, 140))));
    tip.hidden = !lines.length;
    canvas.style.cursor = mode === "lasso" ? "crosshair" : i >= 0 && figure.click ? "pointer" : "grab";
    const [left, top] = [clamp(x + 12, 0, view.width - tip.offsetWidth), y + tip.offsetHeight + 16 < view.height ? y + 14 : y - tip.offsetHeight - 10];
    Object.assign(tip.style, { left: `${left}px`, top: `${top}px` });
  };

  const fingers = new Map();
  let travelled = 0;
  const where = ({ clientX, clientY }) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };
  const grip = () => {
    const [[x, y], [u, v] = [x, y]] = fingers.values();
    return { x: (x + u) / 2, y: (y + v) / 2, span: Math.hypot(x - u, y - v) };
  };
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button || !view) return;
    canvas.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, where(event));
    travelled = fingers.size > 1 ? Infinity : 0;
    lasso = mode === "lasso" && fingers.size === 1 ? [where(event)] : null;
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!fingers.has(event.pointerId)) return view && event.pointerType !== "touch" && describe(...where(event), 9);
    const before = grip();
    fingers.set(event.pointerId, where(event));
    const { x, y, span } = grip();
    travelled += Math.hypot(x - before.x, y - before.y);
    if (lasso) return lasso.push([x, y]), moved();
    panBy(x - before.x, y - before.y);
    if (span && before.span) zoomAt(span / before.span, x, y);
  });
  const release = (event) => {
    if (!fingers.delete(event.pointerId)) return;
    const [corners, { cloud }] = [lasso, picture];
    lasso = null;
    if (corners) moved();
    if (event.type === "pointercancel") return;
    if (travelled < 6) {
      const reach = event.pointerType === "touch" ? 18 : 9;
      const i = pointAt(...where(event), reach);
      if (i >= 0 && figure.click) send({ set: { [figure.click]: i } });
      else describe(...where(event), reach);
    } else if (corners) {
      send({ set: { [figure.select]: cloud.all.filter((i) => inside(corners, view.x(cloud.x[i]), view.y(cloud.y[i]))) } });
    }
  };
  for (const name of ["pointerup", "pointercancel"]) canvas.addEventListener(name, release);
  canvas.addEventListener("pointerleave", ({ pointerType }) => pointerType === "touch" || (tip.hidden = true));
  canvas.addEventListener("touchmove", (event) => event.touches.length > 1 && event.cancelable && event.preventDefault(), { passive: false });
  canvas.addEventListener("dblclick", () => flyTo(WHOLE));
  const wheel = (event) => {
    if (!view || (event.deltaY > 0 && camera.zoom === 1 && !event.ctrlKey)) return; // nothing further out: the page scrolls
    event.preventDefault();
    zoomAt(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.002)), ...where(event));
  };
  canvas.addEventListener("wheel", wheel, { passive: false });
  canvas.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] }[event.key];
    const tool = { "+": "in", "=": "in", "-": "out", 0: "reset" }[event.key];
    if (!(step || tool) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    step ? panBy(...step) : widget.tool(tool);
  });
  const resized = new ResizeObserver(() => view?.width !== root.clientWidth || view.height !== root.clientHeight ? render() : null);
  resized.observe(root);

  const batchesOf = (cloud, { ramp, levels, count, styles, index }) => {
    const looks = ramp ? mapPaint.blend(ramp, count, colour).map((shade) => ({ colour: shade })) : styles;
    const [batches, places] = [looks.map((style) => ({ ...style, members: [] })), ramp ? bytes(levels) : index];
    const batchOf = (i) => batches[Math.min(places[i], batches.length - 1)];
    cloud.all.forEach((i) => batchOf(i).members.push(i));
    return { batches, batchOf };
  };

  const widget = {
    mode: () => mode,
    async draw(next) {
      const mine = ++turn;
      root.classList.toggle("filling", !next.height);
      root.style.setProperty("--height", `${next.height}px`);
      const [whole, under, places] = await Promise.all([next.cloud, next.under, next.moved].map(cloudOf)).catch(() => []);
      if (mine !== turn) return;
      const cloud = places ? { ...whole, ...places, regions: [] } : whole;
      if (!cloud) return root.replaceChildren(html("p", { class: "notice error" }, "The map's points did not arrive. Enter your phrase or reload to try again."));
      if (!canvas.isConnected) root.replaceChildren(ground, canvas, cue, tip);
      gliding?.(1);
      gliding = null;
      const [before, was] = [figure, picture?.marks.find(({ glides }) => glides)?.points[0]];
      [figure, colour] = [next, palette()];
      label ??= labeller((text, style) => mapPaint.widthOf(text, style, colour));
      const bits = next.lit && bytes(next.lit);
      const look = next.shade || cloud.groupings[next.by];
      const marks = next.marks.map((mark) => ({ ...mark }));
      picture = { cloud, under, look, marks, ...batchesOf(cloud, look), wanted: next.labels, ordered: next.ordered };
      picture.lit = bits && cloud.all.map((i) => (bits[i >> 3] >> (7 - (i & 7))) & 1);
      picture.style = JSON.stringify([next.shade, next.by, next.lit, colour("var(--ed-card)")]);
      const fresh = before?.revision !== next.revision;
      if (fresh) camera = next.focus ? fitting(next.focus) : WHOLE;
      tip.hidden = true;
      render();
      const star = marks.find(({ glides }) => glides);
      if (!fresh && `${next.focus}` !== `${before.focus}`) flyTo(next.focus ? fitting(next.focus) : WHOLE);
      else if (!fresh && star && was && `${was}` !== `${star.points[0]}`) {
        const [to] = star.points;
        glide((share) => ((star.points = [share < 1 ? was.map((from, k) => from + (to[k] - from) * share) : to]), paintAbove()));
      }
    },
    tool(name) {
      if (name === "pan" || name === "lasso") return (mode = name), render();
      gliding?.(1);
      flyTo(name === "reset" ? WHOLE : { ...camera, zoom: camera.zoom * (name === "in" ? 2 : 0.5) });
    },
    async save(format) {
      const title = new DOMParser().parseFromString(figure.title, "text/html").body.textContent;
      const href = URL.createObjectURL(await mapPaint.file(format, view, picture, title, colour));
      saveFile(href, `${root.dataset.name}.${format}`);
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    },
    remove() {
      resized.disconnect();
      picture = gliding = null;
    },
  };
  return widget;
};
