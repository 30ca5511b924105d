/// Reads a world as records, for hashing and for saving. What is not state, such as the slots of removed bodies and
/// which list a contact is in, leaves no trace in them.
#ifndef ORRERY_SAVE_TO_RECORDS_H
#define ORRERY_SAVE_TO_RECORDS_H

#include "geometry/walls.h"
#include "joints/travel.h"
#include "save/ranks.h"
#include "save/records.h"
#include "save/shape_records.h"
#include "save/stream.h"
#include "world/body.h"
#include "world/reshape.h"

static inline bool orr_both_exist(const orr_world *world, uint64_t pair) {
    return !((world->state.flags[pair >> 32] | world->state.flags[(uint32_t)pair]) & ORR_BODY_GONE);
}

static inline world_record orr_world_record(const orr_world *world) {
    const orr_state *state = &world->state;
    const orr_settings *settings = &state->settings;
    return (world_record){.tick = state->progress.tick,
                          .time = state->progress.time,
                          .last_body = state->progress.last_body,
                          .last_link = state->progress.last_link,
                          .last_grab = state->progress.last_grab,
                          .run_start = state->timing.run_start,
                          .run_dt = state->timing.run_dt,
                          .run_ticks = state->timing.run_ticks,
                          .bounds_min = settings->bounds.min,
                          .bounds_max = settings->bounds.max,
                          .rate = settings->rate,
                          .gravity = settings->gravity,
                          .air_drag = settings->air_drag,
                          .bounce_threshold = settings->bounce_threshold,
                          .time_since_wake = state->timing.time_since_wake,
                          .bounded = settings->bounds.enabled,
                          .open = settings->bounds.open,
                          .substeps = (uint32_t)settings->substeps,
                          .iterations = (uint32_t)settings->iterations,
                          .sleep = settings->sleep,
                          .needs_step = state->timing.needs_step};
}

static inline body_record orr_body_record(const orr_world *world, uint32_t slot) {
    const orr_motion *motion = &world->state.motion[slot];
    return (body_record){world->state.id[slot], world->state.pos[slot], motion->vel, motion->spin, motion->angle};
}

static inline sleep_record orr_sleep_record(const orr_world *world, uint32_t slot, const orr_ranks *ranks) {
    const orr_sleep_state *sleep = &world->state.sleep[slot];
    return (sleep_record){sleep->sleep_time, sleep->speedup_time,
                          orr_is_asleep(world, slot) ? orr_rank_of(ranks, sleep->next) : 0};
}

/// Returns whether a body needs properties of its own after the body in the slot `last`, which is 0 for the first.
static inline bool orr_has_new_properties(const orr_world *world, uint32_t slot, uint32_t last) {
    const orr_body_props *def = &world->state.props[slot];
    if (last == 0 || def->point_count > 0 || def->shape == ORR_COMPOUND) return true;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits are what is meant.
    if (memcmp(def, &world->state.props[last], sizeof *def) != 0) return true;
    if (!((world->state.flags[slot] | world->state.flags[last]) & BODY_NON_CIRCULAR)) return false;
    const orr_geometry *one = world->state.geometry[slot];
    const orr_geometry *other = world->state.geometry[last];
    return one->has_center_of_mass != other->has_center_of_mass ||
           !vec_is_zero(vec_sub(one->center_of_mass, other->center_of_mass));
}

/// Hashes or writes a body's properties and points.
static inline void orr_transfer_properties(orr_stream *stream, const orr_world *world, uint32_t slot) {
    const orr_body_props *def = &world->state.props[slot];
    properties_record record;
    _Static_assert(sizeof record + sizeof def->group + sizeof def->inertia == sizeof *def,
                   "a new property of bodies must be saved and hashed");
    RECORDED_BODY_PROPERTIES(RECORD_FROM_DEF)
    ORR_TRANSFER(stream, record);
    if (def->point_count > 0) {
        orr_transfer(stream, world->state.geometry[slot]->shapes->points, def->point_count * sizeof(orr_vec2));
    }
}

static inline void orr_transfer_characters(orr_stream *stream, const orr_world *world) {
    for (uint32_t i = 0; i < world->state.characters.count; i++) {
        const orr_character *def = &world->state.characters.at[i];
        character_record record;
        _Static_assert(sizeof record == sizeof *def, "a new member of characters must be saved and hashed");
        RECORDED_CHARACTER_PROPERTIES(RECORD_FROM_DEF)
        ORR_TRANSFER(stream, record);
    }
}

static inline link_record orr_link_record(const orr_link *link, const orr_link_memory *memory, const orr_ranks *ranks) {
    const orr_link_def *def = &link->def;
    link_record record = {.id = link->id,
                          .a = orr_rank_of(ranks, link->a),
                          .b = orr_rank_of(ranks, link->b),
                          .heading = link->heading,
                          .force = memory->force};
    RECORDED_LINK_PROPERTIES(RECORD_FROM_DEF)
    return record;
}

static inline loads_record orr_loads_record(const orr_link_memory *memory) {
    _Static_assert(ORR_JOINT_ROWS == 3, "the record has every load");
    return (loads_record){{memory->loads[0], memory->loads[1], memory->loads[2]}};
}

static inline bool orr_has_joint_record(const orr_link_def *def) {
    return def->kind > ORR_WHEEL || def->sprung || def->target != 0.0f || def->stiffness > 0.0f;
}

/// Transfers the records that only some links have.
static inline void orr_transfer_joint(orr_stream *joints, orr_stream *turns, const orr_link *link,
                                      const orr_link_memory *memory) {
    const orr_link_def *def = &link->def;
    if (orr_has_joint_record(def)) {
        joint_record record = {.id = link->id, .kept_travel = def->kind == ORR_GEAR ? link->kept_travel : 0.0};
        RECORDED_JOINT_PROPERTIES(RECORD_FROM_DEF)
        ORR_TRANSFER(joints, record);
    }
    if (!orr_counts_turns(def)) return;
    turns_record record = {link->id, link->turns, memory->turn};
    ORR_TRANSFER(turns, record);
}

static inline void orr_transfer_grabs(orr_stream *stream, const orr_world *world, const orr_ranks *ranks) {
    for (uint32_t i = 0; i < world->state.grabs.count; i++) {
        const orr_grab *grab = &world->state.grabs.at[i];
        if (grab->gone) continue;
        const orr_grab_def *def = &grab->def;
        grab_record record = {
            grab->id, def->to, def->local, def->frequency, def->max_force, orr_rank_of(ranks, grab->slot), 0};
        ORR_TRANSFER(stream, record);
    }
}

static inline uint32_t orr_count_contacts(const orr_world *world) {
    uint32_t count = world->state.contacts.count + world->state.sleeping_contacts.count;
    if (world->state.slot_count == world->state.counts.bodies + 1) return count;
    for (uint32_t i = 0; i < world->state.contacts.count; i++)
        count -= !orr_both_exist(world, world->state.contacts.at[i].pair);
    for (uint32_t i = 0; i < world->state.sleeping_contacts.count; i++)
        count -= !orr_both_exist(world, world->state.sleeping_contacts.at[i].pair);
    return count;
}

/// A place among the contacts of awake and of sleeping bodies. It starts as zeros.
typedef struct orr_contact_cursor {
    uint32_t cached_contacts, sleeping_contacts;
} orr_contact_cursor;

/// Returns the next contact in order whose bodies both exist, or NULL.
static inline const orr_contact *orr_next_contact(const orr_world *world, orr_contact_cursor *at) {
    const orr_contacts *cached_contacts = &world->state.contacts;
    const orr_contacts *sleeping_contacts = &world->state.sleeping_contacts;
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
    if ((world->state.flags[contact->a] | world->state.flags[contact->b]) & BODY_EDITED) {
        return (contact_record){.feature = contact->feature};
    }
    return (contact_record){contact->feature, contact->normal_impulse, contact->tangent_impulse,
                            contact->angular_impulse, contact->compensation};
}

static inline touch_shapes_record orr_touch_shapes_record(const orr_world *world, const orr_contact *contact) {
    const orr_shape_indices shapes = orr_contact_shapes(world, contact);
    return (touch_shapes_record){shapes.a, shapes.b};
}

static inline bool orr_overlap_exists(const orr_world *world, uint64_t key) {
    const orr_overlap overlap = orr_overlap_of(key);
    return orr_both_exist(world, orr_pair_key(overlap.sensor, overlap.body));
}

static inline uint32_t orr_count_overlaps(const orr_world *world) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->state.overlaps.count; i++)
        count += orr_overlap_exists(world, world->state.overlaps.at[i]);
    return count;
}

static inline void orr_transfer_overlaps(orr_stream *stream, const orr_world *world, const orr_ranks *ranks) {
    for (uint32_t i = 0; i < world->state.overlaps.count; i++) {
        const orr_overlap overlap = orr_overlap_of(world->state.overlaps.at[i]);
        overlap_record record = {.body = orr_rank_of(ranks, overlap.body),
                                 .sensor = orr_rank_of(ranks, overlap.sensor)};
        if (orr_overlap_exists(world, world->state.overlaps.at[i])) ORR_TRANSFER(stream, record);
    }
}

/// Hashes or writes the sensor's shape for each overlap, unless none has one.
static inline void orr_transfer_sensor_shapes(orr_stream *stream, const orr_world *world) {
    const orr_keys *overlaps = &world->state.overlaps;
    bool any = false;
    for (uint32_t i = 0; i < overlaps->count && !any; i++)
        any = orr_overlap_of(overlaps->at[i]).shape != ORR_NO_SHAPE && orr_overlap_exists(world, overlaps->at[i]);
    for (uint32_t i = 0; any && i < overlaps->count; i++) {
        const int32_t shape = orr_overlap_of(overlaps->at[i]).shape;
        if (orr_overlap_exists(world, overlaps->at[i])) ORR_TRANSFER(stream, shape);
    }
}

#endif
