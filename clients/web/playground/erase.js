// The Erase tool.
import { wholeOf } from "./blobs.js";
import { isScenery } from "./bodies.js";
import { together } from "./commands.js";
import { extentOf, figureOf, isRound } from "./figures.js";
import { distance, pathOf, toWorld } from "./geometry.js";
import { showsMarks } from "./links.js";
/** @import { Body, Link, Vec2 } from "../orrery.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Bench, Tool } from "./tools.js" */

/** A pointer tells of only some points of a quick sweep. The line between them is tried at this spacing. */
const SPACING_PX = 4;
const MARK_REACH_PX = 7;
/** A body with more shapes is marked by a ring, and not by its outlines. */
const OUTLINES_MAX = 64;

/**
 * It marks what it passes over, and removes that when it is let go, so a stroke that is cancelled removes nothing.
 * @type {Tool["begin"]}
 */
export function erase({ editor, view }, start) {
  /** @type {Map<number, Body>} */
  const bodies = new Map();
  /** @type {Map<number, Link>} */
  const links = new Map();
  // A stroke that begins on the mark of a joint is not meant for the bodies that it joins.
  const joint = jointAt(view, start.point);

  /** @param {Vec2} point */
  function mark(point) {
    const body = joint ? undefined : view.bodyAt(point, (each) => !isBackdrop(each));
    const link = body && !isScenery(body) ? undefined : (jointAt(view, point) ?? view.linkAt(point));
    if (link) links.set(link.id, link);
    else if (body && view.picture && !bodies.has(body.id)) {
      for (const part of wholeOf(body, view.picture)) bodies.set(part.id, part);
    }
  }

  mark(start.point);
  const aimedAt = new Set(bodies.keys());

  /** A sweep over what lies on the ground grazes the ground too, and spares it. */
  function doomed() {
    const marked = [...bodies.values()];
    const isOverLoose = marked.some(({ type }) => type === "dynamic");
    return marked.filter(({ id, type }) => !isOverLoose || type !== "static" || aimedAt.has(id));
  }

  let last = start;
  return {
    move(touch) {
      const [[x, y], [toX, toY]] = [last.point, touch.point];
      const count = Math.ceil(distance(last.pixel, touch.pixel) / SPACING_PX);
      for (let i = 1; i <= count; i++) mark([x + ((toX - x) * i) / count, y + ((toY - y) * i) / count]);
      last = touch;
    },
    paint(pen) {
      for (const body of doomed()) outline(pen, body, view.poseOf(body));
      for (const link of links.values()) {
        const path = drawnPathOf(view, link) ?? [];
        if (path.length > 0) pen.trace(path).stroke(pen.theme.accent, 3);
        for (const end of path) pen.circle(end, MARK_REACH_PX).stroke(pen.theme.accent, 2);
      }
    },
    end() {
      // A gear goes with its links and a link with its bodies, so each is removed before those.
      const commands = [
        ...[...links.keys()].sort((a, b) => b - a).flatMap((link) => (view.picture?.links.has(link) ? { link } : [])),
        ...doomed().flatMap(({ id: body }) => (view.picture?.bodies.has(body) ? { body } : [])),
      ].map((subject) => ({ cmd: "remove", ...subject }));
      if (commands.length > 0) editor.run(together(commands));
    },
  };
}

/**
 * Nothing meets it, so it is only there to be seen behind the rest.
 * @param {Body} body
 */
const isBackdrop = ({ type, mask }) => type === "static" && mask === 0;

/**
 * @param {Bench["view"]} view
 * @param {Link} link
 */
function drawnPathOf(view, link) {
  const { picture } = view;
  const ends = [link.a, link.b ?? 0].flatMap((id) => picture?.bodies.get(id) ?? []);
  return picture && pathOf(link, picture, new Map(ends.map((body) => [body.id, view.poseOf(body)])));
}

/**
 * @param {Bench["view"]} view
 * @param {Vec2} point
 * @returns {Link | undefined} The nearest joint whose mark, which is drawn over the bodies, is at that point.
 */
function jointAt(view, point) {
  let [found, reach] = [/** @type {Link | undefined} */ (undefined), MARK_REACH_PX / view.camera.scale];
  if (!showsMarks(view.camera)) return undefined;
  for (const link of view.picture?.links.values() ?? []) {
    if (["rod", "rope", "spring", "gear"].includes(link.kind)) continue;
    const path = drawnPathOf(view, link) ?? [];
    for (const place of link.kind === "pulley" ? path.slice(1, 3) : link.b ? path.slice(1) : path.slice(0, 1)) {
      if (distance(point, place) <= reach) [found, reach] = [link, distance(point, place)];
    }
  }
  return found;
}

/**
 * @param {Pen} pen
 * @param {Body} body
 * @param {import("../orrery.js").Pose} pose
 */
function outline(pen, body, pose) {
  const { scale } = pen.camera;
  const { cores } = figureOf(body);
  if (isRound(body) || cores.length > OUTLINES_MAX) {
    pen.circle(pose.pos, extentOf(body) * scale + 2).stroke(pen.theme.accent, 3);
    return;
  }
  for (const { points, radius } of cores) {
    const line = [points[0], ...points].map((point) => toWorld(pose, point));
    pen.trace(line).stroke(pen.theme.accent, 2 * radius * scale + 5, 0.6);
  }
}
