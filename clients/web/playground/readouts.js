// What the page says in words about the world.
import { find } from "./dom.js";

/**
 * @param {import("./session.js").Session} session
 * @param {import("./timeline.js").Timeline} timeline
 * @param {import("./view.js").View} view
 */
export function setUpSummary(session, timeline, view) {
  const summary = find("#summary", HTMLElement);

  function update() {
    const { world } = session;
    if (!world) return;
    const { pastTick } = timeline;
    const size = view.bodyCount;
    const present = world.settings.paused ? "paused" : world.asleep ? "asleep" : "running";
    const state = pastTick === undefined ? present : `${present}, in the past`;
    const bodies = `${size.toLocaleString("en")} ${size === 1 ? "body" : "bodies"}`;
    summary.textContent = `${bodies} · ${state} · tick ${pastTick ?? world.tick}`;
  }

  timeline.onMove = update;
  session.onJoin((world) => {
    world.onFrame(update);
    world.on("sleep", update);
  });
}
