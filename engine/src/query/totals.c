#include "world/body.h"

/// Counts the pairs that touch in one list. No pair is in both lists.
static uint32_t count_touching(const orr_world *world, const orr_contacts *contacts) {
    uint32_t count = 0;
    uint64_t last = 0;
    for (uint32_t i = 0; i < contacts->count; i++) {
        const orr_contact *contact = &contacts->at[i];
        if (orr_is_gone(world, contact->a) || orr_is_gone(world, contact->b)) continue;
        count += contact->pair != last;
        last = contact->pair;
    }
    return count;
}

/// Returns the energy of the dynamic bodies in the field of one attractor. Inside it the field is that of a solid
/// sphere.
static double attraction_energy(const orr_world *world, uint32_t attractor) {
    const double core = (double)orr_attraction_core(world, attractor);
    double sum = 0.0;
    for (uint32_t slot = 1; slot < world->state.slot_count; slot++) {
        if (slot == attractor || !orr_is_dynamic(world, slot)) continue;
        const double distance = pos_length(pos_sub(orr_centre_of(world, slot), orr_centre_of(world, attractor)));
        const double depth =
            distance >= core ? 1.0 / distance : (3.0 - distance * distance / (core * core)) / (2 * core);
        const bool mutual = orr_is_dynamic(world, attractor) && (world->state.flags[slot] & BODY_ATTRACTS);
        sum -= (double)world->derived.solver_mass[slot].mass * depth * (mutual ? 0.5 : 1.0);
    }
    return sum * (double)world->state.props[attractor].attraction;
}

orr_totals orr_world_totals(const orr_world *world) {
    orr_totals totals = {0};
    if (!world) return totals;
    const orr_pos gravity = pos_of(world->state.settings.gravity);
    for (uint32_t slot = 1; slot < world->state.slot_count; slot++) {
        if (world->state.flags[slot] & BODY_ATTRACTS) totals.potential += attraction_energy(world, slot);
        if (!orr_is_dynamic(world, slot)) continue;
        const orr_solver_mass *solver_mass = &world->derived.solver_mass[slot];
        const double mass = (double)solver_mass->mass;
        const double inertia = solver_mass->inv_inertia > 0.0f ? 1.0 / (double)solver_mass->inv_inertia : 0.0;
        const double spin = (double)world->state.motion[slot].spin;
        const orr_pos vel = pos_of(world->state.motion[slot].vel);
        totals.kinetic += (mass * pos_dot(vel, vel) + inertia * spin * spin) / 2;
        totals.potential -=
            mass * (double)world->state.props[slot].gravity_scale * pos_dot(gravity, orr_centre_of(world, slot));
        totals.momentum_x += mass * vel.x;
        totals.momentum_y += mass * vel.y;
        totals.angular_momentum += mass * pos_cross(orr_centre_of(world, slot), vel) + inertia * spin;
    }
    totals.contacts =
        count_touching(world, &world->state.contacts) + count_touching(world, &world->state.sleeping_contacts);
    return totals;
}
