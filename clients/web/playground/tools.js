// What a press on the canvas does, whether it comes from a mouse, a finger or the keyboard.
import { distance, minus, tidy, toWorld } from "./geometry.js";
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
 * @property {import("./view.js").View} view
 * @property {() => { restitution: number, friction: number }} material
 * @property {() => Link["kind"]} linkKind
 */

/** @typedef {{ hint: string, begin: (bench: Bench, start: Touch) => Gesture }} Tool */

const WALL_RADIUS_PX = 3;
/** The speed that a push gives, in lengths of its arrow a second. */
const PUSH_RATE = 4;

const isDynamic = (/** @type {Body} */ body) => body.type === "dynamic";

/** @type {Record<string, Tool>} */
export const TOOLS = {
  grab: { hint: "Click to drop a ball. Drag one and let go to throw it.", begin: grabOrDrop },
  link: { hint: "Drag from a body to another, or to a fixed point.", begin: link },
  push: { hint: "Drag from a body the way it should go.", begin: push },
  wall: { hint: "Drag to draw a wall.", begin: wall },
  erase: { hint: "Click or sweep over bodies and links.", begin: erase },
};

/** @type {Tool["begin"]} */
function grabOrDrop(bench, { point }) {
  const body = bench.view.bodyAt(point, isDynamic);
  if (!body) return { pans: true, end: (_, dragged) => dragged || dropBall(bench, point) };

  const held = bench.session.attempt((world) => world.grab(body.id, point));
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
function dropBall({ session, view: { camera }, material }, pos) {
  const pixels = Math.max(10, Math.min(camera.width, camera.height) / 32) * (0.8 + 0.6 * Math.random());
  session.run({ cmd: "add", pos, radius: tidy(pixels / camera.scale), ...material() });
}

/** @type {Tool["begin"]} */
function link({ session, view, linkKind }, start) {
  const first = view.bodyAt(start.point, isDynamic);
  const secondAt = (/** @type {Vec2} */ point) =>
    view.bodyAt(point, (body) => isDynamic(body) && body.id !== first?.id);
  /** @type {(body: Body | undefined, point: Vec2) => Vec2} */
  const endOf = (body, point) => (body ? view.poseOf(body).pos : point);
  return {
    paint: (pen, { point }) =>
      pen.trace([endOf(first, start.point), endOf(secondAt(point), point)]).stroke(pen.theme.accent, 2),
    end({ point }, dragged) {
      const second = secondAt(point);
      const a = first ?? second;
      if (!a || !dragged) return;
      const other = first && second ? { b: second.id } : { anchor: first ? point : start.point };
      session.run({ cmd: "link", a: a.id, ...other, kind: linkKind() });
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
