// Decides which pairs of bodies collide: by type, by category and mask, and by the links between them.
#include "core/sort.h"
#include "narrow_phase/narrow_phase.h"

static bool is_excluded(const orr_awake_set *awake_set, uint64_t pair) {
    const uint32_t index =
        orr_search_ids(awake_set->excluded_pairs.at, sizeof pair, awake_set->excluded_pairs.count, pair);
    return index < awake_set->excluded_pairs.count && awake_set->excluded_pairs.at[index] == pair;
}

bool orr_should_collide(const orr_world *world, uint32_t a, uint32_t b) {
    const uint32_t either = world->state.flags[a] | world->state.flags[b];
    const uint32_t both = world->state.flags[a] & world->state.flags[b];
    if ((either & (ORR_BODY_GONE | BODY_SENSOR)) || !(orr_is_dynamic(world, a) || orr_is_dynamic(world, b)))
        return false;
    if (((world->state.flags[a] & BODY_PARTICLE) && orr_is_dynamic(world, b)) ||
        ((world->state.flags[b] & BODY_PARTICLE) && orr_is_dynamic(world, a))) {
        return false;
    }
    if ((either & BODY_FILTERED) && (orr_are_aloof(world, a, b) || !orr_masks_match(world, a, b))) return false;
    return !(both & BODY_LINKED) || maxu(a, b) - minu(a, b) > world->awake_set.excluded_span ||
           !is_excluded(&world->awake_set, orr_pair_key(minu(a, b), maxu(a, b)));
}
