// Box2D 3, as WebAssembly with SIMD. It is set up as box2d.c sets up the native one.
import loadBox2D from "box2d3-wasm";

/** @import { Body, Link, Point, Scene, Shape, Simulation, State } from "./harness.js" */

const SUBSTEPS = 4; // What Box2D's manual advises.
const b2 = await loadBox2D({ pthreadCount: 0 });

const vec = (/** @type {Point} */ { x, y }) => new b2.b2Vec2(x, y);

/** @param {Point} point @param {number} angle */
const transform = (point, angle) => Object.assign(new b2.b2Transform(), { p: vec(point), q: b2.b2MakeRot(angle) });

/** @param {Shape} shape */
function polygonOf({ shape, size, pos, angle, radius, points }) {
  if (shape === "polygon") return b2.b2MakePolygon(b2.b2ComputeHull(points.map(vec)), radius);
  return b2.b2MakeOffsetRoundedBox(size.x / 2, size.y / 2, vec(pos), b2.b2MakeRot(angle), radius);
}

/** @param {unknown} id @param {Point[]} points @param {any} like A shape's def. */
function addLoop(id, points, { material, filter }) {
  const def = Object.assign(b2.b2DefaultChainDef(), { isLoop: true, filter });
  def.SetPoints(points.map(vec));
  def.SetMaterials([material]);
  b2.b2CreateChain(id, def);
}

/** @param {unknown} id @param {Shape} shape */
function addShape(id, shape) {
  const { friction, restitution, radius, points } = shape;
  const def = b2.b2DefaultShapeDef();
  Object.assign(def.material, { friction, restitution });
  Object.assign(def.filter, { categoryBits: shape.category, maskBits: shape.mask, groupIndex: shape.group });
  const [first, second] = points.slice(0, 2).map(vec);
  if (shape.shape === "circle") {
    b2.b2CreateCircleShape(id, def, Object.assign(new b2.b2Circle(), { center: first, radius }));
  } else if (shape.shape === "capsule") {
    b2.b2CreateCapsuleShape(id, def, Object.assign(new b2.b2Capsule(), { center1: first, center2: second, radius }));
  } else if (shape.shape === "segment") {
    b2.b2CreateSegmentShape(id, def, Object.assign(new b2.b2Segment(), { point1: first, point2: second }));
  } else if (shape.shape === "loop") {
    addLoop(id, points, def);
  } else {
    b2.b2CreatePolygonShape(id, def, polygonOf(shape));
  }
}

/** Scales what the shapes weigh at a density of 1 to the scene's mass. @param {unknown} id @param {number} mass */
function setMass(id, mass) {
  const data = b2.b2Body_GetMassData(id);
  if (data.mass > 0) data.rotationalInertia *= mass / data.mass;
  data.mass = mass;
  b2.b2Body_SetMassData(id, data);
}

/** @param {unknown} world @param {Body} body @param {number} sleepSpeed */
function addBody(world, body, sleepSpeed) {
  const def = b2.b2DefaultBodyDef();
  def.type = b2.b2BodyType[`b2_${body.type}Body`];
  def.position = vec(body);
  def.rotation = b2.b2MakeRot(body.angle);
  def.linearVelocity = new b2.b2Vec2(body.vx, body.vy);
  def.angularVelocity = body.spin;
  def.linearDamping = body.drag;
  def.motionLocks.angularZ = !body.turns;
  def.isAwake = !body.asleep;
  if (sleepSpeed > 0) def.sleepThreshold = sleepSpeed;
  const id = b2.b2CreateBody(world, def);
  for (const shape of body.shapes) addShape(id, shape);
  if (body.type === "dynamic") setMass(id, body.mass);
  return id;
}

/** @param {any} base @param {unknown} world @param {unknown[]} ids @param {Link} link */
function join(base, world, ids, { a, b, atA, atB, angle, collide }) {
  const toGround = b < 0;
  base.collideConnected = collide;
  base.bodyIdA = toGround ? b2.b2CreateBody(world, b2.b2DefaultBodyDef()) : ids[a];
  base.bodyIdB = ids[toGround ? a : b];
  base.localFrameA = transform(toGround ? atB : atA, angle);
  base.localFrameB = transform(toGround ? atA : atB, 0);
}

/** @param {unknown} world @param {unknown[]} ids @param {Link} link */
function addLink(world, ids, link) {
  if (link.kind === "rod") {
    const def = Object.assign(b2.b2DefaultDistanceJointDef(), { length: link.length });
    join(def.base, world, ids, link);
    b2.b2CreateDistanceJoint(world, def);
    return;
  }
  const def = Object.assign(b2.b2DefaultRevoluteJointDef(), {
    enableLimit: link.limited,
    lowerAngle: link.lower,
    upperAngle: link.upper,
    enableMotor: link.maxMotorForce > 0,
    motorSpeed: link.motorSpeed,
    maxMotorTorque: link.maxMotorForce,
  });
  join(def.base, world, ids, link);
  b2.b2CreateRevoluteJoint(world, def);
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
export async function simulate({ dt, gravity, sleep, sleepSpeed, bodies, links, measuredCount }) {
  const world = b2.b2CreateWorld(Object.assign(b2.b2DefaultWorldDef(), { gravity: vec(gravity), enableSleep: sleep }));
  const ids = bodies.map((body) => addBody(world, body, sleepSpeed));
  for (const link of links) addLink(world, ids, link);
  return {
    step(goal) {
      if (goal) b2.b2Body_SetTargetTransform(ids[measuredCount - 1], transform(goal, 0), dt);
      b2.b2World_Step(world, dt, SUBSTEPS);
    },
    stateOf: (index) => stateOf(ids[index]),
  };
}
