import { blobsOf } from "./blobs.js";
import { coalesce } from "./coalesce.js";
import { find } from "./dom.js";
import { follow } from "./follow.js";
/** @import { Command, World } from "../orrery.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Session } from "./session.js" */

/** @param {World} world */
const dynamicBodies = (world) => [...world.bodies.values()].filter(({ type }) => type === "dynamic");

/**
 * @param {Session} session
 * @param {Editor} editor
 * @returns {() => { restitution: number, friction: number }} What a new ball is made of.
 */
export function setUpSliders(session, editor) {
  slider(session, editor, "gravity", " m/s²", {
    read: ({ settings }) => -settings.gravity[1],
    write: ({ settings }, down) => ({ cmd: "configure", gravity: [settings.gravity[0], -down] }),
  });
  const restitution = slider(session, editor, "restitution", "", ofEveryBody("restitution"));
  const friction = slider(session, editor, "friction", "", ofEveryBody("friction"));
  return () => ({ restitution: restitution.valueAsNumber, friction: friction.valueAsNumber });
}

/**
 * @typedef {object} Quantity
 * @property {(world: World) => number | undefined} read
 * @property {(world: World, value: number) => Command} write
 */

/**
 * Shows the mean over the dynamic bodies, and sets them all. A blob's many beads would outvote the rest, so they are
 * left out of the mean.
 * @param {"restitution" | "friction"} field
 * @returns {Quantity}
 */
function ofEveryBody(field) {
  return {
    read(world) {
      const beads = new Set(blobsOf(world).flat());
      const values = dynamicBodies(world)
        .filter((body) => !beads.has(body))
        .map((body) => body[field] ?? 0);
      return values.length > 0 ? values.reduce((sum, value) => sum + value) / values.length : undefined;
    },
    write: (world, value) => ({
      cmd: "batch",
      commands: dynamicBodies(world).map(({ id }) => ({ cmd: "set", body: id, [field]: value })),
    }),
  };
}

/**
 * @param {Session} session
 * @param {Editor} editor
 * @param {string} id
 * @param {string} unit
 * @param {Quantity} quantity
 */
function slider(session, editor, id, unit, { read, write }) {
  const input = find(`#${id}`, HTMLInputElement);
  const output = find(`output[for=${id}]`, HTMLOutputElement);
  const label = (/** @type {number} */ value) => (output.textContent = value.toFixed(2) + unit);
  let sending = false;
  /** One slide, from the press to the letting go, is undone at once. */
  let gesture = {};
  const send = coalesce(async () => session.world && editor.run(write(session.world, input.valueAsNumber), gesture));
  for (const type of ["pointerdown", "focus"]) input.addEventListener(type, () => (gesture = {}));

  input.addEventListener("input", async () => {
    label(input.valueAsNumber);
    sending = true;
    await send();
    sending = false;
  });

  session.onJoin((world) =>
    follow(world, () => {
      if (sending) return;
      const value = read(world) ?? input.valueAsNumber;
      input.valueAsNumber = value;
      label(value);
    }),
  );
  return input;
}
