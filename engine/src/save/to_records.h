/// Reads a world as records, for hashing and for saving. What is not state, such as the slots of removed bodies and
/// which list a contact is in, leaves no trace in them.
#ifndef ORRERY_SAVE_TO_RECORDS_H
#define ORRERY_SAVE_TO_RECORDS_H

#include "save/records.h"
#include "save/stream.h"
#include "world/link.h"

/// Numbers the bodies that exist, in `wide_scratch`. @return The rank of each slot.
static inline const uint64_t *orr_rank_bodies(const orr_world *world) {
    uint64_t rank = 0;
    for (uint32_t slot = 0; slot < world->slot_count; slot++) {
        world->wide_scratch[slot] = rank;
        rank += !orr_is_gone(world, slot);
    }
    return world->wide_scratch;
}

static inline bool orr_both_exist(const orr_world *world, uint64_t pair) {
    return !((world->flags[pair >> 32] | world->flags[(uint32_t)pair]) & ORR_BODY_GONE);
}

static inline world_record orr_world_record(const orr_world *world) {
    const orr_scalars *scalars = &world->scalars;
    const orr_settings *settings = &scalars->settings;
    return (world_record){.tick = scalars->progress.tick,
                          .time = scalars->progress.time,
                          .last_body = scalars->progress.last_body,
                          .last_link = scalars->progress.last_link,
                          .last_grab = scalars->progress.last_grab,
                          .run_start = scalars->run_start,
                          .run_dt = scalars->run_dt,
                          .run_ticks = scalars->run_ticks,
                          .bounds_min = settings->bounds.min,
                          .bounds_max = settings->bounds.max,
                          .rate = settings->rate,
                          .gravity = settings->gravity,
                          .air_drag = settings->air_drag,
                          .bounce_threshold = settings->bounce_threshold,
                          .time_since_wake = scalars->time_since_wake,
                          .bounded = settings->bounds.enabled,
                          .open = settings->bounds.open,
                          .substeps = (uint32_t)settings->substeps,
                          .iterations = (uint32_t)settings->iterations,
                          .sleep = settings->sleep,
                          .needs_step = scalars->needs_step};
}

static inline body_record orr_body_record(const orr_world *world, uint32_t slot) {
    const orr_motion *motion = &world->motion[slot];
    return (body_record){world->id[slot], world->pos[slot], motion->vel, motion->spin, motion->angle};
}

static inline sleep_record orr_sleep_record(const orr_world *world, uint32_t slot, const uint64_t *rank) {
    const orr_sleep_state *sleep = &world->sleep[slot];
    return (sleep_record){sleep->sleep_time, sleep->speedup_time,
                          orr_is_asleep(world, slot) ? (uint32_t)rank[sleep->next] : 0};
}

/// Whether a body needs properties of its own after a body that had `last`, which may be NULL.
static inline bool orr_has_new_properties(const orr_body_props *def, const orr_body_props *last) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits are what is meant.
    return !last || def->point_count > 0 || memcmp(def, last, sizeof *last) != 0;
}

/// Passes a body's properties and points.
static inline void orr_transfer_properties(orr_stream *stream, const orr_world *world, uint32_t slot) {
    const orr_body_props *def = &world->props[slot];
    properties_record record;
    _Static_assert(sizeof record == sizeof *def, "a new property of bodies must be saved and hashed");
    RECORDED_BODY_PROPERTIES(RECORD_FROM_DEF)
    ORR_TRANSFER(stream, record);
    if (def->point_count > 0) {
        orr_transfer(stream, (void *)world->geometry[slot]->points, def->point_count * sizeof(orr_vec2));
    }
}

/// `link` comes from orr_link_now.
static inline link_record orr_link_record(const orr_link *link, const uint64_t *rank) {
    const orr_link_def *def = &link->def;
    link_record record = {.id = link->id,
                          .a = (uint32_t)rank[link->a],
                          .b = (uint32_t)rank[link->b],
                          .heading = link->heading,
                          .force = link->force};
    RECORDED_LINK_PROPERTIES(RECORD_FROM_DEF)
    return record;
}

static inline loads_record orr_loads_record(const orr_link *link) {
    loads_record record;
    _Static_assert(sizeof record == sizeof link->loads, "other loads need a record and a section of their own");
    memcpy(&record, link->loads, sizeof record);
    return record;
}

static inline void orr_transfer_grabs(orr_stream *stream, const orr_world *world, const uint64_t *rank) {
    for (uint32_t i = 0; i < world->grabs.count; i++) {
        const orr_grab *grab = &world->grabs.at[i];
        if (grab->gone) continue;
        const orr_grab_def *def = &grab->def;
        grab_record record = {grab->id, def->to, def->local, def->frequency, def->max_force, (uint32_t)rank[grab->slot],
                              0};
        ORR_TRANSFER(stream, record);
    }
}

static inline uint32_t orr_count_contacts(const orr_world *world) {
    uint32_t count = world->cached_contacts.count + world->sleeping_contacts.count;
    if (world->slot_count == world->scalars.bodies + 1) return count;
    for (uint32_t i = 0; i < world->cached_contacts.count; i++)
        count -= !orr_both_exist(world, world->cached_contacts.at[i].pair);
    for (uint32_t i = 0; i < world->sleeping_contacts.count; i++)
        count -= !orr_both_exist(world, world->sleeping_contacts.at[i].pair);
    return count;
}

/// A place among the contacts of awake and of sleeping bodies. It starts as zeros.
typedef struct orr_contact_cursor {
    uint32_t cached_contacts, sleeping_contacts;
} orr_contact_cursor;

/// The next contact in order whose bodies both exist, or NULL.
static inline const orr_contact *orr_next_contact(const orr_world *world, orr_contact_cursor *at) {
    const orr_contacts *cached_contacts = &world->cached_contacts;
    const orr_contacts *sleeping_contacts = &world->sleeping_contacts;
    while (at->cached_contacts < cached_contacts->count || at->sleeping_contacts < sleeping_contacts->count) {
        const bool awake_first = at->sleeping_contacts == sleeping_contacts->count ||
                                 (at->cached_contacts < cached_contacts->count &&
                                  orr_contact_before(&cached_contacts->at[at->cached_contacts],
                                                     &sleeping_contacts->at[at->sleeping_contacts]));
        const orr_contact *contact =
            awake_first ? &cached_contacts->at[at->cached_contacts++] : &sleeping_contacts->at[at->sleeping_contacts++];
        if (orr_both_exist(world, contact->pair)) return contact;
    }
    return NULL;
}

static inline contact_record orr_contact_record(const orr_world *world, const orr_contact *contact) {
    if ((world->flags[contact->a] | world->flags[contact->b]) & BODY_EDITED) {
        return (contact_record){.feature = contact->feature};
    }
    return (contact_record){contact->feature, contact->normal_impulse, contact->tangent_impulse,
                            contact->rolling_impulse, contact->compensation};
}

static inline uint32_t orr_count_overlaps(const orr_world *world) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->overlaps.count; i++) count += orr_both_exist(world, world->overlaps.at[i]);
    return count;
}

static inline void orr_transfer_overlaps(orr_stream *stream, const orr_world *world, const uint64_t *rank) {
    for (uint32_t i = 0; i < world->overlaps.count; i++) {
        const uint64_t pair = world->overlaps.at[i];
        overlap_record record = {.body = (uint32_t)rank[(uint32_t)pair], .sensor = (uint32_t)rank[pair >> 32]};
        if (orr_both_exist(world, pair)) ORR_TRANSFER(stream, record);
    }
}

#endif
