// Rapier, as WebAssembly with SIMD.
import rapier from "@dimforge/rapier2d-simd-compat";

/** @import { Body, Scene, Simulation, State } from "./harness.js" */

const { ColliderDesc, JointData, RigidBodyDesc, World } = rapier;
const CENTRE = { x: 0, y: 0 };

/** @param {rapier.World} world @param {Body} body */
function addBody(world, body) {
  const desc = (body.isStatic ? RigidBodyDesc.fixed() : RigidBodyDesc.dynamic())
    .setTranslation(body.x, body.y)
    .setRotation(body.angle)
    .setLinvel(body.vx, body.vy)
    .setAngvel(body.spin)
    .setCanSleep(false);
  if (!body.turns) desc.lockRotations();
  if (body.shape === "particle") return world.createRigidBody(desc.setAdditionalMass(body.mass));

  const added = world.createRigidBody(desc);
  const outline =
    body.shape === "box" ? ColliderDesc.cuboid(body.width / 2, body.height / 2) : ColliderDesc.ball(body.radius);
  world.createCollider(outline.setMass(body.mass).setFriction(body.friction).setRestitution(body.restitution), added);
  return added;
}

/** @param {rapier.RigidBody} body @returns {State} */
function stateOf(body) {
  const vel = body.linvel();
  return { ...body.translation(), angle: body.rotation(), vx: vel.x, vy: vel.y, spin: body.angvel() };
}

/** @param {Scene} scene @returns {Promise<Simulation>} */
export async function simulate({ dt, gravity, bodies, rods }) {
  console.warn = () => {}; // The package's loader complains of its own use of a deprecated form.
  await rapier.init();
  const world = new World(gravity);
  world.timestep = dt;
  const added = bodies.map((body) => addBody(world, body));
  for (const { a, b, length } of rods) {
    world.createImpulseJoint(JointData.rope(length, CENTRE, CENTRE), added[a], added[b], true);
  }
  return { step: () => world.step(), stateOf: (index) => stateOf(added[index]) };
}
