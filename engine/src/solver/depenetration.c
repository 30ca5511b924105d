// Each overlap parts gently, but across a heap of bodies on one spot those speeds would add up to an explosion. So a
// body that is buried in several others gains no speed beyond a gentle one, until its overlaps have worn off.
#define ORR_WIDE_SCALAR
#include "kernel/collide_circles.h"
#include "step/step.h"

#define GENTLE_SPEED 2.9f ///< m/s.
#define WORN_OFF 0.1f     ///< An overlap of this share of the smaller radius is no longer a heap's.

enum { BURIALS = 2, STILL_SQUEEZED = 1 << 30 };

/// Circles on the very same spot have no direction to part in. Each pair is given its own, so that a heap spreads.
static void make_up_direction(orr_world *world, const orr_contact *contact) {
    const uint64_t mixed = (world->id[contact->a] * 0x9E3779B97F4A7C15u + world->id[contact->b]) * 0xD1B54A32D192ED03u;
    const orr_turn turn = orr_turn_by((double)(mixed >> 48) * (2 * ORR_PI / 65536));
    orr_pack *pack = orr_pack_of(world, contact);
    uint32_t lane = contact->lane % 8;
    do {
        pack->offset_x[lane] = (float)(1e-7 * turn.cos);
        pack->offset_y[lane] = (float)(1e-7 * turn.sin);
    } while (++lane < 8 && orr_lane_repeats(pack, lane));
}

static void tally_overlaps(orr_world *world, uint32_t *tally) {
    FOR_MOVERS(slot) tally[slot] = 0;
    for (uint32_t i = 0; i < world->contacts.count; i++) {
        const orr_contact *contact = &world->contacts.at[i];
        if (!orr_is_dynamic(world, contact->a) || !orr_is_dynamic(world, contact->b)) continue;
        if (i > 0 && contact->pair == contact[-1].pair) continue;
        const float overlap = orr_core_overlap(world, contact->a, contact->b);
        const bool squeezed = overlap > WORN_OFF;
        bool buried = overlap > 1.0f;
        if (!((world->flags[contact->a] | world->flags[contact->b]) & BODY_SHAPED)) {
            const uint32_t refs[] = {orr_ref_of(contact->a), orr_ref_of(contact->b)};
            const nearness found = judge_circles(&world->solver, refs, refs + 1);
            if (found.distance == 0.0f && contact->lane / 8 < world->round_packs) make_up_direction(world, contact);
            buried = found.buried;
        }
        tally[contact->a] = (tally[contact->a] + buried) | (squeezed ? STILL_SQUEEZED : 0);
        tally[contact->b] = (tally[contact->b] + buried) | (squeezed ? STILL_SQUEEZED : 0);
    }
}

void orr_brake_heaps(orr_world *world) {
    if (!world->roster.may_have_heaps) return;
    world->roster.may_have_heaps = false;
    uint32_t *tally = world->scratch;
    tally_overlaps(world, tally);
    FOR_MOVERS(slot) {
        const bool was_heaped = world->flags[slot] & BODY_HEAPED;
        const bool heaped = tally[slot] % STILL_SQUEEZED >= BURIALS || (was_heaped && tally[slot] >= STILL_SQUEEZED);
        if (!heaped && !was_heaped) continue;
        orr_drive *drive = &world->drive[slot];
        const float own = world->traits[slot].max_speed;
        const float falling = vec_length(vec_add(world->motion[slot].vel, vec_scale(drive->accel, world->dt)));
        drive->max_speed =
            minf(own == ORR_UNSET ? ORR_SPEED_MAX : own, heaped ? maxf(falling, GENTLE_SPEED) : INFINITY);
        world->flags[slot] = (world->flags[slot] & ~(uint32_t)BODY_HEAPED) | (heaped ? BODY_HEAPED : 0);
        world->roster.may_have_heaps |= heaped;
    }
}
