// Gives a world that was built from defs the contacts, overlaps and sleep of another, as if that one had been edited
// into it.
#include <string.h>

#include "core/sort.h"
#include "islands/islands.h"
#include "joints/travel.h"
#include "save/endings.h"
#include "save/to_records.h"
#include "world/input_checks.h"

/// Returns the slot in `world` of the body in a slot of `from`. It is 0 for the walls, and for a body that `world`
/// lacks.
static uint32_t heir_of(const orr_world *world, const orr_world *from, uint32_t old) {
    return orr_is_gone(from, old) ? 0 : orr_slot_of(world, from->state.id[old]);
}

static bool same_bytes(const void *one, const void *other, size_t size) {
    return size == 0 || memcmp(one, other, size) == 0;
}

static bool same_character(const orr_character *one, const orr_character *other) {
    if (!one || !other) return one == other;
    return same_bytes(one, other, offsetof(orr_character, footing));
}

static bool same_body(const orr_world *world, uint32_t slot, const orr_world *from, uint32_t old) {
    const body_record records[] = {orr_body_record(world, slot), orr_body_record(from, old)};
    orr_body_def def = orr_def_from_props(from->state.props[old]);
    orr_read_geometry(from->state.geometry[old], &def);
    return same_bytes(&records[0], &records[1], sizeof *records) &&
           same_bytes(&world->state.props[slot], &from->state.props[old], sizeof(orr_body_props)) &&
           orr_geometry_matches(world->state.geometry[slot], &def) &&
           same_character(orr_character_of(world, slot), orr_character_of(from, old));
}

static bool same_settings(const orr_world *world, const orr_world *from) {
    const orr_settings *one = &world->state.settings;
    const orr_settings *other = &from->state.settings;
    return same_bytes(&one->gravity, &other->gravity, sizeof one->gravity) &&
           one->bounds.enabled == other->bounds.enabled && one->bounds.open == other->bounds.open &&
           same_bytes(&one->bounds.min, &other->bounds.min, sizeof(orr_pos)) &&
           same_bytes(&one->bounds.max, &other->bounds.max, sizeof(orr_pos)) && one->air_drag == other->air_drag &&
           one->bounce_threshold == other->bounce_threshold && one->rate == other->rate &&
           one->substeps == other->substeps && one->iterations == other->iterations && one->sleep == other->sleep;
}

/// The two worlds, and for each slot of `world` whether `from` has the very same body.
typedef struct inheritance {
    orr_world *world;
    const orr_world *from;
    const uint32_t *unchanged;
} inheritance;

static bool is_kept(const inheritance *self, uint32_t old) {
    const uint32_t slot = heir_of(self->world, self->from, old);
    return slot != 0 && self->unchanged[slot];
}

/// Carries the contacts over to the shapes that their bodies have in the new world.
static void reshape_contacts(const inheritance *self) {
    const orr_contacts *list = &self->world->state.contacts;
    const orr_geometry *const *geometry = self->from->state.geometry;
    for (uint32_t first = 0, end = 0; first < list->count; first = end) {
        orr_contact *contact = &list->at[first];
        while (end < list->count && list->at[end].pair == contact->pair) end++;
        if ((contact->a == 0 || self->unchanged[contact->a]) && self->unchanged[contact->b]) continue;
        const orr_geometry_pair before = {geometry[heir_of(self->from, self->world, contact->a)],
                                          geometry[heir_of(self->from, self->world, contact->b)]};
        orr_reshape_pair(contact, end - first, before, orr_geometries_of(self->world, contact));
    }
}

static void inherit_touches(const inheritance *self) {
    orr_world *world = self->world;
    const orr_world *from = self->from;
    orr_contact_cursor at = {0};
    for (const orr_contact *old; (old = orr_next_contact(from, &at)) != NULL;) {
        const uint32_t a = heir_of(world, from, old->a);
        const uint32_t b = heir_of(world, from, old->b);
        if ((a == 0 && old->a != 0) || b == 0) continue;
        orr_contact *contact = &world->state.contacts.at[world->state.contacts.count++];
        *contact = *old;
        contact->pair = orr_pair_key(a, b);
        const bool edited = !self->unchanged[a] || !self->unchanged[b] ||
                            ((from->state.flags[old->a] | from->state.flags[old->b]) & BODY_EDITED);
        if (edited) contact->impulses = (orr_quad){0};
        if (edited && !orr_is_pinned(contact)) contact->impulse = 0.0f;
    }
    reshape_contacts(self);
    for (uint32_t i = 0; i < from->state.overlaps.count; i++) {
        orr_overlap overlap = orr_overlap_of(from->state.overlaps.at[i]);
        overlap.sensor = heir_of(world, from, overlap.sensor);
        overlap.body = heir_of(world, from, overlap.body);
        if (overlap.sensor != 0 && overlap.body != 0)
            world->state.overlaps.at[world->state.overlaps.count++] = orr_overlap_key(overlap);
    }
}

/// Keeps the events that `from` owes, and adds those of the bodies that `world` lacks. None is kept if `world` has yet
/// to give out the ids that they may name.
static void inherit_endings(orr_world *world, const orr_world *from, uint32_t count) {
    if (world->state.progress.last_body < from->state.progress.last_body) return;
    orr_stream list = {STREAM_WRITE, (unsigned char *)world->state.endings.at, .size = count * sizeof(orr_ending)};
    orr_transfer_endings(&list, from, world);
    world->state.endings.count = count;
    world->state.timing.needs_step |= count > 0;
}

/// Keeps the timers of the bodies that are unchanged, and the islands in which all are.
static void inherit_sleep(const inheritance *self) {
    orr_world *world = self->world;
    const orr_world *from = self->from;
    uint64_t *woken = memset(world->scratch.longs, 0, world->state.slot_count * sizeof *woken);
    for (uint32_t old = 1; old < from->state.slot_count; old++) {
        if (!orr_is_asleep(from, old) || is_kept(self, old)) continue;
        // Each changed body marks its island as far as the next changed one, so every member is visited once.
        for (uint32_t member = from->state.sleep[old].next; is_kept(self, member);
             member = from->state.sleep[member].next)
            woken[heir_of(world, from, member)] = true;
    }
    for (uint32_t old = 1; old < from->state.slot_count; old++) {
        if (!is_kept(self, old) || woken[heir_of(world, from, old)]) continue;
        const uint32_t slot = heir_of(world, from, old);
        world->state.sleep[slot] =
            (orr_sleep_state){from->state.sleep[old].sleep_time, from->state.sleep[old].speedup_time, 0};
        if (!orr_is_asleep(from, old)) continue;
        world->state.sleep[slot].next = heir_of(world, from, from->state.sleep[old].next);
        world->state.flags[slot] |= ORR_BODY_ASLEEP;
        world->state.counts.awake--;
        world->state.counts.asleep++;
        orr_update_derived(world, slot);
    }
    world->state.timing.time_since_wake = from->state.timing.time_since_wake;
}

/// Wakes what is near a changed body, both where it was and where it is.
static void wake_around_changes(const inheritance *self) {
    orr_world *world = self->world;
    const orr_world *from = self->from;
    for (uint32_t old = 1; old < from->state.slot_count && world->state.counts.asleep > 0; old++) {
        if (orr_is_gone(from, old) || is_kept(self, old)) continue;
        if (from->state.flags[old] & BODY_ATTRACTS) orr_wake_all(world);
        if (orr_is_dynamic(from, old) || (from->state.flags[old] & (BODY_SENSOR | BODY_PARTICLE))) continue;
        const orr_shape_proxy proxy = orr_proxy_of(from, old);
        orr_rebuild_bvh_if_needed(world);
        orr_wake_within(world, aabb_inflated(orr_proxy_aabb(&proxy), 0.02f), 0.0f);
    }
    for (uint32_t slot = 1; slot < world->state.slot_count && world->state.counts.asleep > 0; slot++) {
        if (self->unchanged[slot] || orr_is_gone(world, slot)) continue;
        if (world->state.flags[slot] & BODY_ATTRACTS) orr_wake_all(world);
        orr_wake_around(world, slot);
    }
}

static void wake_by_id(orr_world *world, orr_body_id id) {
    orr_wake_island(world, orr_slot_of(world, id), 0.0f);
}

static bool joins_alike(const orr_link *link, const orr_link *other) {
    return other && link->def.kind == other->def.kind && link->def.a == other->def.a && link->def.b == other->def.b;
}

static bool same_link(const orr_link *link, const orr_link *other) {
#define SAME_PROPERTY(type, name) &&same_bytes(&link->def.name, &other->def.name, sizeof link->def.name)
    return joins_alike(link, other) RECORDED_LINK_PROPERTIES(SAME_PROPERTY) RECORDED_JOINT_PROPERTIES(SAME_PROPERTY);
#undef SAME_PROPERTY
}

/// A hinge keeps its own turns unless it stands as it did.
static void inherit_memory(const inheritance *self, orr_link *link, const orr_link *old, bool is_same) {
    const float turn = link->memory.turn;
    link->heading = old->heading;
    link->memory = orr_memory_of(self->from, old);
    if (is_same && link->def.kind == ORR_HINGE) {
        link->turns = old->turns;
    } else {
        link->memory.turn = turn;
    }
}

/// A gear comes after its links, which may have inherited other turns. It keeps its old mesh if they still fit that.
static void remesh(const orr_world *world, orr_link *gear, const orr_link *old) {
    gear->kept_travel = orr_gear_travel(world, gear);
    if (old && fabs(gear->kept_travel - old->kept_travel) < 0.1) gear->kept_travel = old->kept_travel;
}

static void inherit_links(const inheritance *self) {
    orr_world *world = self->world;
    const orr_world *from = self->from;
    for (orr_link *link = world->state.links.at; link < world->state.links.at + world->state.links.count; link++) {
        const orr_link *old = orr_find_link(from, link->id);
        if (link->gone) continue;
        const bool is_same = same_link(link, old) && self->unchanged[link->a] && self->unchanged[link->b];
        if (joins_alike(link, old)) inherit_memory(self, link, old, is_same);
        if (link->def.kind == ORR_GEAR) remesh(world, link, is_same ? old : NULL);
        if (is_same) continue;
        wake_by_id(world, link->def.a);
        wake_by_id(world, link->def.b);
    }
    for (const orr_link *old = from->state.links.at; old < from->state.links.at + from->state.links.count; old++) {
        if (old->gone || joins_alike(old, orr_find_link(world, old->id))) continue;
        wake_by_id(world, old->def.a);
        wake_by_id(world, old->def.b);
    }
}

/// Wakes in `world` the body of each grab that `owner` has and `other` has not.
static void wake_for_grabs(orr_world *world, const orr_world *owner, const orr_world *other) {
    for (const orr_grab *grab = owner->state.grabs.at; grab < owner->state.grabs.at + owner->state.grabs.count;
         grab++) {
        orr_grab_def def;
        if (grab->gone) continue;
        const bool kept = orr_grab_get(other, grab->id, &def) == ORR_OK && same_bytes(&def, &grab->def, sizeof def);
        if (!kept) wake_by_id(world, grab->def.body);
    }
}

orr_status orr_world_inherit(orr_world *world, const orr_world *from) {
    ORR_TRY(orr_begin_change(world));
    if (!from || from == world) return orr_refuse(world, "from", "must be another world");
    const bool has_past = world->step->dt != 0.0f ||
                          world->state.counts.asleep + world->state.contacts.count + world->state.overlaps.count > 0;
    if (world->journal.open || has_past) return ORR_CONFLICT;
    const uint32_t endings = orr_count_endings(from, world);
    if (!(ORR_FITS(&world->memory, world->state.endings, endings) &
          ORR_FITS(&world->memory, world->state.contacts, orr_count_contacts(from)) &
          ORR_FITS(&world->memory, world->state.overlaps, from->state.overlaps.count))) {
        return ORR_NEEDS_ROOM;
    }

    uint32_t *unchanged = world->scratch.ints;
    unchanged[0] = same_settings(world, from);
    for (uint32_t slot = 1; slot < world->state.slot_count; slot++) {
        const uint32_t old = heir_of(from, world, slot);
        unchanged[slot] = old != 0 && same_body(world, slot, from, old);
        orr_character *character = unchanged[slot] ? orr_character_of(world, slot) : NULL;
        if (character) *character = *orr_character_of(from, old);
    }
    const inheritance self = {world, from, unchanged};
    inherit_touches(&self);
    inherit_endings(world, from, endings);
    if (unchanged[0]) inherit_sleep(&self);
    wake_around_changes(&self);
    inherit_links(&self);
    wake_for_grabs(world, world, from);
    wake_for_grabs(world, from, world);
    world->awake_set.stale = true;
    return orr_end_change(world);
}
