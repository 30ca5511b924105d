// Sorts the links into springs, joints and rods, and lists the pairs of bodies that they keep from colliding.
#include "core/sort.h"
#include "joints/joints.h"

static bool could_collide(const orr_world *world, const orr_link *link) {
    const uint32_t either = world->state.flags[link->a] | world->state.flags[link->b];
    const uint32_t both = world->state.flags[link->a] & world->state.flags[link->b];
    return link->b != 0 && !(both & BODY_PARTICLE) && (!(either & BODY_PARTICLE) || (either & BODY_NON_DYNAMIC));
}

static bool is_joint(const orr_world *world, const orr_link *link) {
    return orr_link_is_active(world, link) && link->def.kind != ORR_SPRING && !orr_is_chain_link(world, link);
}

static bool classify_links(orr_world *world, orr_link_cache *link_cache) {
    orr_awake_set *awake_set = &world->awake_set;
    uint32_t springs = 0;
    uint32_t joints = 0;
    uint32_t excluded_pairs = 0;
    for (uint32_t i = 0; i < world->state.links.count; i++) {
        const orr_link *link = &world->state.links.at[i];
        springs += orr_link_is_active(world, link) && link->def.kind == ORR_SPRING;
        joints += is_joint(world, link);
        excluded_pairs += !link->gone && !link->def.collide && could_collide(world, link);
    }
    const uint32_t forces = springs + joints > 0 ? world->state.links.count : 0;
    if (!ORR_FITS(&world->memory, link_cache->springs, springs) ||
        !ORR_FITS(&world->memory, link_cache->next_force, forces) ||
        !ORR_FITS(&world->memory, link_cache->joints, joints) ||
        !ORR_FITS(&world->memory, awake_set->excluded_pairs, excluded_pairs) ||
        !ORR_FITS(&world->memory, world->scratch.keys, excluded_pairs)) {
        return false;
    }
    link_cache->springs.count = link_cache->joints.count = awake_set->excluded_pairs.count = 0;
    link_cache->next_force.count = forces;
    link_cache->has_breakable_links = false;
    for (uint32_t slot = 0; slot < world->state.slot_count; slot++) world->state.flags[slot] &= ~(uint32_t)BODY_LINKED;
    for (uint32_t i = 0; i < world->state.links.count; i++) {
        const orr_link *link = &world->state.links.at[i];
        if (link->gone) continue;
        link_cache->has_breakable_links |= link->def.break_force != ORR_UNSET;
        world->state.flags[link->a] |= BODY_LINKED;
        world->state.flags[link->b] |= BODY_LINKED;
        if (orr_link_is_active(world, link) && link->def.kind == ORR_SPRING) {
            link_cache->springs.at[link_cache->springs.count++].link = i;
        }
        if (is_joint(world, link)) link_cache->joints.at[link_cache->joints.count++].link = i;
        if (!link->def.collide && could_collide(world, link)) {
            awake_set->excluded_pairs.at[awake_set->excluded_pairs.count++] =
                orr_pair_key(minu(link->a, link->b), maxu(link->a, link->b));
        }
    }
    orr_sort_pairs(awake_set->excluded_pairs.at, world->scratch.keys.at, excluded_pairs, world->state.slot_count);
    awake_set->excluded_pairs.count = orr_unique(awake_set->excluded_pairs.at, excluded_pairs);
    return true;
}

orr_pass_result orr_update_active_links(orr_world *world, orr_link_cache *link_cache) {
    return orr_result_if_fits(classify_links(world, link_cache) && orr_build_rod_chains(world, link_cache) &&
                              orr_find_area_constraints(world, link_cache));
}
