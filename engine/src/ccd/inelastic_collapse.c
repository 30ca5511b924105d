// Guards against inelastic collapse: a body squeezed between others can take endless impacts in no time. Past a bound
// it is frozen where it is, and so is whatever runs into it, so nothing tunnels. When the substep ends, each cluster
// of frozen bodies that was losing energy gets the common velocity that its impacts were heading for. Elastic clusters
// go on as they were.
#include "ccd/toi_solver.h"

#define SUPPORT_WEIGHT 1e12 ///< A support counts as this many times the inertia of what lies on it.

static orr_fast_body *root_of(orr_ccd *ccd, orr_fast_body *fast) {
    orr_fast_body *fast_bodies = ccd->fast_bodies.at;
    while (&fast_bodies[fast->cluster] != fast) {
        fast->cluster = fast_bodies[fast->cluster].cluster;
        fast = &fast_bodies[fast->cluster];
    }
    return fast;
}

/// Returns the velocity that keeps a body where it is on a kinematic one, as of the end of the substep.
static orr_velocity riding_velocity(const orr_step *step, uint32_t slot, uint32_t carrier, float time) {
    const orr_velocity *carrying = &step->velocity[carrier];
    const float spin = step->world->state.flags[carrier] & BODY_NON_CIRCULAR ? carrying->spin : 0.0f;
    const orr_pos arm = pos_sub(orr_centre_at(step, slot, time), orr_centre_at(step, carrier, time));
    const orr_pos swing = pos_sub(pos_rotate(arm, orr_make_rot((double)(-spin * time))), arm);
    const orr_vec2 vel = vec_add(carrying->vel, vec_of(pos_scale(swing, time < 0.0f ? -1.0 / (double)time : 0.0)));
    return (orr_velocity){.vel = vel, .spin = step->world->derived.solver_mass[slot].inv_inertia > 0.0f ? spin : 0.0f};
}

/// @return Whether the body's path has changed.
static bool freeze(orr_step *step, orr_fast_body *fast, orr_freezing how, uint32_t carrier, float time) {
    const orr_freezing before = fast->frozen;
    if (before >= how) return false;
    fast->frozen = how;
    fast->carrier = carrier;
    if (before == ORR_FROZEN && how == ORR_PINNED) return false;
    const orr_velocity old = step->velocity[fast->slot];
    const orr_velocity now = how == ORR_RIDING ? riding_velocity(step, fast->slot, carrier, time) : (orr_velocity){0};
    orr_redirect(step, fast->slot, vec_sub(now.vel, old.vel), now.spin - old.spin, time);
    if (before != ORR_FREE) return true;
    // Time stands still for the body, so it gives back what forces have added for the rest of the substep.
    fast->held = old;
    fast->held.vel = vec_add(old.vel, vec_scale(step->world->derived.acceleration[fast->slot].accel, time));
    return true;
}

void orr_freeze_pair(orr_step *step, orr_ccd *ccd, const orr_toi_event *impact, const orr_impact_response *response,
                     bool *redirected) {
    const uint32_t slots[] = {impact->a, impact->b};
    orr_fast_body *ends[] = {orr_fast_body_of(step, ccd, impact->a), orr_fast_body_of(step, ccd, impact->b)};
    orr_freezing how = ORR_FROZEN;
    uint32_t carrier = 0;
    for (int i = 0; i < 2; i++) {
        const orr_freezing own = ends[i]                               ? ends[i]->frozen
                                 : orr_is_awake(step->world, slots[i]) ? ORR_RIDING
                                                                       : ORR_PINNED;
        if (own <= how) continue;
        how = own;
        carrier = ends[i] ? ends[i]->carrier : slots[i];
    }
    for (int i = 0; i < 2; i++) {
        if (!ends[i]) continue;
        redirected[i] = freeze(step, ends[i], how, carrier, impact->time);
        ends[i]->lies_flat |= response->site.half_width > 0.0f;
        ends[i]->inelastic |= response->restitution_speed == 0.0f || response->material.restitution < 1.0f;
    }
    if (ends[0] && ends[1]) root_of(ccd, ends[1])->cluster = root_of(ccd, ends[0])->cluster;
}

#define FOR_FROZEN(fast)                                                                                               \
    for (orr_fast_body *fast = ccd->fast_bodies.at, *end_ = fast + ccd->fast_bodies.count; fast < end_; fast++)        \
        if (fast->frozen)

/// Faces that lie on each other cannot go on turning against each other, or against a support that one of them lies on.
static void share_spins(const orr_step *step, orr_ccd *ccd) {
    FOR_FROZEN(fast) {
        const float inv_inertia = step->world->derived.solver_mass[fast->slot].inv_inertia;
        if (!fast->lies_flat || inv_inertia == 0.0f) continue;
        orr_fast_body *cluster = root_of(ccd, fast);
        const double inertia = (fast->flat_support ? SUPPORT_WEIGHT : 1.0) / (double)inv_inertia;
        cluster->cluster_inertia += inertia;
        cluster->cluster_angular_momentum +=
            inertia * (double)(fast->flat_support ? fast->support_spin : fast->held.spin);
    }
    FOR_FROZEN(fast) {
        const orr_fast_body *cluster = root_of(ccd, fast);
        if (cluster->inelastic && fast->lies_flat && step->world->derived.solver_mass[fast->slot].inv_inertia > 0.0f)
            fast->held.spin = (float)(cluster->cluster_angular_momentum / cluster->cluster_inertia);
    }
}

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
        const orr_pos relative = pos_step(cluster->cluster_momentum, pos_of(fast->support_vel), -cluster->cluster_mass);
        const double push = -mind(pos_dot(relative, normal), 0.0);
        const double grip = (double)fast->support_friction * push;
        cluster->cluster_momentum = pos_step(pos_step(cluster->cluster_momentum, normal, push), pos_perp(normal),
                                             clampd(-pos_cross(normal, relative), -grip, grip));
    }
    share_spins(step, ccd);
    FOR_FROZEN(fast) {
        const orr_fast_body *cluster = root_of(ccd, fast);
        orr_velocity *velocity = &step->velocity[fast->slot];
        velocity->vel = cluster->inelastic ? vec_of(pos_scale(cluster->cluster_momentum, 1.0 / cluster->cluster_mass))
                                           : fast->held.vel;
        velocity->spin = fast->held.spin;
    }
}
