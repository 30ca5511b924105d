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
    const orr_tally *tally = &world->tally;
    const orr_settings *settings = &tally->settings;
    return (world_record){.tick = tally->progress.tick,
                          .time = tally->progress.time,
                          .last_body = tally->progress.last_body,
                          .last_link = tally->progress.last_link,
                          .last_grab = tally->progress.last_grab,
                          .run_start = tally->run_start,
                          .run_dt = tally->run_dt,
                          .run_ticks = tally->run_ticks,
                          .bounds_min = settings->bounds.min,
                          .bounds_max = settings->bounds.max,
                          .rate = settings->rate,
                          .gravity = settings->gravity,
                          .air_drag = settings->air_drag,
                          .bounce_threshold = settings->bounce_threshold,
                          .calm = tally->calm,
                          .bounded = settings->bounds.enabled,
                          .open = settings->bounds.open,
                          .substeps = (uint32_t)settings->substeps,
                          .iterations = (uint32_t)settings->iterations,
                          .sleep = settings->sleep,
                          .unsettled = tally->unsettled};
}

static inline body_record orr_body_record(const orr_world *world, uint32_t slot) {
    const orr_motion *motion = &world->motion[slot];
    return (body_record){world->id[slot], world->pos[slot], motion->vel, motion->spin, motion->angle};
}

static inline sleep_record orr_sleep_record(const orr_world *world, uint32_t slot, const uint64_t *rank) {
    const orr_rest *rest = &world->rest[slot];
    return (sleep_record){rest->still, rest->gaining, orr_is_asleep(world, slot) ? (uint32_t)rank[rest->next] : 0};
}

/// Whether a body needs properties of its own after a body that had `last`, which may be NULL.
static inline bool orr_has_new_properties(const orr_traits *def, const orr_traits *last) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits are what is meant.
    return !last || def->point_count > 0 || memcmp(def, last, sizeof *last) != 0;
}

/// Passes a body's properties and points.
static inline void orr_pass_properties(orr_stream *stream, const orr_world *world, uint32_t slot) {
    const orr_traits *def = &world->traits[slot];
    properties_record record;
    _Static_assert(sizeof record == sizeof *def, "a new property of bodies must be saved and hashed");
    RECORDED_BODY_PROPERTIES(RECORD_FROM_DEF)
    ORR_PASS(stream, record);
    if (def->point_count > 0) {
        orr_pass(stream, (void *)world->outline[slot]->points, def->point_count * sizeof(orr_vec2));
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

static inline void orr_pass_grabs(orr_stream *stream, const orr_world *world, const uint64_t *rank) {
    for (uint32_t i = 0; i < world->grabs.count; i++) {
        const orr_grab *grab = &world->grabs.at[i];
        if (grab->gone) continue;
        const orr_grab_def *def = &grab->def;
        grab_record record = {grab->id, def->to, def->local, def->frequency, def->max_force, (uint32_t)rank[grab->slot],
                              0};
        ORR_PASS(stream, record);
    }
}

static inline uint32_t orr_count_contacts(const orr_world *world) {
    uint32_t count = world->live.count + world->dormant.count;
    if (world->slot_count == world->tally.bodies + 1) return count;
    for (uint32_t i = 0; i < world->live.count; i++) count -= !orr_both_exist(world, world->live.at[i].pair);
    for (uint32_t i = 0; i < world->dormant.count; i++) count -= !orr_both_exist(world, world->dormant.at[i].pair);
    return count;
}

/// A place among the contacts of awake and of sleeping bodies. It starts as zeros.
typedef struct orr_contact_cursor {
    uint32_t live, dormant;
} orr_contact_cursor;

/// The next contact in order whose bodies both exist, or NULL.
static inline const orr_contact *orr_next_contact(const orr_world *world, orr_contact_cursor *at) {
    const orr_contacts *live = &world->live;
    const orr_contacts *dormant = &world->dormant;
    while (at->live < live->count || at->dormant < dormant->count) {
        const bool live_first =
            at->dormant == dormant->count ||
            (at->live < live->count && orr_contact_before(&live->at[at->live], &dormant->at[at->dormant]));
        const orr_contact *contact = live_first ? &live->at[at->live++] : &dormant->at[at->dormant++];
        if (orr_both_exist(world, contact->pair)) return contact;
    }
    return NULL;
}

static inline contact_record orr_contact_record(const orr_world *world, const orr_contact *contact) {
    if ((world->flags[contact->a] | world->flags[contact->b]) & BODY_EDITED) {
        return (contact_record){.feature = contact->feature};
    }
    return (contact_record){contact->feature, contact->push, contact->drag, contact->roll, contact->sag};
}

static inline uint32_t orr_count_overlaps(const orr_world *world) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->overlaps.count; i++) count += orr_both_exist(world, world->overlaps.at[i]);
    return count;
}

static inline void orr_pass_overlaps(orr_stream *stream, const orr_world *world, const uint64_t *rank) {
    for (uint32_t i = 0; i < world->overlaps.count; i++) {
        const uint64_t pair = world->overlaps.at[i];
        overlap_record record = {.body = (uint32_t)rank[(uint32_t)pair], .sensor = (uint32_t)rank[pair >> 32]};
        if (orr_both_exist(world, pair)) ORR_PASS(stream, record);
    }
}

#endif
