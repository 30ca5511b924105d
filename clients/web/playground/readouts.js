// What the page says in words about the world, and about the body under the mouse.
import { find } from "./dom.js";
import { tidy } from "./geometry.js";
import { pixelOf } from "./pointers.js";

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

/** @param {import("./view.js").View} view */
export function setUpInspector(view) {
  const inspector = find("#inspector", HTMLElement);
  view.canvas.addEventListener("pointerleave", () => (inspector.hidden = true));
  view.canvas.addEventListener("pointermove", (event) => {
    const body = event.buttons === 0 ? view.bodyAt(view.camera.toWorld(pixelOf(event))) : undefined;
    inspector.hidden = !body;
    if (body) inspector.textContent = describe(body);
  });
}

/** @param {import("../orrery.js").Body} body */
function describe({ id, name, type, shape, mass, data }) {
  const title = name === undefined ? `body ${id}` : `body ${id}: ${name}`;
  const kind = type === "dynamic" ? `${shape}, ${tidy(mass)} kg` : `${type} ${shape}`;
  return [title, kind, ...(data === undefined ? [] : [JSON.stringify(data)])].join("\n");
}
