// Sorts the links into springs, joints and rods, and lists the pairs of bodies that they keep from colliding.
#include "core/sort.h"
#include "edit/edit.h"
#include "step/step.h"

static bool could_collide(const orr_world *world, const orr_link *link) {
    const uint32_t either = world->flags[link->a] | world->flags[link->b];
    const uint32_t both = world->flags[link->a] & world->flags[link->b];
    return link->b != 0 && !(both & BODY_PARTICLE) && (!(either & BODY_PARTICLE) || (either & BODY_FIXED));
}

static bool is_joint(const orr_world *world, const orr_link *link) {
    return orr_link_is_active(world, link) && link->def.kind != ORR_SPRING && !orr_is_path_link(world, link);
}

static bool sort_out_links(orr_world *world) {
    orr_roster *roster = &world->roster;
    uint32_t springs = 0;
    uint32_t joints = 0;
    uint32_t joined = 0;
    for (uint32_t i = 0; i < world->links.count; i++) {
        const orr_link *link = &world->links.at[i];
        springs += orr_link_is_active(world, link) && link->def.kind == ORR_SPRING;
        joints += is_joint(world, link);
        joined += !link->gone && !link->def.collide && could_collide(world, link);
    }
    if (!ORR_FITS(world, world->springs, springs) || !ORR_FITS(world, world->joints, joints) ||
        !ORR_FITS(world, roster->joined, joined) || !ORR_FITS(world, world->order, joined)) {
        return false;
    }
    world->springs.count = world->joints.count = roster->joined.count = 0;
    roster->has_brittle_links = false;
    for (uint32_t slot = 0; slot < world->slot_count; slot++) world->flags[slot] &= ~(uint32_t)BODY_LINKED;
    for (uint32_t i = 0; i < world->links.count; i++) {
        const orr_link *link = &world->links.at[i];
        if (link->gone) continue;
        roster->has_brittle_links |= link->def.break_force != ORR_UNSET;
        world->flags[link->a] |= BODY_LINKED;
        world->flags[link->b] |= BODY_LINKED;
        if (orr_link_is_active(world, link) && link->def.kind == ORR_SPRING) {
            world->springs.at[world->springs.count++].link = i;
        }
        if (is_joint(world, link)) world->joints.at[world->joints.count++].link = i;
        if (!link->def.collide && could_collide(world, link)) {
            roster->joined.at[roster->joined.count++] = orr_pair_key(minu(link->a, link->b), maxu(link->a, link->b));
        }
    }
    orr_sort_pairs(roster->joined.at, world->order.at, joined, world->slot_count);
    roster->joined.count = orr_drop_repeats(roster->joined.at, joined);
    return true;
}

bool orr_list_links(orr_world *world) {
    return sort_out_links(world) && orr_lay_paths(world) && orr_find_skins(world);
}

static bool are_joined(const orr_roster *roster, uint64_t pair) {
    const uint32_t index = orr_search_ids(roster->joined.at, sizeof pair, roster->joined.count, pair);
    return index < roster->joined.count && roster->joined.at[index] == pair;
}

bool orr_bodies_meet(const orr_world *world, uint32_t a, uint32_t b) {
    const uint32_t either = world->flags[a] | world->flags[b];
    const uint32_t both = world->flags[a] & world->flags[b];
    if ((either & (ORR_BODY_GONE | BODY_SENSOR)) || !(orr_is_dynamic(world, a) || orr_is_dynamic(world, b)))
        return false;
    if (((world->flags[a] & BODY_PARTICLE) && orr_is_dynamic(world, b)) ||
        ((world->flags[b] & BODY_PARTICLE) && orr_is_dynamic(world, a))) {
        return false;
    }
    if ((either & BODY_FILTERED) && !orr_filters_agree(world, a, b)) return false;
    return !(both & BODY_LINKED) || !are_joined(&world->roster, orr_pair_key(minu(a, b), maxu(a, b)));
}
