// Box2D 3, as WebAssembly with SIMD.
import loadBox2D from "box2d3-wasm";

/** @import { Body, Rod, Scene, Simulation, State } from "./harness.js" */

const SUBSTEPS = 4; // What Box2D's manual advises.
const b2 = await loadBox2D({ pthreadCount: 0 });

/** @param {unknown} world @param {Body} body */
function addBody(world, body) {
  const def = b2.b2DefaultBodyDef();
  def.type = body.isStatic ? b2.b2BodyType.b2_staticBody : b2.b2BodyType.b2_dynamicBody;
  def.position = new b2.b2Vec2(body.x, body.y);
  def.rotation = b2.b2MakeRot(body.angle);
  def.linearVelocity = new b2.b2Vec2(body.vx, body.vy);
  def.angularVelocity = body.spin;
  def.motionLocks.angularZ = !body.turns;
  const id = b2.b2CreateBody(world, def);
  if (body.shape !== "particle") addShape(id, body);
  else if (!body.isStatic) setPointMass(id, body.mass);
  return id;
}

/** @param {unknown} id @param {Body} body */
function addShape(id, { shape, radius, width, height, mass, friction, restitution }) {
  const def = b2.b2DefaultShapeDef();
  def.material.friction = friction;
  def.material.restitution = restitution;
  def.density = mass / (shape === "box" ? width * height : Math.PI * radius ** 2);
  if (shape === "box") b2.b2CreatePolygonShape(id, def, b2.b2MakeBox(width / 2, height / 2));
  else b2.b2CreateCircleShape(id, def, Object.assign(new b2.b2Circle(), { center: new b2.b2Vec2(0, 0), radius }));
}

/** @param {unknown} id @param {number} mass */
function setPointMass(id, mass) {
  const data = Object.assign(new b2.b2MassData(), { mass, center: new b2.b2Vec2(0, 0), rotationalInertia: 0 });
  b2.b2Body_SetMassData(id, data);
}

/** @param {unknown} world @param {unknown[]} ids @param {Rod} rod */
function addRod(world, ids, { a, b, length }) {
  const def = b2.b2DefaultDistanceJointDef();
  def.base.bodyIdA = ids[a];
  def.base.bodyIdB = ids[b];
  def.length = length;
  b2.b2CreateDistanceJoint(world, def);
}

/** @param {unknown} id @returns {State} */
function stateOf(id) {
  const [pos, rotation, vel] = [b2.b2Body_GetPosition(id), b2.b2Body_GetRotation(id), b2.b2Body_GetLinearVelocity(id)];
  const angle = Math.atan2(rotation.s, rotation.c);
  const state = { x: pos.x, y: pos.y, angle, vx: vel.x, vy: vel.y, spin: b2.b2Body_GetAngularVelocity(id) };
  for (const copy of [pos, rotation, vel]) copy.delete();
  return state;
}

/** @param {Scene} scene @returns {Promise<Simulation>} */
export async function simulate({ dt, gravity, bodies, rods }) {
  const def = b2.b2DefaultWorldDef();
  def.gravity = new b2.b2Vec2(gravity.x, gravity.y);
  def.enableSleep = false;
  const world = b2.b2CreateWorld(def);
  const ids = bodies.map((body) => addBody(world, body));
  for (const rod of rods) addRod(world, ids, rod);
  return { step: () => b2.b2World_Step(world, dt, SUBSTEPS), stateOf: (index) => stateOf(ids[index]) };
}
