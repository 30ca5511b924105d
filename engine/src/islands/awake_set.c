// Updates the awake set, and all that follows from it. The update runs only after something may have changed, and
// looks only at the bodies that changed and those that are awake, so a tick costs nothing for the rest.
#include "core/sort.h"
#include "islands/islands.h"
#include "world/reshape.h"

#define FOR_CHANGED(slot)                                                                                              \
    for (uint32_t i_ = 0, slot; i_ < world->awake_set.changed_count && (slot = world->awake_set.changed[i_], true);    \
         i_++)

void orr_reset_awake_set(orr_world *world) {
    orr_awake_set *awake_set = &world->awake_set;
    awake_set->known_slots = awake_set->changed_count = 0;
    awake_set->non_dynamic_count = awake_set->not_plain_count = awake_set->rolling_count = 0;
    awake_set->count = awake_set->attractors.count = awake_set->sensors.count = world->link_cache->ring_bodies.count =
        0;
    world->pair_cache->stale = true;
    orr_note_links_changed(world);
}

static void recount(orr_world *world, uint32_t slot, uint8_t bit, bool holds, uint32_t *count) {
    if (holds == ((world->awake_set.marks[slot] & bit) != 0)) return;
    world->awake_set.marks[slot] ^= bit;
    *count = holds ? *count + 1 : *count - 1;
}

/// Counts a body as one with these flags.
static void count_as(orr_world *world, uint32_t slot, uint32_t flags) {
    orr_awake_set *awake_set = &world->awake_set;
    const bool is_solid_non_dynamic =
        (flags & BODY_NON_DYNAMIC) && !(flags & (ORR_BODY_GONE | BODY_SENSOR | BODY_PARTICLE));
    recount(world, slot, MARK_NON_DYNAMIC, is_solid_non_dynamic, &awake_set->non_dynamic_count);
    recount(world, slot, MARK_NOT_PLAIN, flags & BODY_NOT_PLAIN & ~(uint32_t)BODY_LINKED, &awake_set->not_plain_count);
    recount(world, slot, MARK_ROLLING, flags & BODY_ROLLING_RESISTANCE, &awake_set->rolling_count);
}

static void keep_below(uint32_t *slots, uint32_t *count, uint32_t end) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < *count; i++) {
        if (slots[i] < end) slots[kept++] = slots[i];
    }
    *count = kept;
}

void orr_reset_awake_set_from(orr_world *world, uint32_t first) {
    orr_awake_set *awake_set = &world->awake_set;
    first = maxu(minu(first, awake_set->known_slots), 1);
    for (uint32_t slot = first; slot < awake_set->known_slots; slot++) count_as(world, slot, 0);
    keep_below(awake_set->slots, &awake_set->count, first);
    keep_below(awake_set->attractors.at, &awake_set->attractors.count, first);
    keep_below(awake_set->sensors.at, &awake_set->sensors.count, first);
    keep_below(awake_set->changed, &awake_set->changed_count, first);
    for (uint32_t slot = first; slot < world->state.slot_count; slot++) {
        awake_set->marks[slot] = MARK_CHANGED | MARK_SLEEPING_CONTACTS;
        awake_set->changed[awake_set->changed_count++] = slot;
    }
    awake_set->known_slots = world->state.slot_count;
    world->link_cache->ring_bodies.count = 0;
    world->pair_cache->stale = true;
    orr_note_links_changed(world);
}

/// Lists as changed the slots that the awake set has not seen yet.
static void take_in_new_slots(orr_world *world) {
    orr_awake_set *awake_set = &world->awake_set;
    const uint8_t marks = MARK_CHANGED | (awake_set->known_slots == 0 ? MARK_SLEEPING_CONTACTS : 0);
    for (uint32_t slot = maxu(awake_set->known_slots, 1); slot < world->state.slot_count; slot++) {
        world->awake_set.marks[slot] = marks;
        world->awake_set.changed[awake_set->changed_count++] = slot;
    }
    world->awake_set.marks[0] = 0;
    awake_set->known_slots = world->state.slot_count;
}

static bool is_moving_attractor(const orr_world *world, uint32_t slot) {
    return (world->state.flags[slot] & BODY_ATTRACTS) && orr_is_awake(world, slot);
}

/// A moving attractor wakes every body, and a moving body wakes all that are linked to it.
static void wake_pulled_bodies(orr_world *world) {
    orr_awake_set *awake_set = &world->awake_set;
    for (uint32_t i = 0; awake_set->links_stale && i < world->state.links.count && world->state.counts.asleep > 0;
         i++) {
        const orr_link *link = &world->state.links.at[i];
        if (link->gone || !(orr_is_awake(world, link->a) || orr_is_awake(world, link->b))) continue;
        orr_wake_island(world, link->a, ORR_TIME_TO_SLEEP);
        orr_wake_island(world, link->b, ORR_TIME_TO_SLEEP);
    }
    awake_set->attractor_moves = false;
    FOR_CHANGED(slot) awake_set->attractor_moves |= is_moving_attractor(world, slot);
    for (uint32_t i = 0; i < awake_set->attractors.count; i++)
        awake_set->attractor_moves |= is_moving_attractor(world, awake_set->attractors.at[i]);
    for (uint32_t slot = 1;
         awake_set->attractor_moves && world->state.counts.asleep > 0 && slot < world->state.slot_count; slot++) {
        orr_wake_island(world, slot, ORR_TIME_TO_SLEEP);
    }
}

static void sort_changed(orr_world *world) {
    const uint32_t count = world->awake_set.changed_count;
    uint32_t in_order = 1;
    while (in_order < count && world->awake_set.changed[in_order - 1] < world->awake_set.changed[in_order]) in_order++;
    if (in_order >= count) return;
    for (uint32_t i = 0; i < count; i++) world->scratch.longs[i] = world->awake_set.changed[i];
    orr_sort(world->scratch.longs, world->scratch.longs2, count, 0, bits_for(world->state.slot_count));
    for (uint32_t i = 0; i < count; i++) world->awake_set.changed[i] = (uint32_t)world->scratch.longs[i];
}

/// Lists in `selected` the changed bodies that have a flag, or with no flag those that are awake. @return How many.
static uint32_t select_changed(const orr_world *world, uint32_t flag, uint32_t *selected) {
    uint32_t count = 0;
    FOR_CHANGED(slot) {
        selected[count] = slot;
        count += flag ? (world->state.flags[slot] & flag) != 0 : orr_is_awake(world, slot);
    }
    return count;
}

/// Replaces the changed bodies in an ordered list with the `added` bodies in `selected`. @return The list's new
/// length.
static uint32_t merge_changed(const orr_world *world, uint32_t *list, uint32_t count, const uint32_t *selected,
                              uint32_t added) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        list[kept] = list[i];
        kept += !(world->awake_set.marks[list[i]] & MARK_CHANGED);
    }
    const uint32_t total = kept + added;
    while (added > 0) {
        uint32_t *place = &list[kept + added - 1];
        *place = kept > 0 && list[kept - 1] > selected[added - 1] ? list[--kept] : selected[--added];
    }
    return total;
}

static bool update_flagged(orr_world *world, orr_indices *list, uint32_t flag) {
    uint32_t *selected = world->scratch.ints;
    const uint32_t added = select_changed(world, flag, selected);
    if (!ORR_FITS(&world->memory, *list, list->count + added)) return false;
    list->count = merge_changed(world, list->at, list->count, selected, added);
    return true;
}

static bool list_bodies(orr_world *world, orr_step *step) {
    orr_awake_set *awake_set = &world->awake_set;
    sort_changed(world);
    if (!update_flagged(world, &awake_set->attractors, BODY_ATTRACTS) ||
        !update_flagged(world, &awake_set->sensors, BODY_HAS_SENSOR))
        return false;
    uint32_t *selected = world->scratch.ints;
    const uint32_t added = select_changed(world, 0, selected);
    awake_set->count = merge_changed(world, awake_set->slots, awake_set->count, selected, added);
    FOR_CHANGED(slot) {
        count_as(world, slot, world->state.flags[slot]);
        step->velocity[slot].all = step->delta[slot].all = (orr_quad){0};
        step->crowded[slot] = 0;
        step->pressed[slot] = false;
    }
    awake_set->has_non_dynamic = awake_set->non_dynamic_count > 0;
    awake_set->has_rolling = awake_set->rolling_count > 0;
    awake_set->all_plain = awake_set->not_plain_count == 0 && world->state.counts.links == 0;
    return true;
}

static void summarise_awake_bodies(orr_world *world, orr_step *step) {
    orr_awake_set *awake_set = &world->awake_set;
    awake_set->has_shapes = false;
    awake_set->drift = 0.0f;
    awake_set->least_size = ORR_NEVER;
    awake_set->uniform_circles = true;
    uint32_t any = 0;
    uint32_t first_circle = 0;
    float lightest = INFINITY;
    float heaviest = 0.0f;
    FOR_AWAKE(slot) {
        const uint32_t flags = world->state.flags[slot];
        any |= flags;
        if (flags & (BODY_NON_DYNAMIC | BODY_PARTICLE)) continue;
        if (flags & BODY_NON_CIRCULAR) {
            awake_set->has_shapes = true;
        } else if (first_circle == 0) {
            first_circle = slot;
        } else {
            awake_set->uniform_circles &=
                orr_same_quads(&world->derived.solver_mass[slot], &world->derived.solver_mass[first_circle]) &&
                orr_same_quads(&world->derived.material[slot], &world->derived.material[first_circle]);
        }
        awake_set->drift = maxf(awake_set->drift, orr_drift_of(world, slot));
        awake_set->least_size = minf(awake_set->least_size, world->derived.extent[slot].size);
        lightest = minf(lightest, world->derived.solver_mass[slot].mass);
        heaviest = maxf(heaviest, world->derived.solver_mass[slot].mass);
    }
    awake_set->has_off_centre = any & BODY_OFF_CENTRE;
    awake_set->has_kinematics = any & ORR_BODY_KINEMATIC;
    awake_set->has_speed_limits = any & BODY_SPEED_LIMITED;
    awake_set->has_drag = any & BODY_DAMPED;
    step->may_have_deep_overlaps = any & BODY_DEPENETRATING;
    awake_set->has_unequal_masses = heaviest > 0.99f * ORR_UNEQUAL_RATIO * lightest;
}

static void pack_bodies(orr_world *world) {
    const uint32_t count = world->awake_set.count;
    for (uint32_t i = 0; i < (count + 7) / 8 * 8; i++) {
        const uint32_t slot = i < count ? world->awake_set.slots[i] : 0;
        const uint32_t flags = world->state.flags[slot];
        orr_body_pack *body_pack = &orr_body_packs(world)[i / 8];
        body_pack->body[i % 8] = orr_ref_of(slot);
        const float range = world->derived.prediction[slot].range;
        const float usual = flags & BODY_PARTICLE ? 0.5f : (flags & BODY_NON_CIRCULAR ? 4.0f : 2.0f) * range;
        // CCD knows nothing of joints, so a small part of a fast machine has use for contacts where another body has
        // not.
        const orr_assembly *assembly = flags & BODY_LINKED ? orr_assembly_of(world->link_cache, slot) : NULL;
        const float least = assembly && assembly->presses > 0 ? 1.0f : 0.0f;
        body_pack->farthest[i % 8] = range == ORR_NO_RANGE ? -1.0f : maxf(usual, least);
    }
}

/// An area constraint whose ring runs through static bodies can give a velocity to a body of the ring that sleeps.
static void zero_ring_velocities(orr_step *step, const orr_link_cache *link_cache) {
    for (uint32_t i = 0; i < link_cache->ring_bodies.count; i++)
        step->velocity[link_cache->ring_bodies.at[i]].all = (orr_quad){0};
}

void orr_clear_edited_impulses(orr_world *world) {
    for (uint32_t i = 0; i < world->state.contacts.count; i++) {
        orr_contact *contact = &world->state.contacts.at[i];
        if ((world->state.flags[contact->a] | world->state.flags[contact->b]) & BODY_EDITED) {
            contact->normal_impulse = contact->tangent_impulse = contact->angular_impulse = contact->compensation =
                0.0f;
            if (!orr_is_pinned(contact)) contact->impulse = 0.0f;
        }
    }
    take_in_new_slots(world);
    FOR_CHANGED(slot) world->state.flags[slot] &= ~(uint32_t)BODY_EDITED;
    world->awake_set.any_edited = false;
}

/// Each step here can be run again after a later one has lacked capacity.
static bool rebuild(orr_world *world, orr_step *step, orr_pair_cache *pair_cache, orr_link_cache *link_cache) {
    orr_awake_set *awake_set = &world->awake_set;
    take_in_new_slots(world);
    wake_pulled_bodies(world);
    orr_note_changed_pairs(world, pair_cache);
    const bool had_non_dynamic = awake_set->has_non_dynamic;
    if (!orr_move_sleeping_contacts(world, step) || !list_bodies(world, step)) return false;
    pair_cache->stale |= awake_set->has_non_dynamic != had_non_dynamic; // That decides whether particles have pairs.
    zero_ring_velocities(step, link_cache);
    if (awake_set->links_stale && orr_update_active_links(world, link_cache) != ORR_PASS_OK) return false;
    summarise_awake_bodies(world, step);
    pack_bodies(world);
    return true;
}

orr_pass_result orr_update_awake_set(orr_world *world, orr_step *step, orr_pair_cache *pair_cache,
                                     orr_link_cache *link_cache) {
    orr_awake_set *awake_set = &world->awake_set;
    if (awake_set->stale && !rebuild(world, step, pair_cache, link_cache)) return ORR_PASS_NEEDS_ROOM;
    if (world->awake_set.any_edited) orr_clear_edited_impulses(world);
    if (!awake_set->stale) return ORR_PASS_OK;
    FOR_CHANGED(slot) world->awake_set.marks[slot] &= (uint8_t)~MARK_CHANGED;
    awake_set->changed_count = 0;
    awake_set->stale = awake_set->links_stale = false;
    return ORR_PASS_OK;
}
