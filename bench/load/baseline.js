// The server that people write today: Node, ws and Rapier, sending JSON.
//
//     node baseline.js SCENE BODIES SNAPSHOTS_A_SECOND
import rapier from "@dimforge/rapier2d-simd-compat";

import { serveRooms } from "./room_server.js";
import { pile, swarm } from "./scenes.js";

const { ColliderDesc, RigidBodyDesc, World } = rapier;

class Room {
  /** @type {Set<import("ws").WebSocket>} */
  clients = new Set();

  /** @param {import("./scenes.js").Scene} scene */
  constructor({ gravity, size: [width, height], balls }) {
    this.world = new World({ x: gravity[0], y: gravity[1] });
    const { restitution, friction } = balls[0];
    /** @type {(shape: rapier.ColliderDesc, body?: rapier.RigidBody) => void} */
    const attach = (shape, body) =>
      this.world.createCollider(shape.setRestitution(restitution).setFriction(friction), body);

    for (const x of [-1, width + 1]) attach(ColliderDesc.cuboid(1, height).setTranslation(x, height / 2));
    for (const y of [-1, height + 1]) attach(ColliderDesc.cuboid(width, 1).setTranslation(width / 2, y));
    this.bodies = balls.map(({ pos, vel, radius, mass }) => {
      const desc = RigidBodyDesc.dynamic().setTranslation(pos[0], pos[1]).setLinvel(vel[0], vel[1]).setCanSleep(false);
      const body = this.world.createRigidBody(desc);
      attach(ColliderDesc.ball(radius).setMass(mass), body);
      return body;
    });
  }

  /** @param {import("ws").WebSocket} client */
  join(client) {
    this.clients.add(client.on("close", () => this.clients.delete(client)));
  }

  step() {
    this.world.step();
  }

  /** @param {number} tick */
  broadcast(tick) {
    const bodies = this.bodies.map((body, index) => {
      const [pos, vel] = [body.translation(), body.linvel()];
      return { id: index + 1, pos: [pos.x, pos.y], vel: [vel.x, vel.y], angle: body.rotation(), spin: body.angvel() };
    });
    const text = JSON.stringify({ event: "snapshot", tick, bodies });
    for (const client of this.clients) client.send(text);
  }
}

const [sceneName, bodyCount, snapshotRate] = process.argv.slice(2);
const scene = (sceneName === "pile" ? pile : swarm)(Number(bodyCount));
await rapier.init();
serveRooms(() => new Room(scene), Number(snapshotRate));
