// Runs one scenario on Chipmunk2D, and prints the outcome as the last line.
#include <chipmunk/chipmunk.h>
#include <math.h>
#include <stdlib.h>

#include "harness.h"

static cpFloat moment_of(const orr_body_def *def) {
    if (def->shape == ORR_PARTICLE || def->fixed_rotation) return INFINITY;
    if (def->shape == ORR_BOX) return cpMomentForBox(def->mass, def->size.x, def->size.y);
    return cpMomentForCircle(def->mass, 0, def->radius, cpvzero);
}

static cpBody *add_body(cpSpace *space, const orr_body_def *def) {
    cpBody *body = def->type == ORR_STATIC ? cpBodyNewStatic() : cpBodyNew(def->mass, moment_of(def));
    cpBodySetPosition(body, cpv(def->pos.x, def->pos.y));
    cpBodySetAngle(body, def->angle);
    cpBodySetVelocity(body, cpv(def->vel.x, def->vel.y));
    cpBodySetAngularVelocity(body, def->spin);
    cpSpaceAddBody(space, body);
    if (def->shape == ORR_PARTICLE) return body;

    cpShape *shape = def->shape == ORR_BOX ? cpBoxShapeNew(body, def->size.x, def->size.y, 0)
                                           : cpCircleShapeNew(body, def->radius, cpvzero);
    // Chipmunk multiplies the values of the two shapes that meet.
    cpShapeSetFriction(shape, sqrt(def->friction));
    cpShapeSetElasticity(shape, sqrt(def->restitution));
    cpSpaceAddShape(space, shape);
    return body;
}

static void add_rod(cpSpace *space, cpBody **bodies, const orr_link_def *def) {
    cpConstraint *rod = cpPinJointNew(bodies[def->a - 1], bodies[def->b - 1], cpvzero, cpvzero);
    cpPinJointSetDist(rod, def->length);
    cpConstraintSetCollideBodies(rod, def->collide);
    cpSpaceAddConstraint(space, rod);
}

static body_state state_of(const cpBody *body) {
    const cpVect pos = cpBodyGetPosition(body);
    const cpVect vel = cpBodyGetVelocity(body);
    return (body_state){pos.x, pos.y, cpBodyGetAngle(body), vel.x, vel.y, cpBodyGetAngularVelocity(body)};
}

int main(int argc, char **argv) {
    harness run = harness_open(argc, argv);
    harness_require_plain(&run);
    cpSpace *space = cpSpaceNew();
    cpSpaceSetGravity(space, cpv(run.gravity.x, run.gravity.y));
    cpSpaceSetCollisionSlop(space, 0.005); // The default, 0.1, is meant for pixels.

    cpBody **bodies = calloc(run.body_count, sizeof *bodies);
    require(bodies != NULL, "out of memory");
    for (uint32_t i = 0; i < run.body_count; i++) bodies[i] = add_body(space, &run.bodies[i]);
    for (uint32_t i = 0; i < run.link_count; i++) add_rod(space, bodies, &run.links[i]);

    for (long tick = 1; tick <= run.ticks; tick++) {
        const double start = cpu_seconds();
        cpSpaceStep(space, SCENARIO_DT);
        harness_time_tick(&run, tick, cpu_seconds() - start);
        if (!harness_measures_tick(&run, tick)) continue;
        for (uint32_t i = 0; i < run.measured_count; i++) run.states[i] = state_of(bodies[i]);
        harness_measure(&run);
    }
    harness_close(&run);
    free(bodies); // The space and what it holds end with the process.
    return EXIT_SUCCESS;
}
