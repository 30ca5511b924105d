/// The state as it is hashed and saved: a header, then the bodies, links, grabs, contacts and overlaps. A body is
/// named by its rank among those that exist, so the slots of removed bodies leave no trace. No record has padding.
#ifndef ORRERY_RECORDS_H
#define ORRERY_RECORDS_H

#include "links.h"
#include "stream.h"

#define ORR_STATE_MAGIC 0x5352524Fu ///< "ORRS".

typedef struct header_record {
    uint32_t magic, physics;
    orr_progress progress;
    double run_start, run_dt;
    uint64_t run_ticks;
    orr_pos bounds_min, bounds_max;
    double rate;
    orr_vec2 gravity;
    float air_drag, bounce_threshold, calm;
    uint32_t bounded, open, substeps, iterations, sleep, unsettled;
    uint32_t bodies, links, grabs, contacts, overlaps;
} header_record;

enum { RECORD_ASLEEP = 1, RECORD_NEW_TRAITS = 2, RECORD_HEAPED = 4 };

/// Followed by traits and their points, unless they are those of the body before.
typedef struct body_record {
    orr_body_id id;
    orr_pos pos;
    orr_motion motion;
    orr_rest rest;
    uint32_t flags;
} body_record;

// clang-format off
#define ORR_LINK_TRAITS(X) \
    X(orr_pos, anchor) \
    X(orr_vec2, at_a) \
    X(orr_vec2, at_b) \
    X(orr_vec2, axis) \
    X(uint32_t, kind) \
    X(uint32_t, collide) \
    X(uint32_t, limited) \
    X(float, length) \
    X(float, compliance) \
    X(float, frequency) \
    X(float, damping) \
    X(float, break_force) \
    X(float, angle) \
    X(float, lower) \
    X(float, upper) \
    X(float, motor_speed) \
    X(float, max_motor_force) \
    X(float, area)
// clang-format on

typedef struct link_record {
    orr_link_id id;
    ORR_LINK_TRAITS(ORR_TRAIT_FIELD)
    uint32_t a, b;
    orr_vec2 heading;
    float force, loads[ORR_JOINT_ROWS];
} link_record;

typedef struct grab_record {
    orr_grab_id id;
    orr_pos to;
    orr_vec2 local;
    float frequency, max_force;
    uint32_t body, unused;
} grab_record;

typedef struct contact_record {
    uint32_t a, b, feature;
    float push, drag, roll, sag;
} contact_record;

_Static_assert(sizeof(header_record) == 176 && sizeof(body_record) == 56 && sizeof(orr_traits) == 120 &&
                   sizeof(link_record) == 144 && sizeof(grab_record) == 48,
               "a record has padding");

#endif
