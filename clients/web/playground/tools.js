// What a press on the canvas does, whether it comes from a mouse, a finger or the keyboard.
import { wholeOf } from "./blobs.js";
import { together } from "./commands.js";
import { unitOf } from "./drop.js";
import { erase } from "./erase.js";
import { extentOf, isRound, nearestShape } from "./figures.js";
import { distance, middle, minus, tidy, toLocal, toWorld } from "./geometry.js";
import { grabOrDrop } from "./grab.js";
/** @import { Body, Link, Vec2 } from "../orrery.js" */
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
 * @property {import("./editor.js").Editor} editor
 * @property {import("./view.js").View} view
 * @property {import("./notices.js").Notices} notices
 * @property {() => { restitution: number, friction: number }} material
 * @property {() => string} option Which of the tool's options is chosen.
 */

/** @typedef {{ hint: string, options?: string[], begin: (bench: Bench, start: Touch) => Gesture }} Tool */

// These are in radii of a new ball.
const WALL_WIDTH = 0.45;
const PLANK_WIDTH = 0.8;
/** It is soft and loses little, so that it is seen to bounce. */
const SPRING = { frequency: 1, damping: 0.03 };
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
  wall: { hint: "Drag to draw a", options: ["wall", "plank"], begin: wall },
  erase: { hint: "Click or sweep over bodies and links, and let go.", begin: erase },
  blast: { hint: "Click for an explosion, or drag out its radius.", begin: blast },
};

/**
 * A rod, rope or spring holds a ball by its centre, and any other shape by the point under the pointer. A hinge or a
 * weld is made where the drag ends.
 * @type {Tool["begin"]}
 */
function link({ editor, view, option }, start) {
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
      if (kind === "hinge" || kind === "weld") editor.run({ cmd: "link", ...ends, at: b.body && point });
      else if (dragged) editor.run({ cmd: "link", ...ends, at_a: a.at, at_b: b.at, ...(kind === "spring" && SPRING) });
    },
  };
}

/** @type {Tool["begin"]} */
function push({ editor, view }, start) {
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
      if (!dragged || !view.picture) return;
      const impulseOn = (/** @type {number} */ mass) =>
        minus(point, start.point).map((m) => tidy(m * PUSH_RATE * mass));
      const parts = wholeOf(body, view.picture).filter(isDynamic);
      editor.run(together(parts.map(({ id, mass }) => ({ cmd: "push", body: id, impulse: impulseOn(mass) }))));
    },
  };
}

/**
 * A wall is static, and a plank is a box that falls.
 * @type {Tool["begin"]}
 */
function wall({ editor, view, material, option }, start) {
  const isPlank = option() === "plank";
  const width = tidy(unitOf(view) * (isPlank ? PLANK_WIDTH : WALL_WIDTH));
  return {
    paint: (pen, { point }) => pen.trace([start.point, point]).stroke(pen.theme.accent, width * view.camera.scale),
    end({ point }, dragged) {
      if (!dragged) return;
      const [dx, dy] = minus(point, start.point);
      const size = [tidy(distance(point, start.point)), width];
      const pos = view.camera.toTidyWorld(view.camera.toCanvas(middle(point, start.point)));
      const plank = { shape: "box", pos, angle: tidy(Math.atan2(dy, dx)), size, friction: material().friction };
      const segment = { shape: "segment", points: [start.point, point], radius: width / 2 };
      editor.run({ cmd: "add", ...(isPlank ? plank : segment) });
    },
  };
}

/** @type {Tool["begin"]} */
function blast({ editor, view }, { point: pos }) {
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
      const impulse = tidy(BLAST_RATE * radius * massPerMetre(view.picture?.bodies.values() ?? [], pos, radius));
      editor.run({ cmd: "explode", pos, radius, impulse });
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
