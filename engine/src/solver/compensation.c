// Penetration compensation. A soft contact is only as stiff as its lighter body allows, so a heavy load sinks into
// it. The contacts of an overloaded body slowly learn the overlap that their load causes, and push it out in advance.
#include "solver/solver.h"

#define OVERLOAD_RATIO 10.0f   ///< A body that bears one this many times as heavy is overloaded.
#define COMPENSATION_TIME 1.0f ///< s over which the compensation follows its load; much less, and it would ring.

static void mark_overloaded(const orr_step *step, uint32_t *overloaded) {
    const orr_world *world = step->world;
    FOR_AWAKE(slot) overloaded[slot] = false;
    for (uint32_t i = 0; i < step->contacts.count; i++) {
        const orr_contact *contact = &step->contacts.at[i];
        if (contact->normal_impulse == 0.0f || !orr_is_dynamic(world, contact->a) || !orr_is_dynamic(world, contact->b))
            continue;
        const float mass_a = world->derived.solver_mass[contact->a].mass;
        const float mass_b = world->derived.solver_mass[contact->b].mass;
        if (mass_a >= OVERLOAD_RATIO * mass_b) overloaded[contact->b] = true;
        if (mass_b >= OVERLOAD_RATIO * mass_a) overloaded[contact->a] = true;
    }
}

void orr_update_compensation(orr_step *step) {
    const orr_world *world = step->world;
    if (!world->awake_set.has_unequal_masses) return;
    const orr_softness *soft = &step->solver.circle_softness;
    const float flexibility = soft->impulse_scale / (soft->mass_scale * soft->bias_rate);
    uint32_t *marks = step->scratch->ints;
    mark_overloaded(step, marks);
    for (uint32_t i = 0; i < step->contacts.count; i++) {
        orr_contact *contact = &step->contacts.at[i];
        const bool overloaded = (orr_is_dynamic(world, contact->a) && marks[contact->a]) ||
                                (orr_is_dynamic(world, contact->b) && marks[contact->b]);
        if (!overloaded && contact->compensation == 0.0f) continue;
        const float caused =
            contact->normal_impulse * flexibility *
            (world->derived.solver_mass[contact->a].inv_mass + world->derived.solver_mass[contact->b].inv_mass);
        const float compensation = contact->compensation + ((overloaded ? caused : 0.0f) - contact->compensation) *
                                                               minf(step->dt / COMPENSATION_TIME, 1.0f);
        contact->compensation = compensation > 1e-7f ? minf(compensation, caused) : 0.0f;
    }
}
