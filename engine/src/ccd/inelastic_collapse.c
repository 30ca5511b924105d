// A body squeezed between others can take endless blows in no time. Past a bound it waits where it is, and so does
// whatever runs into it, so nothing is passed through. When the substep ends, bodies that were losing energy to each
// other get the one velocity that those blows were heading for; elastic ones go on as they were.
#include "ccd/toi_solver.h"

static orr_actor *root_of(orr_world *world, orr_actor *actor) {
    orr_actor *actors = world->impacts.actors.at;
    while (&actors[actor->jam] != actor) {
        actor->jam = actors[actor->jam].jam;
        actor = &actors[actor->jam];
    }
    return actor;
}

static void make_wait(orr_world *world, orr_actor *actor, float time) {
    if (actor->waits) return;
    actor->waits = true;
    actor->held = world->velocity[actor->slot];
    orr_redirect(world, actor->slot, vec_scale(actor->held.vel, -1.0f), -actor->held.spin, time);
    // Time stands still for it, so it gives back what forces have added for the rest of the substep.
    actor->held.vel = vec_add(actor->held.vel, vec_scale(world->drive[actor->slot].accel, time));
}

void orr_jam(orr_world *world, const orr_impact *impact, const orr_blow *blow) {
    orr_actor *ends[] = {orr_actor_of(world, impact->a), orr_actor_of(world, impact->b)};
    for (int i = 0; i < 2; i++) {
        if (!ends[i]) continue;
        make_wait(world, ends[i], impact->time);
        ends[i]->inelastic |= blow->rebound == 0.0f || blow->surface.restitution < 1.0f;
    }
    if (ends[0] && ends[1]) root_of(world, ends[1])->jam = root_of(world, ends[0])->jam;
}

#define FOR_WAITING(actor)                                                                                             \
    for (orr_actor *actor = world->impacts.actors.at, *end_ = actor + world->impacts.actors.count; actor < end_;       \
         actor++)                                                                                                      \
        if (actor->waits)

void orr_release_jams(orr_world *world) {
    if (world->impacts.actors.count == 0) return;
    FOR_WAITING(actor) {
        orr_actor *jam = root_of(world, actor);
        const double mass = (double)world->bulk[actor->slot].mass;
        jam->inelastic |= actor->inelastic;
        jam->jam_mass += mass;
        jam->jam_momentum = pos_step(jam->jam_momentum, pos_of(actor->held.vel), mass);
    }
    FOR_WAITING(actor) {
        orr_actor *jam = root_of(world, actor);
        if (!actor->grounded) continue;
        const orr_pos normal = pos_of(actor->ground_normal);
        const double into_ground =
            pos_dot(pos_step(jam->jam_momentum, pos_of(actor->ground_vel), -jam->jam_mass), normal);
        jam->jam_momentum = pos_step(jam->jam_momentum, normal, -mind(into_ground, 0.0));
    }
    FOR_WAITING(actor) {
        const orr_actor *jam = root_of(world, actor);
        orr_velocity *velocity = &world->velocity[actor->slot];
        velocity->vel = jam->inelastic ? vec_of(pos_scale(jam->jam_momentum, 1.0 / jam->jam_mass)) : actor->held.vel;
        velocity->spin = actor->held.spin;
    }
}
