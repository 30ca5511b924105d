/// The awake set: the bodies that a tick moves, and summaries that let it skip work. Edits note here what they change,
/// and islands/awake_set.c brings the set up to date when the next tick begins.
#ifndef ORRERY_WORLD_AWAKE_SET_H
#define ORRERY_WORLD_AWAKE_SET_H

#include <stdbool.h>

#include "core/array.h"

/// The bits of orr_awake_set.marks.
enum {
    MARK_CHANGED = 1,           ///< The body is listed in `changed`.
    MARK_NON_DYNAMIC = 2,       ///< The body is counted in `non_dynamic_count`.
    MARK_NOT_PLAIN = 4,         ///< The body is counted in `not_plain_count`.
    MARK_ROLLING = 8,           ///< The body is counted in `rolling_count`.
    MARK_SLEEPING_CONTACTS = 16 ///< The body may have contacts in orr_state.sleeping_contacts.
};

typedef struct orr_awake_set {
    bool stale;       ///< Whether the next tick must bring the set up to date.
    bool links_stale; ///< Whether it must also rebuild the link cache.

    uint32_t count;
    uint32_t *slots;                 ///< The `count` slots of the awake bodies, in order.
    uint64_t *body_pack_storage;     ///< The same bodies, as an orr_body_pack for each eight. See orr_body_packs.
    orr_indices attractors, sensors; ///< The slots of these bodies, awake or not, in order.
    uint32_t excluded_span;          ///< The most by which the two slots of an excluded pair differ.
    orr_keys excluded_pairs;         ///< The pairs that a link keeps from colliding, in order.

    uint32_t known_slots; ///< Every slot from here on counts as changed, and has no marks yet.
    uint32_t changed_count;
    uint32_t *changed; ///< The `changed_count` known slots that have changed since the last update.
    uint8_t *marks;    ///< The MARK_ bits of each slot.
    bool any_edited;   ///< Whether some body has BODY_EDITED.

    uint32_t non_dynamic_count;        ///< The number of solid static and kinematic bodies.
    uint32_t not_plain_count;          ///< The number of bodies with a BODY_NOT_PLAIN flag other than BODY_LINKED.
    uint32_t rolling_count;            ///< The number of bodies with rolling resistance.
    bool has_non_dynamic, has_rolling; ///< Whether those counts are above 0.
    bool all_plain;                    ///< Whether no body has a BODY_NOT_PLAIN flag.
    bool has_unequal_masses, has_shapes, has_kinematics, has_drag, has_speed_limits; ///< These cover awake bodies only.
    bool uniform_circles; ///< If this is set, the awake circles all have one mass, radius and material.
    bool has_off_centre;
    bool attractor_moves;
    float least_size; ///< The least orr_extent.size of any awake body.
    float drift;      ///< The largest orr_drift_of any awake body.
} orr_awake_set;

#endif
