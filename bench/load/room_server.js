// What the baselines share: a WebSocket server, and a clock. A client joins the room named in its path, which is made
// for the first to come.
import { WebSocketServer } from "ws";

export const RATE = 60;
const CATCH_UP_MAX = 15;

/**
 * @typedef {object} Room
 * @property {(client: import("ws").WebSocket) => void} join
 * @property {() => void} step
 * @property {(tick: number) => void} broadcast
 */

/** @param {() => Room} makeRoom @param {number} snapshotRate It divides the tick rate. */
export function serveRooms(makeRoom, snapshotRate) {
  /** @type {Map<string | undefined, Room>} */
  const rooms = new Map();
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  server.on("listening", () => console.log(`listening on http://127.0.0.1:${Object(server.address()).port}`));
  server.on("connection", (client, { url }) => {
    const room = rooms.get(url) ?? makeRoom();
    rooms.set(url, room);
    room.join(client.on("error", () => {}));
  });

  const start = performance.now();
  let tick = 0;
  (function runDueTicks() {
    const due = Math.floor(((performance.now() - start) * RATE) / 1000);
    for (tick = Math.max(tick, due - CATCH_UP_MAX); tick < due; tick++) {
      for (const room of rooms.values()) {
        room.step();
        if (tick % (RATE / snapshotRate) === 0) room.broadcast(tick);
      }
    }
    setTimeout(runDueTicks, Math.ceil(start + ((tick + 1) * 1000) / RATE - performance.now()));
  })();
}
