/// The records that saved states are made of. Files hold them, so none may ever change: new or different content goes
/// in a new section (see sections.h). A body is named by its rank among those that exist, from 1, so the slots of
/// removed bodies leave no trace. Rank 0 is the walls.
#ifndef ORRERY_SAVE_RECORDS_H
#define ORRERY_SAVE_RECORDS_H

#include <orrery/orrery.h>

#define ORR_STATE_MAGIC 0x5352524Fu ///< "ORRS".

// clang-format off
#define RECORDED_BODY_PROPERTIES(X) \
    X(orr_pos, goal) \
    X(orr_vec2, size) \
    X(orr_vec2, force) \
    X(orr_vec2, one_way) \
    X(uint32_t, point_count) \
    X(uint32_t, category) \
    X(uint32_t, mask) \
    X(uint32_t, goal_ticks) \
    X(float, radius) \
    X(float, length) \
    X(float, mass) \
    X(float, restitution) \
    X(float, friction) \
    X(float, rolling_resistance) \
    X(float, torque) \
    X(float, gravity_scale) \
    X(float, max_speed) \
    X(float, drag) \
    X(float, spin_drag) \
    X(float, ground_friction) \
    X(float, surface_speed) \
    X(float, attraction) \
    X(uint16_t, loop) \
    X(uint16_t, fixed_rotation) \
    X(uint16_t, sensor) \
    X(uint8_t, shape) \
    X(uint8_t, type)

#define RECORDED_SHAPE_PROPERTIES(X) \
    X(orr_vec2, pos) \
    X(orr_vec2, size) \
    X(orr_vec2, one_way) \
    X(uint32_t, point_count) \
    X(uint32_t, hole_count) \
    X(uint32_t, own) \
    X(uint32_t, category) \
    X(uint32_t, mask) \
    X(int32_t, group) \
    X(float, angle) \
    X(float, radius) \
    X(float, length) \
    X(float, density) \
    X(float, restitution) \
    X(float, friction) \
    X(float, rolling_resistance) \
    X(float, surface_speed) \
    X(uint32_t, shape) \
    X(uint16_t, loop) \
    X(uint16_t, sensor)

#define RECORDED_LINK_PROPERTIES(X) \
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

#define RECORDED_JOINT_PROPERTIES(X) \
    X(uint64_t, link_a) \
    X(uint64_t, link_b) \
    X(orr_pos, over_a) \
    X(orr_pos, over_b) \
    X(orr_vec2, vel) \
    X(float, spin) \
    X(float, max_force) \
    X(float, max_torque) \
    X(float, target) \
    X(float, stiffness) \
    X(float, ratio) \
    X(uint32_t, sprung) \
    X(uint32_t, along_axis)

#define RECORDED_CHARACTER_PROPERTIES(X) \
    X(orr_body_id, id) \
    X(orr_body_id, ground) \
    X(orr_vec2, vel) \
    X(orr_vec2, ground_normal) \
    X(orr_vec2, ground_vel) \
    X(float, max_slope) \
    X(float, step) \
    X(float, accel) \
    X(float, air_accel) \
    X(float, speed) \
    X(float, coyote_time) \
    X(float, drop_time) \
    X(uint32_t, footing)
// clang-format on

// These macros take such a list, to declare each field or to copy it between `record` and `def`.
#define RECORD_FIELD(type, name) type name;
#define RECORD_FROM_DEF(type, name) record.name = def->name;
#define RECORD_TO_DEF(type, name) def.name = record->name;

#pragma pack(push, 4)

typedef struct world_record {
    uint64_t tick;
    double time;
    uint64_t last_body, last_link, last_grab;
    double run_start, run_dt;
    uint64_t run_ticks;
    orr_pos bounds_min, bounds_max;
    double rate;
    orr_vec2 gravity;
    float air_drag, bounce_threshold, time_since_wake;
    uint32_t bounded, open, substeps, iterations, sleep, needs_step;
} world_record;

/// What ORR_UNSET stood for in a dynamic body when the state was written.
typedef struct material_record {
    float friction, rolling_resistance;
} material_record;

typedef struct body_record {
    orr_body_id id;
    orr_pos pos;
    orr_vec2 vel;
    float spin, angle;
} body_record;

/// A body's properties. Its points follow the record.
typedef struct properties_record {
    RECORDED_BODY_PROPERTIES(RECORD_FIELD)
} properties_record;

/// More of a body's properties. A shape_record follows for each shape of a compound, and the holes for any other body.
/// A hole is its number of points, of 32 bits, and then the points.
typedef struct shapes_record {
    int32_t group;
    float inertia, density;
    uint32_t has_center_of_mass;
    orr_vec2 center_of_mass;
    uint32_t shape_count, hole_count, point_count; ///< How many of each follow, in all.
} shapes_record;

/// One of a compound's shapes. Its points follow the record, and then its holes.
typedef struct shape_record {
    RECORDED_SHAPE_PROPERTIES(RECORD_FIELD)
} shape_record;

/// More of a body that is a character. It names its ground by id, since that may have been removed.
typedef struct character_record {
    RECORDED_CHARACTER_PROPERTIES(RECORD_FIELD)
} character_record;

typedef struct sleep_record {
    float sleep_time, speedup_time;
    uint32_t next; ///< The next sleeper in the circular list of its island, or 0 if the body is awake.
} sleep_record;

typedef struct link_record {
    orr_link_id id;
    RECORDED_LINK_PROPERTIES(RECORD_FIELD)
    uint32_t a, b;
    orr_vec2 heading;
    float force;
} link_record;

/// More of a link, for a gear, pulley or motor, or for a spring with a target or a stiffness.
typedef struct joint_record {
    orr_link_id id;
    RECORDED_JOINT_PROPERTIES(RECORD_FIELD)
    double kept_travel;
} joint_record;

/// The turns that a hinge has counted.
typedef struct turns_record {
    orr_link_id id;
    double turns;
    float turn;
} turns_record;

typedef struct grab_record {
    orr_grab_id id;
    orr_pos to;
    orr_vec2 local;
    float frequency, max_force;
    uint32_t body, unused;
} grab_record;

/// A point at which two bodies touch, with `a` below `b`. The points of a pair follow one another.
typedef struct touch_record {
    int32_t a; ///< A rank; or, for a wall, -1 less the wall's number.
    uint32_t b;
} touch_record;

/// The shapes that a touch_record is about. Each is an index, or ORR_NO_SHAPE.
typedef struct touch_shapes_record {
    int32_t a, b;
} touch_shapes_record;

typedef struct overlap_record {
    uint32_t body, sensor;
} overlap_record;

// The next two records hold warm-start impulses, and mean nothing under another ORR_PHYSICS.

typedef struct contact_record {
    uint32_t feature;
    float normal_impulse, tangent_impulse, rolling_impulse, compensation;
} contact_record;

typedef struct loads_record {
    float rows[5];
} loads_record;

// Version 1 has no sections. It is a header, then the bodies, links, grabs, contacts and overlaps.

typedef struct v1_header {
    uint32_t magic, version;
    world_record world;
    uint32_t bodies, links, grabs, contacts, overlaps;
} v1_header;

enum { V1_ASLEEP = 1, V1_NEW_PROPERTIES = 2, V1_DEPENETRATING = 4 };

/// A body. Its properties follow the record, unless they are those of the body before.
typedef struct v1_body {
    body_record body;
    sleep_record sleep;
    uint32_t flags;
} v1_body;

typedef struct v1_link {
    link_record link;
    loads_record loads;
} v1_link;

typedef struct v1_contact {
    uint32_t a, b;
    contact_record impulses;
} v1_contact;

#pragma pack(pop)

_Static_assert(sizeof(v1_header) == 176 && sizeof(v1_body) == 56 && sizeof(properties_record) == 120 &&
                   sizeof(v1_link) == 144 && sizeof(grab_record) == 48 && sizeof(v1_contact) == 28 &&
                   sizeof(joint_record) == 104 && sizeof(turns_record) == 20 && sizeof(shapes_record) == 36 &&
                   sizeof(shape_record) == 88 && sizeof(character_record) == 72,
               "a record has changed");

#endif
