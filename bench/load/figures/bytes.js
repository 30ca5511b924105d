// What a body costs on the wire over 600 ticks, with the first full snapshot, heads and TCP framing counted in.
import { SnapshotDecoder } from "../../../clients/js/src/orrery/binary.js";
import { Peer } from "../clients.js";
import { goal, row } from "../report.js";
import { building, pile, swarm } from "../scenes.js";
import { startOrrery } from "../servers.js";
/** @import { Options } from "../load.js" */
/** @import { Scene } from "../scenes.js" */
/** @import { Server } from "../servers.js" */

const TICKS = 600;
const BINARY = { format: "binary", delta: true };

/** @param {Server} server @param {Scene} scene @param {{ format?: string, delta?: boolean }} snapshots */
async function watch(server, scene, snapshots) {
  const peer = await Peer.connect(server);
  await peer.ask(...building("w", scene, { paused: true, if_exists: "replace" }), { cmd: "subscribe", ...snapshots });
  const decoder = new SnapshotDecoder();
  /** @type {number[]} */
  const sizes = [];
  /** @type {{ pos: number[], vel: number[] }[]} */
  let decoded = [];
  peer.onSnapshot = (snapshot, size) => {
    sizes.push(size);
    if (snapshots.format === "binary") decoded = decoder.decode(snapshot).bodies;
  };
  for (let tick = 0; tick < TICKS; tick++) await peer.ask({ cmd: "step" });
  const { bodies } = await peer.ask({ cmd: "unsubscribe" }, { cmd: "snapshot" });
  peer.socket.end();

  const errors = decoded.flatMap(({ pos, vel }, i) =>
    [0, 1].flatMap((axis) => [pos[axis] - bodies[i].pos[axis], vel[axis] - bodies[i].vel[axis]]),
  );
  return {
    each: sizes.reduce((sum, size) => sum + size) / (sizes.length * scene.balls.length),
    last: sizes[TICKS - 1],
    error: errors.reduce((worst, error) => Math.max(worst, Math.abs(error)), 0),
  };
}

/** @param {Options} options */
export async function bytes(options) {
  const { count = 1000 } = options;
  const server = await startOrrery(options);
  const show = async (/** @type {string} */ name, /** @type {Scene} */ scene, /** @type {object} */ snapshots) => {
    const result = await watch(server, scene, snapshots);
    row(name, `${result.each.toFixed(2)} bytes a body`);
    return result;
  };
  await show(`swarm ${count}, JSON`, swarm(count), {});
  const moving = await show(`swarm ${count}, binary`, swarm(count), BINARY);
  await show(`pile ${count}, JSON`, pile(count), {});
  await show(`pile ${count}, JSON deltas`, pile(count), { delta: true });
  await show(`pile ${count}, binary`, pile(count), BINARY);

  const afloat = (/** @type {number} */ size) => ({ ...pile(size), gravity: [0, 0] });
  const [one, all] = [await watch(server, afloat(1), BINARY), await watch(server, afloat(count), BINARY)];
  await server.stop();

  goal(`at most 3 bytes a moving body: ${moving.each.toFixed(2)}`, moving.each <= 3);
  goal(`decoded to the nearest mm: off by ${(1000 * moving.error).toFixed(3)} mm at most`, moving.error < 0.000501);
  goal(`a resting body costs nothing: ${one.last} bytes for one, ${all.last} for ${count}`, all.last === one.last);
}
