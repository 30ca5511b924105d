// The Grab tool.
import { coalesce } from "./coalesce.js";
import { together } from "./commands.js";
import { drop } from "./drop.js";
import { isRound, nearestShape } from "./figures.js";
import { minus, toLocal, toWorld } from "./geometry.js";
/** @import { Body, Grab, Link, Pose, Vec2, World } from "../orrery.js" */
/** @import { Bench, Tool } from "./tools.js" */

/** These links let their bodies be carried apart. */
const YIELDING = ["spring", "motor"];
/** What hangs from one of these alone can swing about it. */
const PIVOTING = ["rod", "rope", "hinge"];

/** @type {Tool["begin"]} */
export function grabOrDrop(bench, { point }) {
  const { session, editor, view } = bench;
  const body = view.bodyAt(point, ({ type }) => type === "dynamic");
  if (!body) return { pans: true, end: (_, dragged) => dragged || drop(bench, point) };

  // A point that is off a small bead would only spin it.
  const isOff = isRound(body) && !nearestShape(point, body, view.poseOf(body), 0);
  const take = () => editor.grab(body.id, isOff ? undefined : point);
  // A grab in the past rewinds the world, so there it waits for a drag.
  let held = view.isLive ? take() : undefined;
  /** @param {(grab: Grab, world: World) => Promise<void>} act */
  const withGrab = (act) => held?.then((grab) => grab && session.attempt((world) => act(grab, world)));
  /** @type {((to: Vec2) => unknown) | undefined} */
  let carry;
  let latest = point;
  return {
    move(touch) {
      held ??= take();
      withGrab((grab, world) => {
        carry = world.settings.paused ? (carry ?? carrier(bench, world, body.id, latest)) : undefined;
        carry?.(touch.point);
        latest = touch.point;
        return grab.move(touch.point, touch.when);
      });
    },
    end: (touch) => withGrab((grab) => grab.throw(touch.when)),
    cancel: () => withGrab((grab) => grab.release()),
  };
}

/**
 * A grab pulls only as the world runs. In a paused one the body is moved, with all that is fixed to it, so that no
 * link is stretched.
 * @param {Bench} bench
 * @param {World} world
 * @param {number} id
 * @param {Vec2} from
 * @returns {(to: Vec2) => unknown}
 */
function carrier({ editor, notices }, world, id, from) {
  const { bodies, ties } = assemblyOf(world, id);
  if (ties.length > 1 || (ties.length === 1 && !PIVOTING.includes(ties[0].kind))) {
    notices.tell("Its links hold it in place. It will follow when the world runs.");
    return () => {};
  }
  const pivot = ties[0] && fixedEndOf(ties[0], world);
  /** @type {(hand: Vec2) => Pose} */
  const frameAt = (hand) => {
    const [x, y] = minus(hand, pivot ?? hand);
    return { pos: pivot ?? hand, angle: Math.atan2(y, x) };
  };
  const start = frameAt(from);
  const parts = bodies.map(({ id: body, pos, angle }) => ({ body, local: toLocal(start, pos), angle }));
  let frame = start;
  const send = coalesce(() => {
    const turned = frame.angle - start.angle;
    const commands = parts.map(({ body, local, angle }) => ({
      cmd: "set",
      body,
      pos: toWorld(frame, local).map((metres) => Number(metres.toFixed(6))),
      angle: pivot && angle + turned,
    }));
    return editor.run(together(commands), parts);
  });
  return (to) => {
    frame = frameAt(to);
    return send();
  };
}

/**
 * @param {World} world
 * @param {number} id
 * @returns {{ bodies: Body[], ties: Link[] }} The dynamic bodies that are joined to that one, and what holds them down.
 */
function assemblyOf(world, id) {
  /** @type {Map<number | undefined, Link[]>} */
  const linksAt = new Map();
  for (const link of world.links.values()) {
    if (YIELDING.includes(link.kind)) continue;
    for (const end of [link.a, link.b]) linksAt.set(end, [...(end ? (linksAt.get(end) ?? []) : []), link]);
  }
  const ids = new Set([id]);
  /** @type {Set<Link>} */
  const ties = new Set();
  for (const each of ids) {
    for (const link of linksAt.get(each) ?? []) {
      const other = world.body((link.a === each ? link.b : link.a) ?? 0);
      if (other?.type === "dynamic" && link.kind !== "pulley" && link.kind !== "gear") ids.add(other.id);
      else ties.add(link);
    }
  }
  return { bodies: [...ids].flatMap((each) => world.body(each) ?? []), ties: [...ties] };
}

/**
 * @param {Link} tie
 * @param {World} world
 */
function fixedEndOf({ a, b = 0, at_a, at_b, anchor }, world) {
  const [body, local] = world.body(a)?.type === "dynamic" ? [world.body(b), at_b] : [world.body(a), at_a];
  return body ? toWorld(body, local ?? [0, 0]) : anchor;
}
