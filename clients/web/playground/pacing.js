import { follow } from "./follow.js";

/** Light enough for a world of any size. Collisions slower than `min_speed` get no flash. */
export const FIRST_SUBSCRIPTION = { rate: 20, min_speed: 1, precision: 0.0001 };

/**
 * Asks for fewer snapshots as a world grows. Frames are interpolated, so it stays as smooth, only a little later.
 * @param {import("../orrery.js").World} world
 */
export function paceSnapshots(world) {
  let asked = FIRST_SUBSCRIPTION.rate;
  follow(world, () => {
    const { size } = world.bodies;
    const rate = size <= 500 ? 60 : size <= 3000 ? 30 : FIRST_SUBSCRIPTION.rate;
    if (rate === asked) return;
    asked = rate;
    world.subscribe({ ...FIRST_SUBSCRIPTION, rate });
  });
}
