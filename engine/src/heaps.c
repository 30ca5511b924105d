// Each overlap parts gently, but across a heap of bodies on one spot those speeds would add up to an explosion. So a
// body that is buried in several others gains no speed beyond a gentle one, until its overlaps have worn off.
#include "step.h"

#define GENTLE_SPEED 2.9f ///< m/s.
#define WORN_OFF 0.1f     ///< An overlap of this share of the smaller radius is no longer a heap's.

enum { BURIALS = 2, STILL_SQUEEZED = 1 << 30 };

static void tally_overlaps(orr_world *world, uint32_t *tally) {
    FOR_MOVERS(slot) tally[slot] = 0;
    for (uint32_t i = 0; i < world->contacts.count; i++) {
        const orr_contact *contact = &world->contacts.at[i];
        if (!orr_is_dynamic(world, contact->a) || !orr_is_dynamic(world, contact->b)) continue;
        const float radius_a = world->bulk[contact->a].radius;
        const float radius_b = world->bulk[contact->b].radius;
        const bool squeezed = radius_a + radius_b - vec_length(contact->offset) > WORN_OFF * minf(radius_a, radius_b);
        const bool buried = orr_is_buried(world, contact->a, contact->b, contact->offset);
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
        const float own = world->body[slot].def.max_speed;
        const float falling = vec_length(vec_add(world->motion[slot].vel, vec_scale(drive->accel, world->dt)));
        drive->max_speed =
            minf(own == ORR_UNSET ? ORR_SPEED_MAX : own, heaped ? maxf(falling, GENTLE_SPEED) : INFINITY);
        world->flags[slot] = (world->flags[slot] & ~(uint32_t)BODY_HEAPED) | (heaped ? BODY_HEAPED : 0);
        world->roster.may_have_heaps |= heaped;
    }
}
