import { blobsOf } from "./blobs.js";
import { find } from "./dom.js";
import { follow } from "./follow.js";
/** @import { Command, World } from "../orrery.js" */
/** @import { Session } from "./session.js" */

/** @param {World} world */
const dynamicBodies = (world) => [...world.bodies.values()].filter(({ type }) => type === "dynamic");

/**
 * @param {Session} session
 * @returns {() => { restitution: number, friction: number }} What a new ball is made of.
 */
export function setUpSliders(session) {
  slider(session, "gravity", " m/s²", {
    read: ({ settings }) => -settings.gravity[1],
    write: ({ settings }, down) => ({ cmd: "configure", gravity: [settings.gravity[0], -down] }),
  });
  const restitution = slider(session, "restitution", "", ofEveryBody("restitution"));
  const friction = slider(session, "friction", "", ofEveryBody("friction"));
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
 * One command is under way at a time, so a quick slide over a large world sends its latest value and builds no queue.
 * @param {Session} session
 * @param {string} id
 * @param {string} unit
 * @param {Quantity} quantity
 */
function slider(session, id, unit, { read, write }) {
  const input = find(`#${id}`, HTMLInputElement);
  const output = find(`output[for=${id}]`, HTMLOutputElement);
  const label = (/** @type {number} */ value) => (output.textContent = value.toFixed(2) + unit);
  let sending = false;

  input.addEventListener("input", async () => {
    label(input.valueAsNumber);
    if (sending) return;
    sending = true;
    for (let sent; sent !== input.valueAsNumber && session.world;) {
      sent = input.valueAsNumber;
      await session.run(write(session.world, sent));
    }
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
