// Takes energy out of a ring that keeps an area, which would otherwise wobble and rock on its beads for ever. Its
// wobble has a drag, which changes neither momentum. Its rolling is resisted as that of a ball of its size would be.
#include "joints/joints.h"
#include "world/substep.h"

#define WOBBLE_DRAG 3.0 ///< Per second: the drag on a ring's motion, apart from its motion as a rigid body.

/// The motion of a rigid body that has a ring's momentum and angular momentum.
typedef struct rigid_motion {
    orr_pos centre, vel;
    double spin;
    double inv_inertia, radius; ///< The radius is that of gyration.
} rigid_motion;

static rigid_motion rigid_motion_of(const orr_step *step, const uint32_t *slots, uint32_t count) {
    const orr_pos origin = orr_centre_at(step, slots[0], 0.0f);
    orr_pos moment = {0.0, 0.0};
    orr_pos momentum = {0.0, 0.0};
    double total = 0.0;
    double inertia = 0.0;
    double angular_momentum = 0.0;
    for (const uint32_t *slot = slots; slot < slots + count; slot++) {
        if (!orr_is_dynamic(step->world, *slot)) continue;
        const double mass = (double)step->world->derived.solver_mass[*slot].mass;
        const orr_pos arm = pos_sub(orr_centre_at(step, *slot, 0.0f), origin);
        const orr_pos vel = pos_of(step->velocity[*slot].vel);
        total += mass;
        moment = pos_step(moment, arm, mass);
        momentum = pos_step(momentum, vel, mass);
        inertia += mass * pos_dot(arm, arm);
        angular_momentum += mass * pos_cross(arm, vel);
    }
    const orr_pos centre = pos_scale(moment, 1.0 / total);
    inertia -= pos_dot(centre, moment);
    angular_momentum -= pos_cross(centre, momentum);
    const double inv_inertia = inertia > 1e-12 * total ? 1.0 / inertia : 0.0;
    return (rigid_motion){pos_add(origin, centre), pos_scale(momentum, 1.0 / total), angular_momentum * inv_inertia,
                          inv_inertia, sqrt(maxd(inertia, 0.0) / total)};
}

/// Turns the bodies that a ring bears on with it. @return The ring's spin after that.
static double resist_ring_rolling(orr_step *step, const orr_rod_nets *nets, const orr_rod_net *net,
                                  const rigid_motion *rigid) {
    double spin = rigid->spin;
    for (const orr_net_edge *edge = nets->edges.at + net->first_edge, *end = edge + net->edge_count; edge < end;
         edge++) {
        if (!orr_is_bearing(edge)) continue;
        const double most = (double)edge->rolling_resistance * rigid->radius * orr_normal_impulse_of(step, edge);
        const double inv_inertia = (double)step->world->derived.solver_mass[edge->support].inv_inertia;
        float *other = &step->velocity[edge->support].spin;
        const double impulse = clampd((spin - (double)*other) / (rigid->inv_inertia + inv_inertia), -most, most);
        spin -= impulse * rigid->inv_inertia;
        if (inv_inertia > 0.0) *other += (float)(impulse * inv_inertia);
    }
    return spin;
}

void orr_damp_rings(orr_step *step, const orr_link_cache *link_cache) {
    const double kept = 1.0 / (1.0 + WOBBLE_DRAG * (double)step->solver.h);
    for (uint32_t i = 0; i < link_cache->area_constraints.count; i++) {
        const orr_area_constraint *ring = &link_cache->area_constraints.at[i];
        const uint32_t *slots = link_cache->ring_bodies.at + ring->first;
        const rigid_motion rigid = rigid_motion_of(step, slots, ring->count);
        const orr_rod_nets *nets = &link_cache->nets;
        const double spin = ring->net != ORR_NO_INDEX && rigid.inv_inertia > 0.0
                                ? resist_ring_rolling(step, nets, &nets->nets.at[ring->net], &rigid)
                                : rigid.spin;
        for (const uint32_t *slot = slots; slot < slots + ring->count; slot++) {
            if (!orr_is_dynamic(step->world, *slot)) continue;
            const orr_pos across = pos_perp(pos_sub(orr_centre_at(step, *slot, 0.0f), rigid.centre));
            const orr_pos wobble = pos_sub(pos_of(step->velocity[*slot].vel), pos_step(rigid.vel, across, rigid.spin));
            step->velocity[*slot].vel = vec_of(pos_step(pos_step(rigid.vel, across, spin), wobble, kept));
        }
    }
}
