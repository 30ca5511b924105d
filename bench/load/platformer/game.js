// The rules of scenes/platformer.lua, in JavaScript.
import rapier from "@dimforge/rapier2d-simd-compat";

import { RATE } from "../room_server.js";
import { Character } from "./character.js";
import { Level } from "./level.js";
/** @import { Scene, Thing } from "./level.js" */

const [SPEED, JUMP] = [5, 8.2];
const [COIN_POINTS, FLAG_POINTS, COIN_TICKS] = [1, 5, 600];
const [LIFT_RISE, LIFT_TICKS, LIFT_WAIT_TICKS] = [7, 180, 90];
const SEATS = 5;
const RUNNER = { radius: 0.28, length: 0.44, mass: 1, accel: 60, airAccel: 30 };
const STILL = { x: 0, y: 0 };

class Player {
  turns = false;
  #x = 0;
  #jump = false;
  #drop = false;

  /** @param {string} name @param {number} id @param {Level} level @param {number} seat */
  constructor(name, id, level, seat) {
    this.name = name;
    this.id = id;
    this.start = { x: -9.6 + 0.8 * seat, y: 1.6 };
    this.character = new Character(level, this.start, RUNNER);
    this.body = this.character.body;
  }

  /** @param {Record<string, unknown>} input */
  take({ x, jump, drop }) {
    this.#x = Math.max(-1, Math.min(1, Number(x) || 0));
    this.#jump = jump === true;
    this.#drop = drop === true;
  }

  drive() {
    this.character.drive(SPEED * this.#x, this.#jump ? JUMP : 0, this.#drop);
  }
}

/** @param {rapier.RigidBody} body @param {rapier.Vector} pos */
function teleport(body, pos) {
  body.setTranslation(pos, true);
  body.setLinvel(STILL, true);
  body.setAngvel(0, true);
}

export class Game {
  state = { score: /** @type {Record<string, number>} */ ({}) };
  /** @type {Set<{ id: number, body: rapier.RigidBody, turns: boolean }>} What snapshots show. */
  movers = new Set();
  /** @type {Map<number, Player>} By the handle of the collider. */
  #players = new Map();
  /** @type {{ due: number, coin: Thing }[]} Oldest first. */
  #taken = [];
  #events = new rapier.EventQueue(true);
  #arrivals = 0;
  #tick = 0;
  #level;
  #lift;
  #tell;

  /** @param {Scene} scene @param {(event: object) => void} tell Sends an event to the room. */
  constructor(scene, tell) {
    this.#level = new Level(scene);
    this.#lift = this.#level.things.find(({ name }) => name === "lift").body;
    this.#tell = tell;
    for (const { id, body, type } of this.#level.things)
      if (type !== "static") this.movers.add({ id, body, turns: true });
  }

  get tick() {
    return this.#tick;
  }

  /** @param {string} name */
  join(name) {
    const seat = (this.#arrivals++ % SEATS) + 1;
    const player = new Player(name, this.#level.things.at(-1).id + this.#arrivals, this.#level, seat);
    this.#players.set(player.character.collider.handle, player);
    this.movers.add(player);
    this.state.score[name] = 0;
    this.#tell({ joined: name, body: player.id });
    return player;
  }

  /** @param {Player} player */
  leave(player) {
    this.#players.delete(player.character.collider.handle);
    this.movers.delete(player);
    this.#level.world.removeRigidBody(player.body);
    delete this.state.score[player.name];
    this.#tell({ left: player.name });
  }

  step() {
    for (const player of this.#players.values()) player.drive();
    this.#level.step(this.#events);
    this.#tick++;
    this.#events.drainCollisionEvents(this.#onEvent);
    this.#runLift();
    while (this.#taken[0]?.due <= this.#tick) {
      const { coin } = this.#taken.shift();
      coin.body.setEnabled(true);
      this.#tell({ added: coin.id });
    }
  }

  #runLift() {
    const trip = LIFT_WAIT_TICKS + LIFT_TICKS;
    const speed = ((this.#tick % (2 * trip) < trip ? 1 : -1) * LIFT_RISE * RATE) / LIFT_TICKS;
    if (this.#tick % trip === LIFT_WAIT_TICKS) this.#lift.setLinvel({ x: 0, y: speed }, true);
    if (this.#tick % trip === 0) this.#lift.setLinvel(STILL, true);
  }

  /** @param {number} a @param {number} b @param {boolean} began */
  #onEvent = (a, b, began) => {
    this.#meet(a, b, began);
    this.#meet(b, a, began);
  };

  /** @param {number} handle @param {number} otherHandle @param {boolean} began */
  #meet(handle, otherHandle, began) {
    const [player, other] = [this.#players.get(handle), this.#level.thingOf(otherHandle)];
    if (!other?.sensor) player?.character.touch(other, began);
    else if (began && player) this.#reach(player, other);
    else if (began && other.name === "pit") teleport(this.#level.thingOf(handle).body, { x: -3, y: 8.5 });
  }

  /** @param {Player} player @param {Thing} sensor */
  #reach(player, sensor) {
    const isCoin = sensor.name !== "pit" && sensor.name !== "flag";
    if (!isCoin) teleport(player.body, player.start);
    if (sensor.name === "pit" || !sensor.body.isEnabled()) return;
    this.state.score[player.name] += isCoin ? COIN_POINTS : FLAG_POINTS;
    this.#tell({ state: this.state, removed: isCoin ? sensor.id : undefined });
    if (!isCoin) return;
    sensor.body.setEnabled(false);
    this.#taken.push({ due: this.#tick + COIN_TICKS, coin: sensor });
  }
}
