import { connect } from "orrery";

import { patiently, serve } from "../e2e/support/index.js";

/** Joins a world for as long as the test lasts. */
export async function join(t, server, options = {}) {
  const world = await connect({ url: server.url, ...options });
  t.after(() => world.close());
  return world;
}

/** A new server, and its `main`, paused. */
export async function pausedWorld(t) {
  const server = await serve(t, ["--paused"]);
  return { server, world: await join(t, server) };
}

/** @returns {Promise} The next such event that `matches`. */
export function next(world, name, matches = () => true) {
  const heard = new Promise((resolve) => {
    const stop = world.on(name, (event) => {
      if (!matches(event)) return;
      stop();
      resolve(event);
    });
  });
  return patiently(`the event ${name}`, heard);
}
