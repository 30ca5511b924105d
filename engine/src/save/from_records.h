/// Turns records into a world. The reader of each version of the state runs twice over the same bytes, each time with a
/// sink for its records. The first sink checks every value, since the bytes may come from anywhere, and requests
/// capacity. The second overwrites the world, and cannot fail. So a world is restored either whole or not at all.
#ifndef ORRERY_SAVE_FROM_RECORDS_H
#define ORRERY_SAVE_FROM_RECORDS_H

#include "save/records.h"
#include "save/stream.h"
#include "world/reshape.h"

#define REQUIRE(condition)                                                                                             \
    do {                                                                                                               \
        if (!(condition)) return ORR_BAD_STATE;                                                                        \
    } while (0)

/// How many records of each kind are to follow. They decide what is allocated, so the reader must have seen that its
/// bytes can hold them.
typedef struct orr_record_counts {
    uint32_t bodies, links, grabs, contacts, overlaps, characters, endings;
} orr_record_counts;

/// The bodies that the world had before, in id order. A restored body keeps its old geometry if that is still right.
typedef struct orr_old_bodies {
    const orr_body_id *id;
    const orr_geometry **geometry;
    uint32_t count, next;
} orr_old_bodies;

/// One run of a reader.
typedef struct orr_restorer {
    orr_world *world;
    bool same_physics; ///< If this is false, the solver's records mean nothing here.
    bool is_new_world; ///< Whether the world was created for this state, and so may reserve memory for it.
    orr_body_def def;  ///< The properties of the current run of bodies. Its points and shapes are in scratch memory.
    orr_character character; ///< That of the current body. Its id is 0 if the body is no character.
    orr_old_bodies old;
    bool run_has_geometry; ///< Whether the run's first body has been read. The others share its geometry.
    uint32_t spares_used;  ///< How many bodies so far have a spare block.

    // The checking sink keeps these, to compare each record with those before it.
    orr_record_counts counts;
    orr_progress progress;
    uint32_t rank;
    uint64_t last_body, last_link, last_grab, last_overlap;
    orr_contact last_contact;
} orr_restorer;

/// The records of one link.
typedef struct orr_link_records {
    link_record link;
    loads_record loads; ///< These are zeros under other physics.
    joint_record joint; ///< Each of these has an id of 0 if the state has none.
    turns_record turns;
    orr_stream links; ///< The state's link_records, if it can have gears.
} orr_link_records;

/// A reader calls `begin`, then gives the records of each kind in the order of these members, then calls `end`.
typedef struct orr_record_sink {
    orr_status (*begin)(orr_restorer *self, const world_record *record, orr_record_counts counts);
    orr_status (*body)(orr_restorer *self, const body_record *record, const sleep_record *sleep, bool depenetrating);
    orr_status (*link)(orr_restorer *self, const orr_link_records *records);
    orr_status (*grab)(orr_restorer *self, const grab_record *record);
    /// `impulses` is not read under other physics. `shapes` is NULL if the state names none.
    orr_status (*touch)(orr_restorer *self, touch_record touch, const contact_record *impulses,
                        const orr_shape_indices *shapes, float impulse);
    orr_status (*overlap)(orr_restorer *self, const overlap_record *record, int32_t shape);
    orr_status (*ending)(orr_restorer *self, const orr_ending *ending);
    orr_status (*end)(orr_restorer *self);
} orr_record_sink;

extern const orr_record_sink orr_checking_sink, orr_applying_sink;

/// Reads a properties_record and its points, and a shapes_record unless `shapes` is NULL. They serve the bodies that
/// follow. This checks all but the points, holes and shapes.
orr_status orr_read_properties(orr_restorer *self, orr_stream *stream, orr_stream *shapes, material_record unset);

/// Returns whether the current properties can serve more than one body.
static inline bool orr_can_make_run(const orr_restorer *self) {
    return self->def.point_count == 0 && self->def.shape != ORR_COMPOUND;
}

/// Returns the geometry that the body with this id had before, or orr_point_geometry. Ids must rise from call to call.
const orr_geometry *orr_find_old_geometry(orr_restorer *self, orr_body_id id);

orr_character orr_character_from_record(const character_record *record);
orr_settings orr_settings_from_record(const world_record *record);
orr_link_def orr_link_def_from_record(const orr_link_records *records, orr_body_id a, orr_body_id b);

/// Fills in a contact where it lies; a copy of one that was just written in parts would stall the processor. Under
/// other physics, its feature is a bit for the wall that it touches, until orr_find_features.
static inline void orr_decode_contact(orr_contact *contact, touch_record touch, const contact_record *impulses,
                                      bool same_physics) {
    contact->pair = orr_pair_key(touch.a < 0 ? 0 : (uint32_t)touch.a, touch.b);
    contact->feature = same_physics ? impulses->feature : 1u << (touch.a < 0 ? -1 - touch.a : 0);
    contact->lane = 0;
    contact->impulses = same_physics ? (orr_quad){impulses->normal_impulse, impulses->tangent_impulse,
                                                  impulses->rolling_impulse, impulses->compensation}
                                     : (orr_quad){0};
}

/// Replaces each contact from other physics by the contacts that this solver has for the pair. It grows the world.
orr_status orr_find_features(orr_world *world);

#endif
