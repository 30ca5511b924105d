// The scene `platformer` as a game server on Node, ws and Rapier. Snapshots are binary, and inputs get no reply.
//
//     node server.js LEVEL_AS_JSON SNAPSHOTS_A_SECOND
import rapier from "@dimforge/rapier2d-simd-compat";

import { serveRooms } from "../room_server.js";
import { Game } from "./game.js";
/** @import { WebSocket } from "ws" */

const [HEAD_BYTES, BODY_BYTES] = [4, 8];

class Room {
  /** @type {Set<WebSocket>} */
  #clients = new Set();
  #game = new Game(scene, (event) => this.#send(JSON.stringify(event)));

  /** @param {WebSocket} client */
  join(client) {
    let player;
    this.#clients.add(client);
    client.on("message", (text) => {
      const { cmd, data, player: name } = JSON.parse(String(text));
      if (cmd === "input") player?.take(data);
      else if (cmd === "join") player ??= this.#game.join(name);
      else if (cmd === "state")
        client.send(JSON.stringify({ ok: true, tick: this.#game.tick, state: this.#game.state }));
    });
    client.on("close", () => {
      this.#clients.delete(client);
      if (player) this.#game.leave(player);
    });
  }

  step() {
    this.#game.step();
  }

  /** Sends the id, x, y and angle of each body that is awake, in 16 bits each. */
  broadcast() {
    const snapshot = Buffer.allocUnsafe(HEAD_BYTES + BODY_BYTES * this.#game.movers.size);
    let size = snapshot.writeUInt32LE(this.#game.tick);
    for (const { id, body, turns } of this.#game.movers) {
      if (body.isSleeping()) continue;
      const { x, y } = body.translation();
      size = snapshot.writeUInt16LE(id, size);
      size = snapshot.writeInt16LE(Math.round(1000 * x), size);
      size = snapshot.writeInt16LE(Math.round(1000 * y), size);
      size = snapshot.writeInt16LE(turns ? Math.round(1000 * body.rotation()) : 0, size);
    }
    this.#send(snapshot.subarray(0, size));
  }

  /** @param {string | Buffer} message */
  #send(message) {
    for (const client of this.#clients) client.send(message);
  }
}

const [level, snapshotRate] = process.argv.slice(2);
const scene = JSON.parse(level);
await rapier.init();
serveRooms(() => new Room(), Number(snapshotRate));
