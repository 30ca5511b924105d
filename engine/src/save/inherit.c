// Gives a world that was built from defs the past of another, as if that one had been edited into it.
#include "edit/edit.h"
#include "save/to_records.h"

/// The slot in `world` of the body in a slot of `from`. It is 0 for the walls, and for a body that `world` lacks.
static uint32_t heir_of(const orr_world *world, const orr_world *from, uint32_t old) {
    return orr_is_gone(from, old) ? 0 : orr_slot_of(world, from->id[old]);
}

static bool same_bytes(const void *one, const void *other, size_t size) {
    return size == 0 || memcmp(one, other, size) == 0;
}

static bool same_body(const orr_world *world, uint32_t slot, const orr_world *from, uint32_t old) {
    const body_record records[] = {orr_body_record(world, slot), orr_body_record(from, old)};
    return same_bytes(&records[0], &records[1], sizeof *records) &&
           same_bytes(&world->props[slot], &from->props[old], sizeof(orr_body_props)) &&
           same_bytes(world->geometry[slot]->points, from->geometry[old]->points,
                      world->props[slot].point_count * sizeof(orr_vec2));
}

static bool same_settings(const orr_world *world, const orr_world *from) {
    const orr_settings *one = &world->scalars.settings;
    const orr_settings *other = &from->scalars.settings;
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

static void inherit_touches(const inheritance *self) {
    orr_world *world = self->world;
    const orr_world *from = self->from;
    orr_contact_cursor at = {0};
    for (const orr_contact *old; (old = orr_next_contact(from, &at)) != NULL;) {
        const uint32_t a = heir_of(world, from, old->a);
        const uint32_t b = heir_of(world, from, old->b);
        if ((a == 0 && old->a != 0) || b == 0) continue;
        const bool edited =
            !self->unchanged[a] || !self->unchanged[b] || ((from->flags[old->a] | from->flags[old->b]) & BODY_EDITED);
        world->cached_contacts.at[world->cached_contacts.count++] =
            (orr_contact){.pair = orr_pair_key(a, b), old->feature, .impulses = edited ? (orr_quad){0} : old->impulses};
    }
    for (uint32_t i = 0; i < from->overlaps.count; i++) {
        const uint32_t sensor = heir_of(world, from, (uint32_t)(from->overlaps.at[i] >> 32));
        const uint32_t body = heir_of(world, from, (uint32_t)from->overlaps.at[i]);
        if (sensor != 0 && body != 0) world->overlaps.at[world->overlaps.count++] = orr_pair_key(sensor, body);
    }
}

/// Keeps the timers of the bodies that are unchanged, and the islands in which all are.
static void inherit_sleep(const inheritance *self) {
    orr_world *world = self->world;
    const orr_world *from = self->from;
    uint64_t *woken = from->wide_scratch;
    memset(woken, 0, from->slot_count * sizeof *woken);
    for (uint32_t old = 1; old < from->slot_count; old++) {
        if (!orr_is_asleep(from, old) || is_kept(self, old)) continue;
        for (uint32_t member = old; !woken[member]; member = from->sleep[member].next) woken[member] = true;
    }
    for (uint32_t old = 1; old < from->slot_count; old++) {
        if (woken[old] || !is_kept(self, old)) continue;
        const uint32_t slot = heir_of(world, from, old);
        world->sleep[slot] = (orr_sleep_state){from->sleep[old].sleep_time, from->sleep[old].speedup_time, 0};
        if (!orr_is_asleep(from, old)) continue;
        world->sleep[slot].next = heir_of(world, from, from->sleep[old].next);
        world->flags[slot] |= ORR_BODY_ASLEEP;
        world->scalars.awake--;
        world->scalars.asleep++;
        orr_update_derived(world, slot);
    }
    world->scalars.time_since_wake = from->scalars.time_since_wake;
}

/// Wakes what is near a changed body, both where it was and where it is.
static void wake_around_changes(const inheritance *self) {
    orr_world *world = self->world;
    const orr_world *from = self->from;
    for (uint32_t old = 1; old < from->slot_count && world->scalars.asleep > 0; old++) {
        if (orr_is_gone(from, old) || is_kept(self, old)) continue;
        if (from->flags[old] & BODY_ATTRACTS) orr_wake_all(world);
        if (orr_is_dynamic(from, old) || (from->flags[old] & (BODY_SENSOR | BODY_PARTICLE))) continue;
        const orr_shape_proxy proxy = orr_proxy_of(from, old);
        orr_rebuild_bvh_if_needed(world);
        orr_wake_within(world, aabb_inflated(orr_proxy_aabb(&proxy), 0.02f), 0.0f);
    }
    for (uint32_t slot = 1; slot < world->slot_count && world->scalars.asleep > 0; slot++) {
        if (self->unchanged[slot] || orr_is_gone(world, slot)) continue;
        if (world->flags[slot] & BODY_ATTRACTS) orr_wake_all(world);
        orr_wake_around(world, slot);
    }
}

static void wake_by_id(orr_world *world, orr_body_id id) {
    orr_wake_island(world, orr_slot_of(world, id), 0.0f);
}

/// The link with this id, or NULL.
static const orr_link *link_in(const orr_world *world, orr_link_id id) {
    const uint32_t index = orr_search_ids(world->links.at, sizeof(orr_link), world->links.count, id);
    const orr_link *link = world->links.at + index;
    return index < world->links.count && link->id == id && !link->gone ? link : NULL;
}

static bool joins_alike(const orr_link *link, const orr_link *other) {
    return other && link->def.kind == other->def.kind && link->def.a == other->def.a && link->def.b == other->def.b;
}

static bool same_link(const orr_link *link, const orr_link *other) {
#define SAME_PROPERTY(type, name) &&same_bytes(&link->def.name, &other->def.name, sizeof link->def.name)
    return joins_alike(link, other) RECORDED_LINK_PROPERTIES(SAME_PROPERTY);
#undef SAME_PROPERTY
}

static void inherit_links(const inheritance *self) {
    orr_world *world = self->world;
    const orr_world *from = self->from;
    for (orr_link *link = world->links.at; link < world->links.at + world->links.count; link++) {
        const orr_link *old = link_in(from, link->id);
        if (link->gone) continue;
        if (joins_alike(link, old)) {
            const orr_link now = orr_link_now(from, old);
            link->heading = now.heading;
            link->force = now.force;
            memcpy(link->loads, now.loads, sizeof link->loads);
        }
        if (same_link(link, old) && self->unchanged[link->a] && self->unchanged[link->b]) continue;
        wake_by_id(world, link->def.a);
        wake_by_id(world, link->def.b);
    }
    for (const orr_link *old = from->links.at; old < from->links.at + from->links.count; old++) {
        if (old->gone || joins_alike(old, link_in(world, old->id))) continue;
        wake_by_id(world, old->def.a);
        wake_by_id(world, old->def.b);
    }
}

/// Wakes in `world` the body of each grab that `owner` has and `other` has not.
static void wake_for_grabs(orr_world *world, const orr_world *owner, const orr_world *other) {
    for (const orr_grab *grab = owner->grabs.at; grab < owner->grabs.at + owner->grabs.count; grab++) {
        orr_grab_def def;
        if (grab->gone) continue;
        const bool kept = orr_grab_get(other, grab->id, &def) == ORR_OK && same_bytes(&def, &grab->def, sizeof def);
        if (!kept) wake_by_id(world, grab->def.body);
    }
}

orr_status orr_world_inherit(orr_world *world, const orr_world *from) {
    ORR_TRY(orr_begin_change(world));
    if (!from || from == world) return orr_refuse(world, "from", "must be another world");
    const bool has_past =
        world->dt != 0.0f || world->scalars.asleep + world->cached_contacts.count + world->overlaps.count > 0;
    if (world->journal.open || has_past) return ORR_CONFLICT;
    if (!(ORR_FITS(world, world->cached_contacts, orr_count_contacts(from)) &
          ORR_FITS(world, world->overlaps, from->overlaps.count))) {
        return ORR_NEEDS_ROOM;
    }

    uint32_t *unchanged = world->scratch;
    unchanged[0] = same_settings(world, from);
    for (uint32_t slot = 1; slot < world->slot_count; slot++) {
        const uint32_t old = heir_of(from, world, slot);
        unchanged[slot] = old != 0 && same_body(world, slot, from, old);
    }
    const inheritance self = {world, from, unchanged};
    inherit_touches(&self);
    if (unchanged[0]) inherit_sleep(&self);
    wake_around_changes(&self);
    inherit_links(&self);
    wake_for_grabs(world, world, from);
    wake_for_grabs(world, from, world);
    world->awake_set.stale = true;
    return orr_end_change(world);
}
