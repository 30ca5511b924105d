// Runs one scenario on native Box2D, and prints the outcome as the last line.
#include <box2d/box2d.h>
#include <stdlib.h>

#include "harness.h"
#include "shape_list.h"

enum { SUBSTEPS = 4 }; ///< As in Box2D's manual and its own benchmark.

static b2Vec2 core_point(const orr_shape_def *shape, uint32_t i) {
    const orr_pos point = core_point_of(shape, i);
    return (b2Vec2){(float)point.x, (float)point.y};
}

static b2Polygon polygon_of(const orr_shape_def *shape) {
    if (shape->shape == ORR_BOX) {
        return b2MakeOffsetRoundedBox(shape->size.x / 2, shape->size.y / 2, (b2Vec2){shape->pos.x, shape->pos.y},
                                      b2MakeRot(shape->angle), shape->radius);
    }
    b2Vec2 points[B2_MAX_POLYGON_VERTICES];
    require(shape->point_count <= B2_MAX_POLYGON_VERTICES, "a polygon has more points than Box2D takes");
    for (uint32_t i = 0; i < shape->point_count; i++) points[i] = core_point(shape, i);
    const b2Hull hull = b2ComputeHull(points, (int)shape->point_count);
    require(hull.count == (int)shape->point_count, "Box2D takes only convex polygons");
    return b2MakePolygon(&hull, shape->radius);
}

static void add_loop(b2BodyId body, const orr_shape_def *shape, const b2ShapeDef *like) {
    require(shape->loop, "Box2D is given only chains that are loops");
    b2Vec2 *points = calloc(shape->point_count, sizeof *points);
    require(points != NULL, "out of memory");
    for (uint32_t i = 0; i < shape->point_count; i++) points[i] = core_point(shape, i);
    b2ChainDef def = b2DefaultChainDef();
    def.points = points;
    def.count = (int)shape->point_count;
    def.isLoop = true;
    def.materials = &like->material;
    def.filter = like->filter;
    b2CreateChain(body, &def);
    free(points);
}

static void add_shape(b2BodyId body, const orr_shape_def *shape) {
    require(!(shape->own & ORR_OWN_DENSITY), "Box2D is given only bodies of one density");
    b2ShapeDef def = b2DefaultShapeDef();
    def.material.friction = shape->friction;
    def.material.restitution = shape->restitution;
    def.filter = (b2Filter){shape->category, shape->mask, shape->group};
    if (shape->shape == ORR_CIRCLE) {
        b2CreateCircleShape(body, &def, &(b2Circle){core_point(shape, 0), shape->radius});
    } else if (shape->shape == ORR_CAPSULE) {
        b2CreateCapsuleShape(body, &def, &(b2Capsule){core_point(shape, 0), core_point(shape, 1), shape->radius});
    } else if (shape->shape == ORR_SEGMENT) {
        b2CreateSegmentShape(body, &def, &(b2Segment){core_point(shape, 0), core_point(shape, 1)});
    } else if (shape->shape == ORR_CHAIN) {
        add_loop(body, shape, &def);
    } else {
        const b2Polygon polygon = polygon_of(shape);
        b2CreatePolygonShape(body, &def, &polygon);
    }
}

/// Scales what the shapes weigh at a density of 1 to the scene's mass.
static void set_mass(b2BodyId body, float mass) {
    b2MassData data = b2Body_GetMassData(body);
    if (data.mass > 0.0f) data.rotationalInertia *= mass / data.mass;
    data.mass = mass;
    b2Body_SetMassData(body, data);
}

static b2BodyId add_body(b2WorldId world, const harness *run, uint32_t index) {
    const orr_body_def *given = &run->bodies[index];
    b2BodyDef def = b2DefaultBodyDef();
    def.type = given->type == ORR_DYNAMIC  ? b2_dynamicBody
               : given->type == ORR_STATIC ? b2_staticBody
                                           : b2_kinematicBody;
    def.position = (b2Pos){(float)given->pos.x, (float)given->pos.y};
    def.rotation = b2MakeRot(given->angle);
    def.linearVelocity = (b2Vec2){given->vel.x, given->vel.y};
    def.angularVelocity = given->spin;
    def.linearDamping = fmaxf(given->drag, 0.0f);
    def.motionLocks.angularZ = given->shape == ORR_PARTICLE || given->fixed_rotation;
    def.isAwake = !run->asleep[index];
    if (run->scenario->sleep_speed > 0.0f) def.sleepThreshold = run->scenario->sleep_speed;
    const b2BodyId body = b2CreateBody(world, &def);
    for (uint32_t i = 0; i < shape_count_of(given); i++) {
        const orr_shape_def shape = shape_of(given, i);
        add_shape(body, &shape);
    }
    if (given->type == ORR_DYNAMIC) set_mass(body, given->mass);
    return body;
}

static void join(b2JointDef *def, b2WorldId world, const b2BodyId *bodies, const orr_link_def *link) {
    def->collideConnected = link->collide;
    if (link->b == 0) {
        const b2BodyDef ground = b2DefaultBodyDef();
        def->bodyIdA = b2CreateBody(world, &ground);
        def->bodyIdB = bodies[link->a - 1];
        def->localFrameA.p = (b2Vec2){(float)link->anchor.x, (float)link->anchor.y};
        def->localFrameB.p = (b2Vec2){link->at_a.x, link->at_a.y};
    } else {
        def->bodyIdA = bodies[link->a - 1];
        def->bodyIdB = bodies[link->b - 1];
        def->localFrameA.p = (b2Vec2){link->at_a.x, link->at_a.y};
        def->localFrameB.p = (b2Vec2){link->at_b.x, link->at_b.y};
    }
    def->localFrameA.q = b2MakeRot(link->angle);
}

static void add_link(b2WorldId world, const b2BodyId *bodies, const orr_link_def *link) {
    if (link->kind == ORR_ROD) {
        b2DistanceJointDef def = b2DefaultDistanceJointDef();
        join(&def.base, world, bodies, link);
        def.length = link->length;
        b2CreateDistanceJoint(world, &def);
        return;
    }
    require(link->kind == ORR_HINGE, "Box2D is given only rods and hinges");
    b2RevoluteJointDef def = b2DefaultRevoluteJointDef();
    join(&def.base, world, bodies, link);
    def.enableLimit = link->limited;
    def.lowerAngle = link->lower;
    def.upperAngle = link->upper;
    def.enableMotor = link->max_motor_force > 0.0f;
    def.motorSpeed = link->motor_speed;
    def.maxMotorTorque = link->max_motor_force;
    b2CreateRevoluteJoint(world, &def);
}

static void steer(b2BodyId body, orr_pos goal) {
    const b2WorldTransform target = {{(float)goal.x, (float)goal.y}, b2Rot_identity};
    b2Body_SetTargetTransform(body, target, (float)SCENARIO_DT, true);
}

static body_state state_of(b2BodyId body) {
    const b2Pos pos = b2Body_GetPosition(body);
    const b2Rot rotation = b2Body_GetRotation(body);
    const b2Vec2 vel = b2Body_GetLinearVelocity(body);
    // Box2D's own arc tangent is too rough for measuring overlap.
    return (body_state){pos.x, pos.y, atan2(rotation.s, rotation.c), vel.x, vel.y, b2Body_GetAngularVelocity(body)};
}

int main(int argc, char **argv) {
    harness run = harness_open(argc, argv);
    b2WorldDef def = b2DefaultWorldDef();
    def.gravity = (b2Vec2){run.gravity.x, run.gravity.y};
    def.enableSleep = run.sleep;
    def.workerCount = 1;
    const b2WorldId world = b2CreateWorld(&def);

    b2BodyId *bodies = calloc(run.body_count, sizeof *bodies);
    require(bodies != NULL, "out of memory");
    for (uint32_t i = 0; i < run.body_count; i++) bodies[i] = add_body(world, &run, i);
    for (uint32_t i = 0; i < run.link_count; i++) add_link(world, bodies, &run.links[i]);

    for (long tick = 1; tick <= run.ticks; tick++) {
        const double start = cpu_seconds();
        if (run.scenario->path) steer(bodies[run.measured_count - 1], run.scenario->path(tick));
        b2World_Step(world, (float)SCENARIO_DT, SUBSTEPS);
        harness_time_tick(&run, tick, cpu_seconds() - start);
        if (!harness_measures_tick(&run, tick)) continue;
        for (uint32_t i = 0; i < run.measured_count; i++) run.states[i] = state_of(bodies[i]);
        harness_measure(&run);
    }
    harness_close(&run);
    b2DestroyWorld(world);
    free(bodies);
    return EXIT_SUCCESS;
}
