import { minus } from "./geometry.js";
import { Stroke } from "./stroke.js";
/** @import { Vec2 } from "../orrery.js" */
/** @import { Gesture, Touch } from "./tools.js" */

/** @type {Record<string, Vec2 | undefined>} */
const STEPS = { ArrowLeft: [-12, 0], ArrowRight: [12, 0], ArrowUp: [0, -12], ArrowDown: [0, 12] };
/** @type {Record<string, number | undefined>} */
const ZOOMS = { "+": 1.25, "=": 1.25, "-": 0.8 };

/**
 * The keyboard's pointer. Arrows move it, or with Shift the view; Enter is its button; + and - zoom.
 * @param {import("./view.js").View} view
 * @param {(start: Touch) => Gesture} useTool
 * @param {() => boolean} arrowsDrive If so, they move the cursor only once Tab or Enter has shown it.
 */
export function watchCursor(view, useTool, arrowsDrive) {
  const { canvas, camera, overlays } = view;
  /** @type {Vec2 | undefined} */
  let cursor;
  /** @type {Stroke | undefined} */
  let stroke;

  overlays.add((pen) => {
    if (cursor) pen.circle(camera.toWorld(cursor), 7).stroke(pen.theme.field, 5).stroke(pen.theme.accent, 2.5);
  });

  /** @returns {Vec2} */
  function show() {
    view.redraw();
    return (cursor ??= [camera.width / 2, camera.height / 2]);
  }

  function hide() {
    stroke?.cancel();
    stroke = cursor = undefined;
    view.redraw();
  }

  canvas.addEventListener("keydown", (event) => {
    const [step, zoom] = [STEPS[event.key], ZOOMS[event.key]];
    if (event.key === "Escape") return hide();
    if (event.ctrlKey || event.metaKey || event.altKey || !(step || zoom || event.key === "Enter")) return;
    if (step && !cursor && !event.shiftKey && arrowsDrive()) return;
    event.preventDefault();
    const wasHidden = !cursor;
    const at = show();
    if (zoom) {
      camera.drag(at, at, zoom);
    } else if (!step) {
      if (wasHidden) return; // Nothing is done at a place that the user has not seen.
      if (!event.repeat) stroke ??= new Stroke(view, useTool, at, event.timeStamp);
    } else if (event.shiftKey) {
      camera.drag(at, minus(at, step));
    } else {
      cursor = [within(at[0] + step[0], camera.width), within(at[1] + step[1], camera.height)];
      stroke?.move(cursor, event.timeStamp);
    }
  });

  canvas.addEventListener("keyup", (event) => {
    if (event.key === "Tab") show();
    if (event.key !== "Enter") return;
    stroke?.end(event.timeStamp);
    stroke = undefined;
  });
  canvas.addEventListener("blur", hide);
  canvas.addEventListener("pointerdown", hide);
}

/** @type {(value: number, most: number) => number} */
const within = (value, most) => Math.max(0, Math.min(most, value));
