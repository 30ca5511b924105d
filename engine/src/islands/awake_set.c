// The roll call: lists who is awake, and all that follows from it. It runs only after that may have changed, and looks
// only at the bodies that changed and those that are awake, so a tick costs nothing for the rest.
#include "core/sort.h"
#include "edit/edit.h"
#include "step/step.h"

#define FOR_CHANGED(slot)                                                                                              \
    for (uint32_t i_ = 0, slot; i_ < world->roster.changed_count && (slot = world->changed[i_], true); i_++)

void orr_reset_roster(orr_world *world) {
    orr_roster *roster = &world->roster;
    roster->known_slots = roster->changed_count = 0;
    roster->ground_count = roster->unusual_count = roster->rolling_count = 0;
    roster->mover_count = roster->attractors.count = roster->sensors.count = world->skin_bodies.count = 0;
    orr_note_links_changed(world);
}

/// Lists the slots that the roster has not seen as changed.
static void take_in_new_slots(orr_world *world) {
    orr_roster *roster = &world->roster;
    const uint8_t noted = NOTED_CHANGED | (roster->known_slots == 0 ? NOTED_DORMANT : 0);
    for (uint32_t slot = maxu(roster->known_slots, 1); slot < world->slot_count; slot++) {
        world->noted[slot] = noted;
        world->changed[roster->changed_count++] = slot;
    }
    world->noted[0] = 0;
    roster->known_slots = world->slot_count;
}

static bool is_moving_attractor(const orr_world *world, uint32_t slot) {
    return (world->flags[slot] & BODY_ATTRACTS) && orr_is_awake(world, slot);
}

/// A moving attractor reaches every body, and a moving anchor all that hang from it.
static void rouse_the_pulled(orr_world *world) {
    orr_roster *roster = &world->roster;
    for (uint32_t i = 0; roster->links_stale && i < world->links.count && world->tally.asleep > 0; i++) {
        const orr_link *link = &world->links.at[i];
        if (link->gone || !(orr_is_awake(world, link->a) || orr_is_awake(world, link->b))) continue;
        orr_wake_island(world, link->a, ORR_STILL_TIME);
        orr_wake_island(world, link->b, ORR_STILL_TIME);
    }
    roster->attractor_moves = false;
    FOR_CHANGED(slot) roster->attractor_moves |= is_moving_attractor(world, slot);
    for (uint32_t i = 0; i < roster->attractors.count; i++)
        roster->attractor_moves |= is_moving_attractor(world, roster->attractors.at[i]);
    for (uint32_t slot = 1; roster->attractor_moves && world->tally.asleep > 0 && slot < world->slot_count; slot++) {
        orr_wake_island(world, slot, ORR_STILL_TIME);
    }
}

static void sort_changed(orr_world *world) {
    const uint32_t count = world->roster.changed_count;
    uint32_t in_order = 1;
    while (in_order < count && world->changed[in_order - 1] < world->changed[in_order]) in_order++;
    if (in_order >= count) return;
    for (uint32_t i = 0; i < count; i++) world->wide_scratch[i] = world->changed[i];
    orr_sort(world->wide_scratch, world->other_scratch, count, 0, bits_for(world->slot_count));
    for (uint32_t i = 0; i < count; i++) world->changed[i] = (uint32_t)world->wide_scratch[i];
}

/// Puts in `scratch` the changed bodies that have a flag, or with no flag those that are awake. @return How many.
static uint32_t select_changed(orr_world *world, uint32_t flag) {
    uint32_t count = 0;
    FOR_CHANGED(slot) {
        world->scratch[count] = slot;
        count += flag ? (world->flags[slot] & flag) != 0 : orr_is_awake(world, slot);
    }
    return count;
}

/// Replaces the changed bodies in an ordered list with the `added` that are in `scratch`. @return Its new length.
static uint32_t merge_changed(const orr_world *world, uint32_t *list, uint32_t count, uint32_t added) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        list[kept] = list[i];
        kept += !(world->noted[list[i]] & NOTED_CHANGED);
    }
    const uint32_t total = kept + added;
    while (added > 0) {
        uint32_t *place = &list[kept + added - 1];
        *place = kept > 0 && list[kept - 1] > world->scratch[added - 1] ? list[--kept] : world->scratch[--added];
    }
    return total;
}

static bool update_flagged(orr_world *world, orr_indices *list, uint32_t flag) {
    const uint32_t added = select_changed(world, flag);
    if (!ORR_FITS(world, *list, list->count + added)) return false;
    list->count = merge_changed(world, list->at, list->count, added);
    return true;
}

static void recount(orr_world *world, uint32_t slot, uint8_t bit, bool holds, uint32_t *count) {
    if (holds == ((world->noted[slot] & bit) != 0)) return;
    world->noted[slot] ^= bit;
    *count = holds ? *count + 1 : *count - 1;
}

static bool list_bodies(orr_world *world) {
    orr_roster *roster = &world->roster;
    sort_changed(world);
    if (!update_flagged(world, &roster->attractors, BODY_ATTRACTS) ||
        !update_flagged(world, &roster->sensors, BODY_SENSOR))
        return false;
    roster->mover_count = merge_changed(world, world->movers, roster->mover_count, select_changed(world, 0));
    FOR_CHANGED(slot) {
        const uint32_t flags = world->flags[slot];
        const bool is_ground = (flags & BODY_FIXED) && !(flags & (ORR_BODY_GONE | BODY_SENSOR | BODY_PARTICLE));
        recount(world, slot, NOTED_GROUND, is_ground, &roster->ground_count);
        recount(world, slot, NOTED_UNUSUAL, flags & BODY_NOT_PLAIN & ~(uint32_t)BODY_LINKED, &roster->unusual_count);
        recount(world, slot, NOTED_ROLLING, flags & BODY_RESISTS, &roster->rolling_count);
        world->velocity[slot].all = world->shift[slot].all = (orr_quad){0};
    }
    roster->has_ground = roster->ground_count > 0;
    roster->has_rolling = roster->rolling_count > 0;
    roster->all_plain = roster->unusual_count == 0 && world->tally.links == 0;
    return true;
}

static void survey_movers(orr_world *world) {
    orr_roster *roster = &world->roster;
    roster->has_shapes = false;
    roster->slack = 0.0f;
    roster->balls_alike = true;
    uint32_t any = 0;
    uint32_t first_ball = 0;
    float lightest = INFINITY;
    float heaviest = 0.0f;
    FOR_MOVERS(slot) {
        const uint32_t flags = world->flags[slot];
        any |= flags;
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
    roster->has_kinematics = any & ORR_BODY_KINEMATIC;
    roster->has_speed_limits = any & BODY_LIMITED;
    roster->has_drag = any & BODY_DAMPED;
    roster->may_have_heaps = any & BODY_HEAPED;
    roster->has_unequal_masses = heaviest > 0.99f * ORR_UNEQUAL * lightest;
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

/// A ring that runs through static bodies can push one of its own that sleeps.
static void still_the_rings(orr_world *world) {
    for (uint32_t i = 0; i < world->skin_bodies.count; i++)
        world->velocity[world->skin_bodies.at[i]].all = (orr_quad){0};
}

void orr_forget_edited(orr_world *world) {
    for (uint32_t i = 0; i < world->live.count; i++) {
        orr_contact *contact = &world->live.at[i];
        if ((world->flags[contact->a] | world->flags[contact->b]) & BODY_EDITED) {
            contact->push = contact->drag = contact->roll = contact->sag = 0.0f;
        }
    }
    take_in_new_slots(world);
    FOR_CHANGED(slot) world->flags[slot] &= ~(uint32_t)BODY_EDITED;
    world->any_edited = false;
}

/// Each part can be run again after a later one has lacked room.
static bool update_roster(orr_world *world) {
    orr_roster *roster = &world->roster;
    take_in_new_slots(world);
    rouse_the_pulled(world);
    world->neighbours.stale = true;
    world->neighbours.thinned_in = 0;
    if (!orr_shelve_contacts(world) || !list_bodies(world)) return false;
    still_the_rings(world);
    if (roster->links_stale && !orr_list_links(world)) return false;
    survey_movers(world);
    form_squads(world);
    return true;
}

bool orr_call_roll(orr_world *world) {
    orr_roster *roster = &world->roster;
    if (roster->stale && !update_roster(world)) return false;
    if (world->any_edited) orr_forget_edited(world);
    if (!roster->stale) return true;
    FOR_CHANGED(slot) world->noted[slot] &= (uint8_t)~NOTED_CHANGED;
    roster->changed_count = 0;
    roster->stale = roster->links_stale = false;
    return true;
}
