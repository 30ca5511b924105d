// The roll call: lists who is awake, and all that follows from it. It runs only after that may have changed, so a
// tick costs nothing for the bodies that sleep through it.
#include "edit.h"
#include "sort.h"
#include "step.h"

/// A moving attractor reaches every body, and a moving anchor all that hang from it.
static void rouse_the_pulled(orr_world *world) {
    world->roster.attractor_moves = false;
    for (uint32_t i = 0; i < world->links.count && world->tally.asleep > 0; i++) {
        const orr_link *link = &world->links.at[i];
        if (link->gone || !(orr_is_awake(world, link->a) || orr_is_awake(world, link->b))) continue;
        orr_wake_island(world, link->a, ORR_STILL_TIME);
        orr_wake_island(world, link->b, ORR_STILL_TIME);
    }
    for (uint32_t slot = 1; slot < world->slot_count; slot++) {
        if ((world->flags[slot] & BODY_ATTRACTS) && orr_is_awake(world, slot)) world->roster.attractor_moves = true;
    }
    for (uint32_t slot = 1; world->roster.attractor_moves && slot < world->slot_count; slot++) {
        orr_wake_island(world, slot, ORR_STILL_TIME);
    }
}

static bool list_bodies(orr_world *world) {
    orr_roster *roster = &world->roster;
    roster->mover_count = roster->attractors.count = roster->sensors.count = 0;
    roster->has_ground = roster->has_shapes = roster->has_kinematics = roster->has_drag = roster->has_speed_limits =
        roster->has_rolling = roster->may_have_heaps = false;
    roster->slack = 0.0f;
    roster->balls_alike = true;
    roster->all_plain = world->tally.links == 0;
    uint32_t first_ball = 0;
    float lightest = INFINITY;
    float heaviest = 0.0f;
    for (uint32_t slot = 1; slot < world->slot_count; slot++) {
        const uint32_t flags = world->flags[slot];
        if (flags & BODY_ATTRACTS) {
            if (!ORR_FITS_ANOTHER(world, roster->attractors)) return false;
            roster->attractors.at[roster->attractors.count++] = slot;
        }
        if (flags & BODY_SENSOR) {
            if (!ORR_FITS_ANOTHER(world, roster->sensors)) return false;
            roster->sensors.at[roster->sensors.count++] = slot;
        }
        if ((flags & BODY_FIXED) && !(flags & (ORR_BODY_GONE | BODY_SENSOR | BODY_PARTICLE))) roster->has_ground = true;
        if (flags & BODY_NOT_PLAIN & ~(uint32_t)BODY_LINKED) roster->all_plain = false;
        if (flags & BODY_RESISTS) roster->has_rolling = true;
        world->velocity[slot].all = world->shift[slot].all = (orr_quad){0};
        if (!orr_is_awake(world, slot)) continue;
        world->movers[roster->mover_count++] = slot;
        if (flags & ORR_BODY_KINEMATIC) roster->has_kinematics = true;
        if (flags & BODY_LIMITED) roster->has_speed_limits = true;
        if (flags & BODY_DAMPED) roster->has_drag = true;
        if (flags & BODY_HEAPED) roster->may_have_heaps = true;
        if (flags & (BODY_FIXED | BODY_PARTICLE)) continue;
        if (flags & BODY_SHAPED) {
            roster->has_shapes = true;
        } else if (first_ball == 0) {
            first_ball = slot;
        } else {
            roster->balls_alike &= orr_same_quads(&world->bulk[slot], &world->bulk[first_ball]) &&
                                   orr_same_quads(&world->surface[slot], &world->surface[first_ball]);
        }
        roster->slack = maxf(roster->slack, orr_slack_of(world, slot));
        lightest = minf(lightest, world->bulk[slot].mass);
        heaviest = maxf(heaviest, world->bulk[slot].mass);
    }
    roster->has_unequal_masses = heaviest > 0.99f * ORR_UNEQUAL * lightest;
    return true;
}

static void form_squads(orr_world *world) {
    const uint32_t count = world->roster.mover_count;
    for (uint32_t i = 0; i < (count + 7) / 8 * 8; i++) {
        const uint32_t slot = i < count ? world->movers[i] : 0;
        const uint32_t flags = world->flags[slot];
        orr_squad *squad = &orr_squads(world)[i / 8];
        squad->body[i % 8] = orr_ref_of(slot);
        squad->farthest[i % 8] = flags & (BODY_FIXED | BODY_SHAPED) ? -1.0f
                                 : flags & BODY_PARTICLE            ? 0.5f
                                                                    : 2.0f * world->reach[slot].range;
    }
}

static bool could_collide(const orr_world *world, const orr_link *link) {
    const uint32_t either = world->flags[link->a] | world->flags[link->b];
    const uint32_t both = world->flags[link->a] & world->flags[link->b];
    return link->b != 0 && !(both & BODY_PARTICLE) && (!(either & BODY_PARTICLE) || (either & BODY_FIXED));
}

static bool is_joint(const orr_world *world, const orr_link *link) {
    return orr_link_is_active(world, link) && link->def.kind != ORR_SPRING && !orr_is_path_link(world, link);
}

static bool list_links(orr_world *world) {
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

void orr_forget_edited(orr_world *world) {
    for (uint32_t i = 0; i < world->live.count; i++) {
        orr_contact *contact = &world->live.at[i];
        if ((world->flags[contact->a] | world->flags[contact->b]) & BODY_EDITED) {
            contact->push = contact->drag = contact->roll = contact->sag = 0.0f;
        }
    }
    for (uint32_t slot = 1; slot < world->slot_count; slot++) world->flags[slot] &= ~(uint32_t)BODY_EDITED;
    world->any_edited = false;
}

bool orr_call_roll(orr_world *world) {
    if (world->roster.stale) {
        rouse_the_pulled(world);
        world->neighbours.stale = true;
        world->neighbours.thinned_in = 0;
        if (!orr_shelve_contacts(world) || !list_bodies(world) || !list_links(world) || !orr_lay_paths(world) ||
            !orr_find_skins(world))
            return false;
        form_squads(world);
        world->roster.stale = false;
    }
    if (world->any_edited) orr_forget_edited(world);
    return true;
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
