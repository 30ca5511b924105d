import { distance, middle } from "./geometry.js";
import { Stroke } from "./stroke.js";
/** @import { Vec2 } from "../orrery.js" */
/** @import { Gesture, Touch } from "./tools.js" */

/** @type {(event: MouseEvent) => Vec2} */
export const pixelOf = ({ offsetX, offsetY }) => [offsetX, offsetY];

/**
 * One pointer uses the tool. Two fingers, the other mouse buttons and the wheel move the view.
 * @param {import("./view.js").View} view
 * @param {(start: Touch) => Gesture} useTool
 */
export function watchPointers(view, useTool) {
  const { canvas, camera } = view;
  /** @type {Map<number, Vec2>} */
  const pressed = new Map();
  /** @type {Stroke | undefined} */
  let stroke;

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, pixelOf(event));
    stroke?.cancel();
    const begin = event.button === 0 ? useTool : () => ({ pans: true });
    stroke = pressed.size === 1 ? new Stroke(view, begin, pixelOf(event), event.timeStamp) : undefined;
  });

  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [pressed.get(event.pointerId), pixelOf(event)];
    if (!from) return;
    pressed.set(event.pointerId, to);
    stroke?.move(to, event.timeStamp);

    const other = [...pressed.values()].find((pixel) => pixel !== to);
    if (!other) return;
    camera.drag(middle(from, other), middle(to, other), (distance(to, other) + 1) / (distance(from, other) + 1));
    view.redraw();
  });

  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    canvas.addEventListener(type, (event) => {
      pressed.delete(event.pointerId);
      if (type === "pointerup") stroke?.end(event.timeStamp);
      else stroke?.cancel();
      stroke = undefined;
    });
  }

  const zoom = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    // A wheel may count in lines, and a pinch on a touchpad comes as small steps with Ctrl.
    const perUnit = event.deltaMode !== WheelEvent.DOM_DELTA_PIXEL ? 0.05 : event.ctrlKey ? 0.01 : 0.0015;
    camera.drag(pixelOf(event), pixelOf(event), Math.exp(-event.deltaY * perUnit));
    view.redraw();
  };
  canvas.addEventListener("wheel", zoom, { passive: false });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
}
