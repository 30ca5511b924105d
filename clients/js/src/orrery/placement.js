/** @import { Point, Rectangle } from "./pixels.js" */
/** @import { Item } from "./stage.js" */

/** Draws a stage's items by moving their elements. */
export class Placement {
  /** The element from whose padding box positions count. Without one, it is each element's offset parent. */
  #origin;
  /** @type {WeakSet<HTMLElement>} */
  #inFlow = new WeakSet();

  /** @param {HTMLElement | Rectangle} bounds */
  constructor(bounds) {
    this.#origin = bounds instanceof HTMLElement ? bounds : undefined;
  }

  /**
   * Takes an element out of the page's flow.
   * @param {HTMLElement} element
   */
  lift(element) {
    this.#inFlow.delete(element);
    Object.assign(element.style, { position: "absolute", left: "0", top: "0", margin: "0" });
  }

  /**
   * Leaves an element its room in the flow, since its neighbours would otherwise close up before they could be added.
   * @param {HTMLElement} element
   * @returns {Point} Where its centre is shown.
   */
  keep(element) {
    if (!element.offsetWidth && !element.offsetHeight) {
      throw new TypeError("the element is not shown, so it has no place; show it first, or give x and y");
    }
    this.#inFlow.add(element);
    const style = getComputedStyle(element);
    if (style.display === "inline") element.style.display = "inline-block"; // An inline box cannot be transformed.
    const { x, y } = this.#layoutCentre(element);
    const shift = new DOMMatrix(style.transform);
    return { x: x + shift.e, y: y + shift.f };
  }

  /** @param {Item[]} items */
  draw(items) {
    // All the reading comes first, or the browser would work out the styles again for each element.
    const centres = items.map(({ element }) => element && this.#inFlow.has(element) && this.#layoutCentre(element));
    for (const [i, { x, y, angle, element }] of items.entries()) {
      if (!element) continue;
      const from = centres[i];
      const move = from
        ? `translate(${x - from.x}px, ${y - from.y}px)`
        : `translate(${x}px, ${y}px) translate(-50%, -50%)`;
      element.style.transform = `${move} rotate(${angle}rad)`;
    }
  }

  /**
   * Draws again those that a change in the layout may have moved.
   * @param {Item[]} items
   */
  reflow(items) {
    this.draw(items.filter(({ element }) => element && this.#inFlow.has(element)));
  }

  /**
   * @param {HTMLElement} element
   * @returns {Point} Where its centre would be with no transform.
   */
  #layoutCentre(element) {
    const centre = { x: element.offsetLeft + element.offsetWidth / 2, y: element.offsetTop + element.offsetHeight / 2 };
    let parent = element.offsetParent;
    while (parent instanceof HTMLElement && parent !== this.#origin && this.#origin?.contains(parent)) {
      centre.x += parent.offsetLeft + parent.clientLeft;
      centre.y += parent.offsetTop + parent.clientTop;
      parent = parent.offsetParent;
    }
    return centre;
  }
}
