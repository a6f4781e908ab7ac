// A map of points on a canvas. Not Plotly, which has no pinch zoom and takes several frames to move 10,000 points
// where WebGL runs in software.
import { html } from "#modules/core/elements.js";
import { palette } from "#modules/core/theme.js";
import { CameraAddress } from "#modules/widgets/map/address.js";
import { canvasBrush, line, widthOf } from "#modules/widgets/map/brushes.js";
import { between, centredOn, fitting, limited, View, WHOLE } from "#modules/widgets/map/camera.js";
import { isEmbedded, listenToGestures, pixelOf } from "#modules/widgets/map/gestures.js";
import { Glide } from "#modules/widgets/map/glide.js";
import { Labeller } from "#modules/widgets/map/labels.js";
import { Cue, Tip, ZoomHint } from "#modules/widgets/map/overlays.js";
import { INK, paintMarks, paintPoints } from "#modules/widgets/map/paint.js";
import { lassoed, pointAt, stopAt } from "#modules/widgets/map/picking.js";
import { cloudsOf, pointsOf } from "#modules/widgets/map/picture.js";
import { savePicture } from "#modules/widgets/map/saving.js";
import { Spot } from "#modules/widgets/map/spot.js";

/** @import { Send } from "#modules/core/controls.js" */
/** @import { Keep, MakeWidget } from "#modules/core/widgets.js" */
/** @import { Camera, Pair } from "#modules/widgets/map/camera.js" */
/** @import { Listener } from "#modules/widgets/map/gestures.js" */
/** @import { Picture } from "#modules/widgets/map/paint.js" */
/** @import { Figure, Mark, Points } from "#modules/widgets/map/picture.js" */

const MOST_MOVING = 8000; // points painted in each frame of a gesture
const REST_MS = 150; // after which all are painted, and labels may find new places
const [MOUSE_REACH, FINGER_REACH] = [6, 14]; // pixels, within which a dot is meant and not the space beside it
const KEYS = "The map. Arrow keys move it, + and − zoom, 0 shows all of it, and Enter chooses what is in its middle.";
const NOT_ARRIVED = "The map's points did not arrive. Change your phrase or reload to try again.";

class MapWidget {
  #root;
  #send;
  #address;
  /** The points have a canvas of their own, so that a new phrase repaints only its marks. */
  #ground = html("canvas", { "aria-hidden": "true" });
  #canvas = html("canvas", { tabindex: 0, "aria-label": KEYS });
  #tip = new Tip();
  #hint = new ZoomHint();
  #cue = new Cue((mark) => this.#goTo(mark));
  #spot = new Spot(
    () => this.#view(),
    (event) => pixelOf(this.#canvas, event),
    () => this.#changed(false),
  );
  #flight = new Glide();
  #starGlide = new Glide();
  #colour = palette();
  #labeller = new Labeller((text, style) => widthOf(text, style, this.#colour));
  #removal = new AbortController();
  #resizing = new ResizeObserver(() => this.#resized());

  /** @type {{ figure: Figure, points: Points, marks: Mark[] } | undefined} The last answer. */
  #given;
  /** @type {{ view: View, picture: Picture } | undefined} The last frame. */
  #drawn;
  /** @type {unknown[]} All that the ground was painted from. */
  #painted = [];
  #camera = WHOLE;
  #usesLasso = false;
  /** @type {Pair[] | undefined} */
  #lasso;
  #turn = 0;
  #frame = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} Set while the map is moving. */
  #resting;

  /**
   * @param {HTMLElement} root
   * @param {Send} send
   * @param {Keep} keep
   */
  constructor(root, send, keep) {
    this.#root = root;
    this.#send = send;
    this.#address = new CameraAddress(keep);
    root.classList.add("map");
    const { signal } = this.#removal;
    listenToGestures(root, this.#canvas, this.#listener(), signal);
    document.addEventListener("encdec:drawn", () => this.#tellAddress(), { signal });
    this.#resizing.observe(root);
  }

  /** @param {Figure} figure */
  async draw(figure) {
    this.#turn += 1;
    const [root, turn] = [this.#root, this.#turn];
    root.classList.toggle("filling", !figure.height);
    root.style.setProperty("--height", `${figure.height}px`);
    const clouds = await cloudsOf(figure).catch(() => undefined);
    if (turn !== this.#turn) return;
    if (!clouds) {
      root.replaceChildren(html("p", { class: "notice error" }, NOT_ARRIVED));
      return;
    }
    if (!this.#canvas.isConnected) {
      const overlays = [this.#spot.handle, this.#spot.control, this.#cue.element, this.#hint.element];
      root.replaceChildren(this.#ground, this.#canvas, ...overlays, this.#tip.element);
    }

    const before = this.#given;
    const starWas = before?.marks.find(({ glides }) => glides)?.points[0];
    this.#starGlide.stop();
    this.#colour = palette();
    const points = pointsOf(figure, clouds, this.#colour, before?.points);
    this.#given = { figure, points, marks: figure.marks.map((mark) => ({ ...mark })) };
    this.#spot.hear(figure);
    this.#tip.hide();
    if (!figure.select) this.#usesLasso = false;

    const isFresh = before?.figure.revision !== figure.revision;
    const isRefocused = `${figure.focus}` !== `${before?.figure.focus}`;
    const isRelinked = before?.figure !== figure && this.#address.hear(figure.camera); // not only a new theme
    const asked = figure.camera ?? (figure.focus ? fitting(figure.frame, figure.focus) : WHOLE);
    if (isFresh) {
      this.#flight.stop();
      this.#camera = limited(asked);
    }
    this.#render();
    if (isFresh || isRefocused || isRelinked) this.#address.steered = false;
    if (!isFresh && (isRefocused || isRelinked)) this.#flyTo(asked);
    if (!isFresh && starWas) this.#glideStar(starWas);
  }

  mode() {
    return this.#usesLasso ? "lasso" : "pan";
  }

  /** @param {string} name */
  tool(name) {
    if (name === "lasso") {
      this.#usesLasso = !this.#usesLasso;
      this.#render();
      return;
    }
    this.#flight.finish();
    this.#address.steered = true;
    const zoom = this.#camera.zoom * (name === "in" ? 2 : 0.5);
    this.#flyTo(name === "reset" ? WHOLE : { ...this.#camera, zoom });
  }

  /** @param {string} format */
  async save(format) {
    if (!this.#given || !this.#drawn) return;
    const { view, picture } = this.#drawn;
    await savePicture(`${this.#root.dataset.name}`, format, view, picture, this.#given.figure.title, this.#colour);
  }

  remove() {
    this.#removal.abort();
    this.#resizing.disconnect();
    this.#flight.stop();
    this.#starGlide.stop();
    this.#turn += 1;
    this.#given = undefined;
  }

  #view() {
    const frame = this.#given?.figure.frame ?? [0, 1, 0, 1];
    return new View(frame, this.#camera, this.#root.clientWidth, this.#root.clientHeight);
  }

  #resized() {
    const [was, { width, height }] = [this.#drawn?.view, this.#view()];
    if (was?.width !== width || was.height !== height) this.#render();
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {View} view
   */
  #cleared(canvas, { width, height }) {
    const size = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
    if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, width, height);
    return canvasBrush(context, this.#colour);
  }

  #render() {
    const view = this.#view();
    if (!this.#given || !view.width) return;
    const { figure, points } = this.#given;
    const moving = this.#resting !== undefined;
    const { marks, wanted } = this.#spot.carry(figure, this.#given.marks);
    const labels = this.#labeller.place(view, { ...points, marks, wanted, ordered: figure.ordered }, moving);
    this.#drawn = { view, picture: { ...points, marks, labels } };

    const count = points.cloud.all.length + (points.under?.all.length ?? 0);
    const stride = moving ? Math.ceil(count / MOST_MOVING) : 1;
    const from = [points, JSON.stringify(view), devicePixelRatio, stride];
    if (from.some((value, i) => value !== this.#painted[i])) {
      paintPoints(this.#cleared(this.#ground, view), view, points, stride);
      this.#painted = from;
    }
    this.#paintAbove();
    // A finger scrolls the page while there is nothing to pan. In an embedded map it always does, and two pan.
    const pans = view.zoom > 1 && !isEmbedded(this.#root);
    this.#canvas.style.touchAction = pans || this.#usesLasso ? "none" : "pan-y";
    // For tests and benchmarks, which cannot read a canvas.
    Object.assign(this.#root, { shown: { view, lasso: this.#lasso, moving, ...this.#drawn.picture } });
  }

  #paintAbove() {
    if (!this.#drawn) return;
    const [{ view, picture }, lasso] = [this.#drawn, this.#lasso];
    const brush = this.#cleared(this.#canvas, view);
    paintMarks(brush, view, picture);
    if (lasso) brush.path((pen) => line(pen, lasso), { stroke: INK, dash: [4, 3] });
    this.#cue.update(view, this.#given?.figure.marks ?? []); // where the star will be, if it is on its way
    this.#spot.place(view);
  }

  /**
   * Paint again in the next frame.
   * @param {boolean} hasMoved Whether the camera has.
   */
  #changed(hasMoved) {
    this.#tip.hide();
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.#render();
    });
    if (hasMoved) this.#awaitRest();
  }

  #awaitRest() {
    clearTimeout(this.#resting);
    this.#resting = setTimeout(() => {
      if (this.#frame) return this.#awaitRest();
      this.#resting = undefined;
      this.#render();
      this.#tellAddress();
    }, REST_MS);
  }

  #tellAddress() {
    if (this.#given?.figure.camera !== undefined) this.#address.tell(this.#camera);
  }

  /** @param {Camera} camera */
  #look(camera) {
    this.#camera = limited(camera);
    this.#changed(true);
  }

  /** @param {Camera} camera */
  #steer(camera) {
    this.#flight.stop();
    this.#address.steered = true;
    this.#look(camera);
  }

  /** @param {Camera} to */
  #flyTo(to) {
    this.#flight.stop();
    const [from, end] = [this.#camera, limited(to)];
    this.#flight.start((share) => this.#look(share < 1 ? between(from, end, share) : end));
  }

  /** @param {Mark} mark */
  #goTo(mark) {
    this.#starGlide.finish(); // the star may still be on its way
    this.#address.steered = true;
    this.#flyTo(centredOn(this.#view().frame, mark.points[0], this.#camera.zoom));
  }

  /** @param {Pair} from */
  #glideStar(from) {
    const star = this.#given?.marks.find(({ glides }) => glides);
    if (!star || `${star.points[0]}` === `${from}`) return;
    const [to] = star.points;
    this.#starGlide.start((share) => {
      star.points = [share < 1 ? [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share] : to];
      this.#paintAbove();
    });
  }

  /**
   * @param {Pair} at
   * @param {number} reach
   */
  #hitAt(at, reach) {
    if (!this.#given || !this.#drawn) return {};
    const { view, picture } = this.#drawn;
    const { click, click_under: clickUnder } = this.#given.figure;
    const hit = pointAt(view, picture, at, reach);
    const key = hit && (hit.cloud === picture.cloud ? click : clickUnder);
    return { hit, key, stop: stopAt(view, picture, at) };
  }

  /** @param {Pair} at */
  #hover(at) {
    const { hit, key, stop } = this.#hitAt(at, MOUSE_REACH);
    this.#tip.show(this.#view(), at, stop ?? hit);
    const onEmpty = this.#camera.zoom === 1 && this.#spot.isOffered ? "cell" : "grab";
    const onMap = key ? "pointer" : onEmpty;
    this.#canvas.style.cursor = this.#usesLasso ? "crosshair" : onMap;
  }

  /**
   * @param {Pair} at
   * @param {number} reach
   */
  #click(at, reach) {
    const { hit, key, stop } = this.#hitAt(at, reach);
    if (hit && key) this.#send({ set: { [key]: hit.index } });
    else if (hit || stop || this.#usesLasso || !this.#spot.isOffered) this.#tip.show(this.#view(), at, stop ?? hit);
    else this.#spot.put(at);
  }

  /** @param {Pair[]} corners */
  #select(corners) {
    if (!this.#given) return;
    const { figure, points } = this.#given;
    const taken = lassoed(this.#view(), points.cloud, corners, figure.filtered ? points.lit : undefined);
    this.#send({ set: { [`${figure.select}`]: taken } });
  }

  /** @returns {Listener} */
  #listener() {
    return {
      dragKind: (touch) => {
        if (this.#usesLasso) return "lasso";
        // With the whole map in sight there is nothing to pan. A finger drags the spot by its ring.
        return this.#camera.zoom === 1 && this.#spot.isOffered && !touch ? "blend" : "pan";
      },
      isZoomedIn: () => this.#camera.zoom > 1,
      hover: (at) => (at ? this.#hover(at) : this.#tip.hide()),
      click: (at, touch) => this.#click(at, touch ? FINGER_REACH : MOUSE_REACH),
      enter: () => this.#click([this.#root.clientWidth / 2, this.#root.clientHeight / 2], MOUSE_REACH),
      pan: (by) => this.#steer(this.#view().panned(by)),
      zoom: (factor, at) => this.#steer(this.#view().zoomedAt(factor, at)),
      tool: (name) => this.tool(name),
      lasso: (corners, isClosed) => {
        if (corners && isClosed) this.#select(corners);
        this.#lasso = isClosed ? undefined : corners;
        this.#changed(false);
      },
      blend: (at) => (at ? this.#spot.drag(at) : this.#spot.drop()),
      wheelPassed: () => this.#hint.show(),
    };
  }
}

/** @type {MakeWidget} */
export const map = (root, send, keep) => new MapWidget(root, send, keep);
