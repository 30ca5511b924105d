// What a press on the canvas does, whether it comes from a mouse, a finger or the keyboard.
import { extentOf, isRound, nearestShape } from "./figures.js";
import { distance, minus, tidy, toLocal, toWorld } from "./geometry.js";
/** @import { Body, Command, Link, Vec2 } from "../orrery.js" */
/** @import { Pen } from "./pen.js" */

/** @typedef {{ pixel: Vec2, point: Vec2, when: number }} Touch On the canvas, in the world, and in ms. */

/**
 * @typedef {object} Gesture
 * @property {(touch: Touch) => unknown} [move]
 * @property {(touch: Touch, dragged: boolean) => unknown} [end]
 * @property {() => unknown} [cancel]
 * @property {(pen: Pen, touch: Touch) => unknown} [paint]
 * @property {boolean} [pans] A drag moves the view.
 */

/**
 * @typedef {object} Bench What tools work with.
 * @property {import("./session.js").Session} session
 * @property {import("./view.js").View} view
 * @property {() => { restitution: number, friction: number }} material
 * @property {() => string} option Which of the tool's options is chosen.
 */

/** @typedef {{ hint: string, options?: string[], begin: (bench: Bench, start: Touch) => Gesture }} Tool */

const WALL_RADIUS_PX = 3;
/** The speed that a push gives, in lengths of its arrow a second. */
const PUSH_RATE = 4;
/** The speed that a blast gives a typical body at its centre, in radii of the blast a second. */
const BLAST_RATE = 4;

const isDynamic = (/** @type {Body} */ body) => body.type === "dynamic";

/** @type {Record<string, Tool>} */
export const TOOLS = {
  grab: {
    hint: "Drag a body to throw it. Click to drop a",
    options: ["ball", "box", "capsule", "blob"],
    begin: grabOrDrop,
  },
  link: {
    hint: "Drag from a body to another, or to a point, for a",
    options: ["rod", "rope", "spring", "hinge", "weld"],
    begin: link,
  },
  push: { hint: "Drag from a body the way it should go.", begin: push },
  wall: { hint: "Drag to draw a wall.", begin: wall },
  erase: { hint: "Click or sweep over bodies and links.", begin: erase },
  blast: { hint: "Click for an explosion, or drag out its radius.", begin: blast },
};

/** @type {Tool["begin"]} */
function grabOrDrop(bench, { point }) {
  const body = bench.view.bodyAt(point, isDynamic);
  if (!body) return { pans: true, end: (_, dragged) => dragged || drop(bench, point) };

  // A point that is off a small bead would only spin it.
  const isOff = isRound(body) && !nearestShape(point, body, bench.view.poseOf(body), 0);
  const held = bench.session.attempt((world) => world.grab(body.id, isOff ? undefined : point));
  /** @param {(grab: import("../orrery.js").Grab) => Promise<void>} act */
  const withGrab = (act) => held.then((grab) => grab && bench.session.attempt(() => act(grab)));
  return {
    move: (touch) => withGrab((grab) => grab.move(touch.point, touch.when)),
    end: (touch) => withGrab((grab) => grab.throw(touch.when)),
    cancel: () => withGrab((grab) => grab.release()),
  };
}

/**
 * @param {Bench} bench
 * @param {Vec2} pos
 */
function drop({ session, view: { camera }, material, option }, pos) {
  const pixels = Math.max(10, Math.min(camera.width, camera.height) / 32) * (0.8 + 0.6 * Math.random());
  const size = (/** @type {number} */ radii) => tidy((radii * pixels) / camera.scale);
  const made = { pos, ...material() };
  /** @type {Record<string, Command>} */
  const commands = {
    ball: { cmd: "add", ...made, radius: size(1) },
    box: { cmd: "add", shape: "box", ...made, size: [size(2), size(2)] },
    capsule: { cmd: "add", shape: "capsule", ...made, length: size(2), radius: size(0.6) },
    blob: { cmd: "blob", pos, radius: size(2.5), friction: made.friction },
  };
  session.run(commands[option()]);
}

/**
 * A rod, rope or spring holds a ball by its centre, and any other shape by the point under the pointer. A hinge or a
 * weld is made where the drag ends.
 * @type {Tool["begin"]}
 */
function link({ session, view, option }, start) {
  const kind = /** @type {Link["kind"]} */ (option());
  /**
   * @param {Vec2} point
   * @param {Body} [except]
   * @returns {{ body?: Body, at?: Vec2, point: Vec2 }}
   */
  function endAt(point, except) {
    const body = view.bodyAt(point, (each) => isDynamic(each) && each.id !== except?.id);
    if (!body || isRound(body)) return { body, point };
    const [x, y] = toLocal(view.poseOf(body), point);
    return { body, at: [tidy(x), tidy(y)], point };
  }
  /** @param {ReturnType<typeof endAt>} end */
  const placeOf = ({ body, at, point }) => (body ? toWorld(view.poseOf(body), at ?? [0, 0]) : point);

  const first = endAt(start.point);
  return {
    paint: (pen, { point }) => pen.trace([first, endAt(point, first.body)].map(placeOf)).stroke(pen.theme.accent, 2),
    end({ point }, dragged) {
      const second = endAt(point, first.body);
      const [a, b] = first.body ? [first, second] : [second, first];
      if (!a.body) return;
      const ends = { a: a.body.id, ...(b.body ? { b: b.body.id } : { anchor: b.point }), kind };
      if (kind === "hinge" || kind === "weld") session.run({ cmd: "link", ...ends, at: b.body && point });
      else if (dragged) session.run({ cmd: "link", ...ends, at_a: a.at, at_b: b.at });
    },
  };
}

/** @type {Tool["begin"]} */
function push({ session, view }, start) {
  const body = view.bodyAt(start.point, isDynamic);
  if (!body) return { pans: true };
  return {
    paint(pen, { point }) {
      const [dx, dy] = minus(point, start.point);
      const along = { pos: view.poseOf(body).pos, angle: Math.atan2(dy, dx) };
      const [length, barb] = [distance(point, start.point), 8 / view.camera.scale];
      const at = (/** @type {number} */ x, y = 0) => toWorld(along, [x, y]);
      pen.trace([at(0), at(length), at(length - barb, barb), at(length), at(length - barb, -barb)]);
      pen.stroke(pen.theme.accent, 3);
    },
    end({ point }, dragged) {
      const [x, y] = minus(point, start.point).map((metres) => tidy(metres * PUSH_RATE * body.mass));
      if (dragged) session.run({ cmd: "push", body: body.id, impulse: [x, y] });
    },
  };
}

/** @type {Tool["begin"]} */
function wall({ session, view }, start) {
  return {
    paint: (pen, { point }) => pen.trace([start.point, point]).stroke(pen.theme.accent, 2 * WALL_RADIUS_PX),
    end({ point }, dragged) {
      const radius = tidy(WALL_RADIUS_PX / view.camera.scale);
      if (dragged) session.run({ cmd: "add", shape: "segment", points: [start.point, point], radius });
    },
  };
}

/** @type {Tool["begin"]} */
function erase({ session, view }, start) {
  // What is erased stays on the screen until the server says that it is gone.
  const [bodies, links] = [new Set(), new Set()];
  const move = (/** @type {Touch} */ { point }) => {
    const body = view.bodyAt(point);
    const tie = body ? undefined : view.linkAt(point);
    if (body && !bodies.has(body.id)) {
      bodies.add(body.id);
      session.run({ cmd: "remove", body: body.id });
    } else if (tie && !links.has(tie.id) && !bodies.has(tie.a) && !bodies.has(tie.b)) {
      links.add(tie.id);
      session.run({ cmd: "remove", link: tie.id });
    }
  };
  move(start);
  return { move };
}

/** @type {Tool["begin"]} */
function blast({ session, view }, { point: pos }) {
  const { width, height, scale } = view.camera;
  const radiusTo = (/** @type {Vec2} */ point) => tidy(distance(pos, point) || Math.min(width, height) / 3 / scale);
  return {
    paint(pen, { point }) {
      const { accent } = pen.theme;
      pen.circle(pos, radiusTo(point) * scale);
      pen.fill(accent, 0.12).stroke(accent, 2);
    },
    end({ point }) {
      const radius = radiusTo(point);
      const impulse = tidy(BLAST_RATE * radius * massPerMetre(session.world?.bodies.values() ?? [], pos, radius));
      session.run({ cmd: "explode", pos, radius, impulse });
    },
  };
}

/**
 * A blast pushes by the metre of outline, and this lets one tool suit worlds of pebbles and of boulders.
 * @param {Iterable<Body>} bodies
 * @param {Vec2} pos
 * @param {number} radius
 * @returns {number} The median of mass over width, among the dynamic bodies in range.
 */
function massPerMetre(bodies, pos, radius) {
  const ratios = [...bodies]
    .filter((body) => isDynamic(body) && extentOf(body) > 0 && nearestShape(pos, body, body, radius))
    .map((body) => body.mass / (2 * extentOf(body)));
  return ratios.sort((a, b) => a - b)[ratios.length >> 1] ?? 1;
}
