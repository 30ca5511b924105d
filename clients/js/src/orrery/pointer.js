import { ignoring } from "./errors.js";
/** @import { Point } from "./pixels.js" */
/** @import { ItemGrab } from "./stage.js" */

/**
 * Lets the mouse, a finger or a pen drag and throw an element.
 * @param {HTMLElement} element
 * @param {Point} centre Kept up with where the element's centre is drawn.
 * @param {(point: Point) => Promise<ItemGrab>} grab
 * @param {AbortSignal} signal Undoes it.
 */
export function makeDraggable(element, centre, grab, signal) {
  const { touchAction, userSelect, cursor } = element.style;
  Object.assign(element.style, { touchAction: "none", userSelect: "none", cursor: "grab" });
  signal.addEventListener("abort", () => Object.assign(element.style, { touchAction, userSelect, cursor }));
  element.addEventListener("dragstart", (event) => event.preventDefault(), { signal }); // Images and links.
  element.addEventListener("pointerdown", drag, { signal });

  /** @param {PointerEvent} down */
  function drag(down) {
    if (down.button !== 0) return;
    // The element itself shows where the stage's origin is, whatever it is positioned in.
    const box = element.getBoundingClientRect();
    const left = box.left + box.width / 2 - centre.x;
    const top = box.top + box.height / 2 - centre.y;
    const pointOf = (/** @type {PointerEvent} */ { clientX, clientY }) => ({ x: clientX - left, y: clientY - top });

    const held = grab(pointOf(down)).catch(ignoring("forbidden", "not_found", "disconnected"));
    const dragging = new AbortController();
    /**
     * @param {"pointermove" | "pointerup" | "pointercancel"} type
     * @param {(hold: ItemGrab, event: PointerEvent) => unknown} act
     */
    const on = (type, act) => {
      const listener = (/** @type {PointerEvent} */ event) => {
        if (event.pointerId !== down.pointerId) return;
        if (type !== "pointermove") dragging.abort();
        held.then((hold) => hold && act(hold, event));
      };
      window.addEventListener(type, listener, { capture: true, signal: dragging.signal });
    };
    on("pointermove", (hold, event) => hold.move(pointOf(event), event.timeStamp));
    on("pointerup", (hold, event) => hold.throw(event.timeStamp));
    on("pointercancel", (hold) => hold.release());
  }
}
