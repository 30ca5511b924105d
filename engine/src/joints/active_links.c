// Sorts the links into springs, joints and rods, and lists the pairs of bodies that they keep from colliding.
#include "core/sort.h"
#include "edit/edit.h"
#include "step/step.h"

static bool could_collide(const orr_world *world, const orr_link *link) {
    const uint32_t either = world->flags[link->a] | world->flags[link->b];
    const uint32_t both = world->flags[link->a] & world->flags[link->b];
    return link->b != 0 && !(both & BODY_PARTICLE) && (!(either & BODY_PARTICLE) || (either & BODY_NON_DYNAMIC));
}

static bool is_joint(const orr_world *world, const orr_link *link) {
    return orr_link_is_active(world, link) && link->def.kind != ORR_SPRING && !orr_is_chain_link(world, link);
}

static bool classify_links(orr_world *world) {
    orr_awake_set *awake_set = &world->awake_set;
    uint32_t springs = 0;
    uint32_t joints = 0;
    uint32_t excluded_pairs = 0;
    for (uint32_t i = 0; i < world->links.count; i++) {
        const orr_link *link = &world->links.at[i];
        springs += orr_link_is_active(world, link) && link->def.kind == ORR_SPRING;
        joints += is_joint(world, link);
        excluded_pairs += !link->gone && !link->def.collide && could_collide(world, link);
    }
    if (!ORR_FITS(world, world->springs, springs) || !ORR_FITS(world, world->joints, joints) ||
        !ORR_FITS(world, awake_set->excluded_pairs, excluded_pairs) ||
        !ORR_FITS(world, world->sort_keys, excluded_pairs)) {
        return false;
    }
    world->springs.count = world->joints.count = awake_set->excluded_pairs.count = 0;
    awake_set->has_breakable_links = false;
    for (uint32_t slot = 0; slot < world->slot_count; slot++) world->flags[slot] &= ~(uint32_t)BODY_LINKED;
    for (uint32_t i = 0; i < world->links.count; i++) {
        const orr_link *link = &world->links.at[i];
        if (link->gone) continue;
        awake_set->has_breakable_links |= link->def.break_force != ORR_UNSET;
        world->flags[link->a] |= BODY_LINKED;
        world->flags[link->b] |= BODY_LINKED;
        if (orr_link_is_active(world, link) && link->def.kind == ORR_SPRING) {
            world->springs.at[world->springs.count++].link = i;
        }
        if (is_joint(world, link)) world->joints.at[world->joints.count++].link = i;
        if (!link->def.collide && could_collide(world, link)) {
            awake_set->excluded_pairs.at[awake_set->excluded_pairs.count++] =
                orr_pair_key(minu(link->a, link->b), maxu(link->a, link->b));
        }
    }
    orr_sort_pairs(awake_set->excluded_pairs.at, world->sort_keys.at, excluded_pairs, world->slot_count);
    awake_set->excluded_pairs.count = orr_unique(awake_set->excluded_pairs.at, excluded_pairs);
    return true;
}

bool orr_update_active_links(orr_world *world) {
    return classify_links(world) && orr_build_rod_chains(world) && orr_find_area_constraints(world);
}

static bool is_excluded(const orr_awake_set *awake_set, uint64_t pair) {
    const uint32_t index =
        orr_search_ids(awake_set->excluded_pairs.at, sizeof pair, awake_set->excluded_pairs.count, pair);
    return index < awake_set->excluded_pairs.count && awake_set->excluded_pairs.at[index] == pair;
}

bool orr_should_collide(const orr_world *world, uint32_t a, uint32_t b) {
    const uint32_t either = world->flags[a] | world->flags[b];
    const uint32_t both = world->flags[a] & world->flags[b];
    if ((either & (ORR_BODY_GONE | BODY_SENSOR)) || !(orr_is_dynamic(world, a) || orr_is_dynamic(world, b)))
        return false;
    if (((world->flags[a] & BODY_PARTICLE) && orr_is_dynamic(world, b)) ||
        ((world->flags[b] & BODY_PARTICLE) && orr_is_dynamic(world, a))) {
        return false;
    }
    if ((either & BODY_FILTERED) && !orr_masks_match(world, a, b)) return false;
    return !(both & BODY_LINKED) || !is_excluded(&world->awake_set, orr_pair_key(minu(a, b), maxu(a, b)));
}
