import { blobsOf } from "./blobs.js";
import { isScenery } from "./bodies.js";
import { Camera } from "./camera.js";
import { find } from "./dom.js";
import { Effects } from "./effects.js";
import { boxAround, extentOf, nearestShape } from "./figures.js";
import { follow } from "./follow.js";
import { distance, distanceToSegment, encloses, pathOf } from "./geometry.js";
import { Layers } from "./layers.js";
import { paintWorld } from "./paint.js";
import { Scenery } from "./scenery.js";
import { watchTheme } from "./theme.js";
/** @import { Body, Frame, Vec2, World } from "../orrery.js" */
/** @import { Picture } from "./paint.js" */
/** @import { Pen } from "./pen.js" */

/** How far a pointer may miss what it aims at. */
const REACH_PX = 8;

/** The canvas: when it is drawn, and what is under a point of it. */
export class View {
  canvas = find("#canvas", HTMLCanvasElement);
  camera = new Camera();
  /** @type {Set<(pen: Pen) => void>} Drawn over the world. */
  overlays = new Set();
  /** Called before each frame, while the camera can still be moved for it. */
  beforeDraw = () => {};
  /** @type {{ world: World, effects: Effects, frame: Frame } | undefined} */
  #live;
  /** @type {Picture | undefined} */
  #past;
  /** @type {import("./theme.js").Theme | undefined} */
  #theme;
  #layers = new Layers(this.canvas, () => this.redraw());
  #scenery = new Scenery(() => this.redraw());
  #stale = false;

  /** @param {import("./session.js").Session} session */
  constructor(session) {
    session.onJoin((world) => this.#show(world));
    watchTheme((theme) => {
      this.#theme = theme;
      this.redraw();
    });
    new ResizeObserver(() => {
      this.camera.resize(this.canvas.clientWidth, this.canvas.clientHeight);
      this.#draw();
    }).observe(this.canvas);
    this.#watchDensity();
  }

  /** For a change that does not come from the world. */
  redraw() {
    if (this.#stale) return;
    this.#stale = true;
    requestAnimationFrame(() => this.#stale && this.#draw());
  }

  /** @returns {{ picture: Picture, poses: Frame["poses"] } | undefined} */
  get #shown() {
    if (this.#past) return { picture: this.#past, poses: this.#past.bodies };
    if (!this.#live) return undefined;
    const { settings, grabs, state } = this.#live.world;
    const { bodies, links, poses } = this.#live.frame;
    return { picture: { settings, grabs, state, bodies, links }, poses };
  }

  /** The world, or the moment of its past that is on show. */
  get picture() {
    return this.#past ?? this.#live?.world;
  }

  /** How many bodies are drawn. The world may have more or fewer by now. */
  get bodyCount() {
    return this.#shown?.picture.bodies.size ?? 0;
  }

  /** Whether it shows the world as it is, and not its past. */
  get isLive() {
    return !this.#past;
  }

  /** @param {Picture | undefined} past Shown in place of the world. */
  lookBack(past) {
    if (past === this.#past) return;
    this.#past = past;
    this.redraw();
  }

  fit() {
    if (!this.picture) return;
    const { settings, bodies } = this.picture;
    this.camera.fit(settings.bounds || boxAround(bodies.values()));
    this.redraw();
  }

  /**
   * @param {Body} body
   * @returns {import("../orrery.js").Pose} Where it is drawn.
   */
  poseOf(body) {
    return this.#shown?.poses.get(body.id) ?? body;
  }

  /**
   * @param {Vec2} point
   * @param {(body: Body) => boolean} [wanted]
   * @returns {Body | undefined} The nearest within reach; of those that hold the point, the one drawn on top. Inside a
   *   blob, its nearest bead.
   */
  bodyAt(point, wanted = () => true) {
    if (!this.#shown) return undefined;
    const { picture, poses } = this.#shown;
    let reach = REACH_PX / this.camera.scale;
    /** @type {Body | undefined} */
    let found;
    for (const body of picture.bodies.values()) {
      const pose = poses.get(body.id) ?? body;
      if (Math.abs(point[0] - pose.pos[0]) > extentOf(body) + reach || !wanted(body)) continue;
      if (!this.#past && !this.#live?.world.bodies.has(body.id)) continue; // It is in its last frames.
      const away = nearestShape(point, body, pose, reach)?.away;
      const isBeneath = away === reach && found && isScenery(body) && !isScenery(found);
      if (away !== undefined && !isBeneath) [found, reach] = [body, away];
    }
    return found ?? this.#beadAround(point, wanted);
  }

  /** @param {Vec2} point */
  linkAt(point) {
    if (!this.#shown) return undefined;
    const { picture, poses } = this.#shown;
    const reach = REACH_PX / this.camera.scale;
    return [...picture.links.values()].find((link) =>
      pathOf(link, picture, poses)?.some((to, i, path) => i > 0 && distanceToSegment(point, path[i - 1], to) <= reach),
    );
  }

  /**
   * @param {Vec2} point
   * @param {(body: Body) => boolean} wanted
   */
  #beadAround(point, wanted) {
    const centreOf = (/** @type {Body} */ bead) => this.poseOf(bead).pos;
    const blobs = this.#shown ? blobsOf(this.#shown.picture) : [];
    const around = blobs.find((beads) => encloses(beads.map(centreOf), point)) ?? [];
    return around.filter(wanted).sort((a, b) => distance(point, centreOf(a)) - distance(point, centreOf(b)))[0];
  }

  /** @param {World} world */
  #show(world) {
    /** @type {Frame} */
    const first = { time: world.time, bodies: world.bodies, links: world.links, poses: world.bodies };
    const live = { world, effects: new Effects(world), frame: first };
    this.#live = live;
    this.#past = undefined;
    this.fit();
    follow(world, () => this.camera.isFitted && world.settings.bounds && this.fit());
    world.onFrame((frame) => {
      live.frame = frame;
      this.#draw();
    });
  }

  /** The density changes, with no resize, when the window moves to another screen. */
  #watchDensity() {
    const changed = () => {
      this.redraw();
      this.#watchDensity();
    };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", changed, { once: true });
  }

  #draw() {
    this.#stale = false;
    if (!this.#shown || !this.#theme) return;
    this.beforeDraw();
    const pens = this.#layers.pens(this.camera, this.#theme);
    paintWorld(pens, this.#shown.picture, this.#shown.poses, this.#scenery);
    if (!this.#past) this.#live?.effects.paint(pens.above, this.#live.frame);
    for (const overlay of this.overlays) overlay(pens.above);
  }
}
