// Limits the speed of depenetration. Each overlap is pushed out gently, but across many bodies on one spot those
// speeds would add up to an explosion. So a body that is deep in several others gains no speed beyond a gentle one,
// until its overlaps are shallow.
#define ORR_WIDE_SCALAR
#include "kernel/collide_circles.h"
#include "narrow_phase/narrow_phase.h"
#include "solver/solver.h"

#define DEPENETRATION_SPEED_MAX 2.9f ///< m/s.
#define SHALLOW_FRACTION 0.1f        ///< An overlap below this fraction of the smaller radius is shallow.

enum { DEEP_OVERLAPS_MIN = 2, STILL_OVERLAPS = 1 << 30 };

/// Circles on the very same spot have no direction to separate in. Each pair is given its own, so that they spread
/// out.
static void choose_direction(orr_step *step, const orr_contact *contact) {
    const uint64_t mixed =
        (step->world->state.id[contact->a] * 0x9E3779B97F4A7C15u + step->world->state.id[contact->b]) *
        0xD1B54A32D192ED03u;
    const orr_rot rot = orr_make_rot((double)(mixed >> 48) * (2 * ORR_PI / 65536));
    orr_pack *pack = orr_pack_of(step, contact);
    uint32_t lane = contact->lane % 8;
    do {
        pack->offset_x[lane] = (float)(1e-7 * rot.cos);
        pack->offset_y[lane] = (float)(1e-7 * rot.sin);
    } while (++lane < 8 && orr_lane_repeats(pack, lane));
}

static void count_overlaps(orr_step *step, const orr_constraint_graph *graph, uint32_t *counts) {
    const orr_world *world = step->world;
    FOR_AWAKE(slot) counts[slot] = 0;
    for (uint32_t i = 0; i < step->contacts.count; i++) {
        const orr_contact *contact = &step->contacts.at[i];
        if (!orr_is_dynamic(world, contact->a) || !orr_is_dynamic(world, contact->b)) continue;
        if (i > 0 && contact->pair == contact[-1].pair) continue;
        const uint32_t either = world->state.flags[contact->a] | world->state.flags[contact->b];
        const float shallow =
            SHALLOW_FRACTION * minf(world->derived.extent[contact->a].size, world->derived.extent[contact->b].size);
        if ((either & (BODY_NON_CIRCULAR | BODY_PIECES)) == BODY_NON_CIRCULAR &&
            orr_piece_pair_of(step, i)->clearance > -shallow)
            continue;
        const float overlap = orr_core_overlap(world, contact->a, contact->b);
        const bool overlaps = overlap > SHALLOW_FRACTION;
        bool deep = overlap > 1.0f;
        if (!(either & BODY_NON_CIRCULAR)) {
            const uint32_t refs[] = {orr_ref_of(contact->a), orr_ref_of(contact->b)};
            const circle_test found = test_circles(&step->solver, refs, refs + 1);
            if (found.distance == 0.0f && contact->lane / 8 < graph->circle_packs &&
                orr_is_circle_pair(step, contact->a, contact->b))
                choose_direction(step, contact);
            deep = found.deep;
        }
        counts[contact->a] = (counts[contact->a] + deep) | (overlaps ? STILL_OVERLAPS : 0);
        counts[contact->b] = (counts[contact->b] + deep) | (overlaps ? STILL_OVERLAPS : 0);
    }
}

void orr_limit_depenetration(orr_world *world, orr_step *step, const orr_constraint_graph *graph) {
    if (!step->may_have_deep_overlaps) return;
    step->may_have_deep_overlaps = false;
    uint32_t *counts = step->scratch->ints;
    count_overlaps(step, graph, counts);
    FOR_AWAKE(slot) {
        const bool was_depenetrating = world->state.flags[slot] & BODY_DEPENETRATING;
        const bool depenetrating =
            counts[slot] % STILL_OVERLAPS >= DEEP_OVERLAPS_MIN || (was_depenetrating && counts[slot] >= STILL_OVERLAPS);
        if (!depenetrating && !was_depenetrating) continue;
        orr_acceleration *acceleration = &world->derived.acceleration[slot];
        const float own = world->state.props[slot].max_speed;
        const float falling =
            vec_length(vec_add(world->state.motion[slot].vel, vec_scale(acceleration->accel, step->dt)));
        acceleration->max_speed = minf(own == ORR_UNSET ? ORR_SPEED_MAX : own,
                                       depenetrating ? maxf(falling, DEPENETRATION_SPEED_MAX) : INFINITY);
        world->state.flags[slot] =
            (world->state.flags[slot] & ~(uint32_t)BODY_DEPENETRATING) | (depenetrating ? BODY_DEPENETRATING : 0);
        step->may_have_deep_overlaps |= depenetrating;
    }
}
