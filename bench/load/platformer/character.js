// A player's body: a dynamic capsule whose velocity is set. That costs less than Rapier's KinematicCharacterController,
// and a ray is cast only for a jump.
import rapier from "@dimforge/rapier2d-simd-compat";

import { RATE } from "../room_server.js";
import { groups, PLAYER, SOLID } from "./level.js";
/** @import { Level } from "./level.js" */

const { ActiveEvents, CoefficientCombineRule, ColliderDesc, QueryFilterFlags, Ray, RigidBodyDesc } = rapier;
const SKIN = 0.1;

export class Character {
  #level;
  #build;
  #height;
  #meets = 0;
  #touches = 0;
  #groundSpeed = 0;

  /**
   * @param {Level} level
   * @param {rapier.Vector} pos
   * @param {{ radius: number, length: number, mass: number, accel: number, airAccel: number }} build
   */
  constructor(level, pos, build) {
    const { radius, length, mass } = build;
    this.#build = build;
    this.#level = level;
    this.#height = length / 2 + radius;
    this.body = level.world.createRigidBody(RigidBodyDesc.dynamic().setTranslation(pos.x, pos.y).lockRotations());
    const capsule = ColliderDesc.capsule(length / 2, radius)
      .setMass(mass)
      .setFriction(0)
      .setFrictionCombineRule(CoefficientCombineRule.Min)
      .setActiveEvents(ActiveEvents.COLLISION_EVENTS);
    this.collider = level.world.createCollider(capsule, this.body);
  }

  /** @param {{ surface_speed: number } | undefined} solid @param {boolean} began */
  touch(solid, began) {
    this.#touches += began ? 1 : -1;
    if (solid?.surface_speed) this.#groundSpeed = began ? solid.surface_speed : 0;
  }

  /** @param {number} speed @param {number} jump A speed upwards, or 0. @param {boolean} drop */
  drive(speed, jump, drop) {
    const [pos, vel] = [this.body.translation(), this.body.linvel()];
    this.#meetLedgesBelow(pos.y - this.#height + (drop ? -SKIN : SKIN));
    const most = (this.#touches > 0 ? this.#build.accel : this.#build.airAccel) / RATE;
    const gain = Math.max(-most, Math.min(most, speed + this.#groundSpeed - vel.x));
    const jumps = jump > 0 && this.#touches > 0 && this.#stands(pos);
    if (jumps || Math.abs(gain) > 1e-3) this.body.setLinvel({ x: vel.x + gain, y: jumps ? jump : vel.y }, true);
  }

  /** Groups make the ledges one-way with no call from Rapier into JavaScript. @param {number} feet */
  #meetLedgesBelow(feet) {
    let meets = SOLID | PLAYER;
    for (const { bit, top } of this.#level.ledges) if (top < feet) meets |= bit;
    if (meets !== this.#meets) this.collider.setCollisionGroups(groups(PLAYER, meets));
    this.#meets = meets;
  }

  /** @param {rapier.Vector} pos */
  #stands(pos) {
    const [down, reach] = [new Ray(pos, { x: 0, y: -1 }), this.#height + SKIN];
    const filter = [QueryFilterFlags.EXCLUDE_SENSORS, groups(PLAYER, this.#meets), this.collider];
    return this.#level.world.castRay(down, reach, true, ...filter) !== null;
  }
}
