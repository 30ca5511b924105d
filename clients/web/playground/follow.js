/**
 * Calls `update` now, and whenever a world's contents or settings may have changed.
 * @param {import("../orrery.js").World} world
 * @param {() => void} update
 */
export function follow(world, update) {
  world.on("world", update);
  world.on("change", update);
  update();
}
