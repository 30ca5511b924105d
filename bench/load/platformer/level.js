// Builds a Rapier world from the bodies of Orrery's own scene, so that both servers have the very same level.
import rapier from "@dimforge/rapier2d-simd-compat";
/** @import { Body, Settings } from "../../../clients/js/src/protocol.js" */

/** @typedef {{ settings: Settings, bodies: Body[] }} Scene */
/** @typedef {Body & { body: rapier.RigidBody }} Thing */

const { ActiveEvents, CoefficientCombineRule, ColliderDesc, RigidBodyDesc, World } = rapier;

/** Rapier's collision groups: what a collider is, and what it meets. Each one-way ledge has a bit of its own. */
export const groups = (/** @type {number} */ is, /** @type {number} */ meets) => ((is << 16) | meets) >>> 0;
export const [SOLID, PLAYER, FIRST_LEDGE, ALL] = [1, 2, 4, 0xffff];

/** @param {Body} body Or one of its shapes. */
function shapeOf({ shape, radius, size, length, points = [], sensor }) {
  if (shape === "circle") return ColliderDesc.ball(radius);
  if (shape === "box") return ColliderDesc.cuboid(size[0] / 2, size[1] / 2);
  if (shape === "capsule") return ColliderDesc.capsule(length / 2, radius).setRotation(Math.PI / 2);
  if (shape !== "polygon") throw new Error(`the baseline has no ${shape}`);
  if (sensor) return ColliderDesc.convexHull(new Float32Array(points.flat()));
  return ColliderDesc.polyline(new Float32Array([...points, points[0]].flat()));
}

/**
 * Rapier's bindings have no surface speed, so a conveyor is a kinematic body that is put back in each tick.
 * @param {Body} body
 */
function motionOf({ type, pos, vel, angle, spin, fixed_rotation, surface_speed }) {
  const moves = type === "kinematic" || surface_speed !== 0;
  const desc = RigidBodyDesc[type === "dynamic" ? "dynamic" : moves ? "kinematicVelocityBased" : "fixed"]();
  if (fixed_rotation) desc.lockRotations();
  return desc
    .setTranslation(pos[0], pos[1])
    .setRotation(angle)
    .setLinvel(vel[0] + surface_speed, vel[1])
    .setAngvel(spin);
}

export class Level {
  /** @type {Thing[]} In order of id. */
  things = [];
  /** @type {{ bit: number, top: number }[]} */
  ledges = [];
  /** @type {Map<number, Thing>} */
  #byCollider = new Map();
  #conveyors;

  /** @param {Scene} scene */
  constructor({ settings: { gravity, bounds }, bodies }) {
    this.world = new World({ x: gravity[0], y: gravity[1] });
    const { min, max } = bounds;
    const walls = ColliderDesc.polyline(new Float32Array([min, [max[0], min[1]], max, [min[0], max[1]], min].flat()));
    this.world.createCollider(walls.setCollisionGroups(groups(SOLID, ALL)));
    for (const each of bodies) this.#add(each);
    this.#conveyors = this.things.filter(({ surface_speed }) => surface_speed !== 0);
  }

  /** Only the pit senses more than players. @param {Body} spec */
  #add(spec) {
    const is = spec.one_way ? FIRST_LEDGE << this.ledges.length : SOLID;
    if (spec.one_way) this.ledges.push({ bit: is, top: spec.pos[1] + spec.size[1] / 2 });
    const thing = { ...spec, body: this.world.createRigidBody(motionOf(spec)) };
    this.things.push(thing);
    for (const part of spec.shapes ?? [{ ...spec, pos: [0, 0] }]) {
      const shape = shapeOf(part)
        .setTranslation(part.pos[0], part.pos[1])
        .setSensor(spec.sensor)
        .setActiveEvents(spec.sensor ? ActiveEvents.COLLISION_EVENTS : ActiveEvents.NONE)
        .setCollisionGroups(groups(is, spec.sensor && spec.name !== "pit" ? PLAYER : ALL))
        .setFriction(spec.friction ?? 0.4)
        .setRestitution(spec.restitution ?? 0)
        .setRestitutionCombineRule(CoefficientCombineRule.Max);
      if (spec.type === "dynamic") shape.setMass(spec.mass);
      this.#byCollider.set(this.world.createCollider(shape, thing.body).handle, thing);
    }
  }

  /** @param {number} collider Its handle. */
  thingOf(collider) {
    return this.#byCollider.get(collider);
  }

  /** @param {rapier.EventQueue} events */
  step(events) {
    for (const { body, pos } of this.#conveyors) body.setTranslation({ x: pos[0], y: pos[1] }, false);
    this.world.step(events);
  }
}
