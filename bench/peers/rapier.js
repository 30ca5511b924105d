// Rapier, as WebAssembly with SIMD. It takes only the basic scenes: circles, boxes, particles and rods.
import rapier from "@dimforge/rapier2d-simd-compat";

/** @import { Body, Scene, Simulation, State } from "./harness.js" */

const { ColliderDesc, JointData, RigidBodyDesc, World } = rapier;
const CENTRE = { x: 0, y: 0 };

/** @param {rapier.World} world @param {Body} body */
function addBody(world, body) {
  const desc = (body.type === "static" ? RigidBodyDesc.fixed() : RigidBodyDesc.dynamic())
    .setTranslation(body.x, body.y)
    .setRotation(body.angle)
    .setLinvel(body.vx, body.vy)
    .setAngvel(body.spin)
    .setCanSleep(false);
  if (!body.turns) desc.lockRotations();
  const [shape] = body.shapes;
  if (!shape) return world.createRigidBody(desc.setAdditionalMass(body.mass));

  const added = world.createRigidBody(desc);
  const outline =
    shape.shape === "box" ? ColliderDesc.cuboid(shape.size.x / 2, shape.size.y / 2) : ColliderDesc.ball(shape.radius);
  world.createCollider(outline.setMass(body.mass).setFriction(shape.friction).setRestitution(shape.restitution), added);
  return added;
}

/** @param {rapier.RigidBody} body @returns {State} */
function stateOf(body) {
  const vel = body.linvel();
  return { ...body.translation(), angle: body.rotation(), vx: vel.x, vy: vel.y, spin: body.angvel() };
}

/** @param {Scene} scene @returns {Promise<Simulation>} */
export async function simulate({ dt, gravity, bodies, links }) {
  console.warn = () => {}; // The package's loader complains of its own use of a deprecated form.
  await rapier.init();
  const world = new World(gravity);
  world.timestep = dt;
  const added = bodies.map((body) => addBody(world, body));
  for (const { a, b, length } of links) {
    world.createImpulseJoint(JointData.rope(length, CENTRE, CENTRE), added[a], added[b], true);
  }
  return { step: () => world.step(), stateOf: (index) => stateOf(added[index]) };
}
