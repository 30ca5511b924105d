// Guards against inelastic collapse: a body squeezed between others can take endless impacts in no time. Past a bound
// it is frozen where it is, and so is whatever runs into it, so nothing tunnels. When the substep ends, each cluster
// of frozen bodies that was losing energy gets the common velocity that its impacts were heading for. Elastic clusters
// go on as they were.
#include "ccd/toi_solver.h"

static orr_fast_body *root_of(orr_ccd *ccd, orr_fast_body *fast) {
    orr_fast_body *fast_bodies = ccd->fast_bodies.at;
    while (&fast_bodies[fast->cluster] != fast) {
        fast->cluster = fast_bodies[fast->cluster].cluster;
        fast = &fast_bodies[fast->cluster];
    }
    return fast;
}

static void freeze(orr_step *step, orr_fast_body *fast, float time) {
    if (fast->frozen) return;
    fast->frozen = true;
    fast->held = step->velocity[fast->slot];
    orr_redirect(step, fast->slot, vec_scale(fast->held.vel, -1.0f), -fast->held.spin, time);
    // Time stands still for the body, so it gives back what forces have added for the rest of the substep.
    fast->held.vel = vec_add(fast->held.vel, vec_scale(step->world->derived.acceleration[fast->slot].accel, time));
}

void orr_freeze_pair(orr_step *step, orr_ccd *ccd, const orr_toi_event *impact, const orr_impact_response *response) {
    orr_fast_body *ends[] = {orr_fast_body_of(step, ccd, impact->a), orr_fast_body_of(step, ccd, impact->b)};
    for (int i = 0; i < 2; i++) {
        if (!ends[i]) continue;
        freeze(step, ends[i], impact->time);
        ends[i]->inelastic |= response->restitution_speed == 0.0f || response->material.restitution < 1.0f;
    }
    if (ends[0] && ends[1]) root_of(ccd, ends[1])->cluster = root_of(ccd, ends[0])->cluster;
}

#define FOR_FROZEN(fast)                                                                                               \
    for (orr_fast_body *fast = ccd->fast_bodies.at, *end_ = fast + ccd->fast_bodies.count; fast < end_; fast++)        \
        if (fast->frozen)

void orr_release_frozen(orr_step *step, orr_ccd *ccd) {
    if (ccd->fast_bodies.count == 0) return;
    FOR_FROZEN(fast) {
        orr_fast_body *cluster = root_of(ccd, fast);
        const double mass = (double)step->world->derived.solver_mass[fast->slot].mass;
        cluster->inelastic |= fast->inelastic;
        cluster->cluster_mass += mass;
        cluster->cluster_momentum = pos_step(cluster->cluster_momentum, pos_of(fast->held.vel), mass);
    }
    FOR_FROZEN(fast) {
        orr_fast_body *cluster = root_of(ccd, fast);
        if (!fast->supported) continue;
        const orr_pos normal = pos_of(fast->support_normal);
        const double into_support =
            pos_dot(pos_step(cluster->cluster_momentum, pos_of(fast->support_vel), -cluster->cluster_mass), normal);
        cluster->cluster_momentum = pos_step(cluster->cluster_momentum, normal, -mind(into_support, 0.0));
    }
    FOR_FROZEN(fast) {
        const orr_fast_body *cluster = root_of(ccd, fast);
        orr_velocity *velocity = &step->velocity[fast->slot];
        velocity->vel = cluster->inelastic ? vec_of(pos_scale(cluster->cluster_momentum, 1.0 / cluster->cluster_mass))
                                           : fast->held.vel;
        velocity->spin = fast->held.spin;
    }
}
