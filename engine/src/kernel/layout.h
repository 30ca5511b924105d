/// The data that the kernel runs over. It always has eight lanes, so neither layout nor order depends on the
/// instruction set in use.
#ifndef ORRERY_KERNEL_LAYOUT_H
#define ORRERY_KERNEL_LAYOUT_H

#include "core/math.h"

/// A body's velocity within a tick, and the angle that it has turned through since the tick began.
typedef union orr_velocity {
    orr_quad all;
    struct {
        orr_vec2 vel;
        float spin, delta_angle;
    };
} orr_velocity;

/// How far a body has moved since the tick began, and its velocity before this substep's forces and solving.
typedef union orr_delta {
    orr_quad all;
    struct {
        orr_vec2 delta_pos, presolve_vel;
    };
} orr_delta;

typedef struct orr_solver_mass {
    float inv_mass, inv_inertia, radius;
    float mass; ///< Infinite unless the body is dynamic.
} orr_solver_mass;

/// For a body that is not dynamic, the first three may be ORR_UNSET.
typedef struct orr_material {
    float restitution, friction, rolling_resistance, speed;
} orr_material;

/// Where a body is expected in this tick: within a margin of the line from where it is to `move` beyond that.
typedef union orr_prediction {
    orr_quad all;
    struct {
        orr_vec2 move;
        float range;     ///< Its radius plus the margin. Unless it is dynamic, so large that it is near everything.
        float tolerance; ///< How far from the line it may get before it must look for contacts itself.
    };
} orr_prediction;

/// A point at which two bodies touch or soon may. Contacts are kept in order of a, b, feature.
typedef struct orr_contact {
    union {
        uint64_t pair; ///< a << 32 | b.
        struct {
            uint32_t b, a; ///< Slots; a < b.
        };
    };
    uint32_t feature; ///< Which wall, or which part of an outline.
    union {
        uint32_t colouring; ///< From the narrow phase until packing: its kind, colour and rank. See ORR_RANK.
        uint32_t lane;      ///< From packing until the tick ends: 8 * pack + its lane in that pack, or ORR_NO_LANE.
    };
    union {
        orr_quad impulses;
        struct {
            float normal_impulse, tangent_impulse, rolling_impulse,
                compensation; ///< As in orr_pack, when a tick ended. `sag` is ORR_APART unless they touched.
        };
    };
} orr_contact;

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a pair is laid over its slots");

/// A contact point as seen from each centre of mass.
typedef struct orr_arms {
    orr_vec2 a, b;
} orr_arms;

/// Where a contact is, unless it is between two plain circles.
typedef struct orr_contact_point {
    orr_vec2 normal;
    float separation;
    union {
        float rolling_radius;    ///< Of a ball's contact.
        float restitution_speed; ///< Of a hull's: the speed to part at, if it stops an approach in this substep.
    };
    orr_arms arms;
} orr_contact_point;

_Static_assert(sizeof(orr_contact_point) == sizeof(orr_contact), "one byte offset names both");

/// How a crate stands. A crate is a dynamic box with sharp corners, small enough for floats.
typedef struct orr_obb {
    orr_vec2 rot, half_size;
} orr_obb;

/// What gravity and held forces add to a velocity in a second.
typedef union orr_acceleration {
    orr_quad all;
    struct {
        orr_vec2 accel;
        float spin_accel, max_speed;
    };
} orr_acceleration;

#define ORR_NOT_TOUCHING (-1.0f)

/// The colours that a body's contacts have taken, a bit for each, in four sets. See colours.c.
typedef union orr_colour_masks {
    orr_quad_mask all;
    uint32_t in[4];
} orr_colour_masks;

/// Eight awake bodies. Unused lanes are slot 0.
typedef struct orr_body_pack {
    uint32_t body[8];
    float farthest[8]; ///< The longest move that a round body is expected to make. Negative for any other.
} orr_body_pack;

/// Packs, rows and squads name a body by the byte offset of its 16-byte records, which spares each load a shift.
static inline uint32_t orr_ref_of(uint32_t slot) {
    return 16 * slot;
}
static inline uint32_t orr_slot_in(uint32_t ref) {
    return ref / 16;
}

/// The kinds of pack.
enum {
    ORR_CIRCLE_CIRCLE, ///< Two plain dynamic circles. The normal passes through both centres, and the kernel finds it.
    ORR_CIRCLE_SHAPE,  ///< A ball and anything else. Unless that is a wall, it is measured again in each substep.
    ORR_SHAPE_SHAPE,   ///< A shape and a wall or another shape, at points that are fixed to both for the tick.
    ORR_CONTACT_KINDS
};

/// Eight contact points, no two of them on the same dynamic body. The unused lanes of a round pack repeat its last
/// contact, and so write what that writes; those of other packs join slot 0 to itself.
///
/// Packs of hulls come in twos. The second has, lane for lane, another point of the same two bodies, or none.
///
/// The fields are in an order in which each pass reads the pack from its start up to some point.
typedef struct orr_pack {
    uint32_t a[8], b[8];
    float normal_x[8], normal_y[8]; ///< From a to b.
    float normal_impulse[8];        ///< The impulse along the normal in this substep.
    float bias[8];                  ///< The approach speed that is allowed; negative while pushing overlap apart.
    float tangent_impulse[8];       ///< The impulse along the tangent in this substep.
    float total_normal_impulse[8];  ///< Over the tick.
    union {
        struct {
            float offset_x[8], offset_y[8]; ///< Round: from a to b when the tick began.
        };
        struct {
            float lever_a[8], lever_b[8]; ///< Others: the arm of the normal about each centre.
        };
    };
    float separation[8];
    float rolling_impulse[8]; ///< Angular impulse of rolling resistance in this substep.
    float compensation[8]; ///< The overlap that the load is known to cause, and is pushed out in advance; or ORR_APART.
    uint32_t contact[8];   ///< The byte offset of its contact.
} orr_pack;

static inline bool orr_lane_repeats(const orr_pack *pack, unsigned lane) {
    return lane > 0 && pack->contact[lane] == pack->contact[lane - 1];
}

/// What the contacts of a pack are made of. When all balls are alike, one serves for every round pack.
typedef struct orr_pack_constants {
    float inv_mass_a[8], inv_mass_b[8];
    float normal_mass[8], tangent_mass[8];
    float inv_inertia_a[8], inv_inertia_b[8];
    float arm_a[8], arm_b[8]; ///< Of friction about each centre: for a circle, its radius.
    float friction[8];
    float bounce_speed[8];    ///< An approach faster than this is an impact.
    float tangent_speed[8];   ///< Unless round: the speed of one surface along the other when both bodies are still.
    float base_separation[8]; ///< Unless round: the gap if neither body had moved since the tick began.
    float rolling_limit[8];   ///< The most of `roll` for each unit of `push`.
} orr_pack_constants;

/// One step along eight paths of rods: a body, and the rod that joins it to the body in the row before. Impulses here
/// are in kg m, as in XPBD.
typedef struct orr_rod_row {
    uint32_t body[8];
    float compliance[8];
    float is_rod[8], is_rope[8];  ///< 1 or 0. A first or padding row is neither.
    float start_x[8], start_y[8]; ///< From the body before, when the substep began.
    float target[8];              ///< The length to reach in this substep.
    float pull[8];                ///< In this substep.
    float impulse_x[8], impulse_y[8];
    float inv_mass[8], length[8];
    float offset_x[8], offset_y[8]; ///< From the body before, when the tick began.
    float total_pull[8];            ///< In the tick's earlier substeps.
    float load[8];                  ///< The size that `pull` is expected to reach.
    float tension[8], force[8];     ///< N, as the last tick left them: in its last substep, and the mean.
} orr_rod_row;

/// What solving a path keeps for each row between its sweeps.
typedef struct orr_rod_factor {
    float move_x[8], move_y[8], axis_x[8], axis_y[8], geometric_stiffness[8], regularisation[8], is_active[8];
    float xx[8], xy[8], yy[8], x[8], y[8];
} orr_rod_factor;

/// Up to eight paths that share no dynamic body.
typedef struct orr_chain_pack {
    float work[8]; ///< Impulse times relative velocity, summed over the rods, less their stored energy. J.
    float stored[8];
    uint32_t component[8];
    uint32_t first_row, row_count;
    uint32_t padding[6];
} orr_chain_pack;

enum { ORR_COLOURS = 32 };

// A contact's `colouring` is one number with three digits:
//
//     colouring = rank * ORR_RANK + (kind + 1) * ORR_COLOURS + colour
//
//     31                      7 6        5 4       0
//     +------------------------+----------+---------+
//     | rank within its colour | kind + 1 | colour  |
//     +------------------------+----------+---------+
//
// The narrow phase writes the kind, and graph colouring adds the colour and the rank. A circle-circle contact in a
// partition has 0 for its kind, which tells it from the unpartitioned contacts.
enum { ORR_RANK = (ORR_CONTACT_KINDS + 1) * ORR_COLOURS };

static inline uint32_t orr_colouring_for(uint32_t kind) {
    return (kind + 1) * ORR_COLOURS;
}

/// The colouring of a shape-shape contact that shares the lane of the contact before it.
#define ORR_SECOND_POINT UINT32_MAX

/// The lane of a contact that only an impact made, and that is in no pack.
enum { ORR_NO_LANE = 0x3FFFFFFF };

static inline bool orr_is_touching(const orr_contact *contact) {
    return contact->compensation >= 0.0f;
}

#endif
