// What the page says in words about the world.
import { find } from "./dom.js";

/** @param {import("./session.js").Session} session */
export function setUpSummary(session) {
  const summary = find("#summary", HTMLElement);
  session.onJoin((world) => {
    const update = () => {
      const { size } = world.bodies;
      const state = world.settings.paused ? "paused" : world.asleep ? "asleep" : "running";
      summary.textContent = `${size.toLocaleString("en")} ${size === 1 ? "body" : "bodies"} · ${state} · tick ${world.tick}`;
    };
    world.onFrame(update);
    world.on("sleep", update);
  });
}
