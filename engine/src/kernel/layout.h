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
    float mass; ///< The mass is infinite unless the body is dynamic.
} orr_solver_mass;

/// A body's material. If the body is not dynamic, the first three members may be ORR_UNSET. `speed` is a conveyor's.
typedef struct orr_material {
    float restitution, friction, rolling_resistance, speed;
} orr_material;

#define ORR_NO_RANGE 1e15f

/// Where a body is expected in this tick: within a margin of the line from where it is to `move` beyond that.
typedef union orr_prediction {
    orr_quad all;
    struct {
        orr_vec2 move;
        /// The radius of a circle about the centre of mass that holds the body and its margin. If the kernel does not
        /// predict the body, it is ORR_NO_RANGE, which makes every pair near.
        float range;
        float tolerance; ///< How far from the line the body may get before CCD sweeps it.
    };
} orr_prediction;

/// Two convex pieces that touch or soon may. Contacts are kept in order of a, b, feature.
typedef struct orr_contact {
    union {
        uint64_t pair; ///< The pair's key, a << 32 | b.
        struct {
            uint32_t b, a; ///< The slots of the bodies; a < b.
        };
    };
    uint32_t feature; ///< The feature id: which pair of pieces. See orr_feature_of.
    union {
        uint32_t colouring; ///< From the narrow phase until packing: its kind, colour and rank. See ORR_RANK.
        uint32_t lane;      ///< From packing until ORR_STORE: 8 * pack + its lane in that pack.
        float impulse;      ///< After that: the normal impulse over the whole tick.
        uint32_t pin;       ///< After an edit of a body's shapes: those that it was made between. See world/reshape.h.
    };
    union {
        orr_quad impulses;
        struct {
            // These are as in orr_pack, when the tick ended.
            float normal_impulse, tangent_impulse;
            float angular_impulse; ///< That of rolling resistance, or of the ends of a manifold about its middle.
            float compensation;
        };
    };
} orr_contact;

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a pair is laid over its slots");

/// A contact point as seen from each centre of mass.
typedef struct orr_arms {
    orr_vec2 a, b;
} orr_arms;

/// What the narrow phase found of two pieces that are near each other, whether or not they get a contact. Each contact
/// that is not circle-circle has one. The pairs are in the order of contacts, and begin as contacts do.
typedef struct orr_piece_pair {
    union {
        uint64_t pair;
        struct {
            uint32_t b, a;
        };
    };
    uint32_t feature, kind;
    union {
        orr_quad axis;
        struct {
            orr_vec2 normal;
            float clearance; ///< As in orr_manifold.
            float spread;    ///< How far along the tangent the pieces' nearest points may get from the manifold.
        };
    };
    union {
        orr_quad arms;
        struct {
            float lever_a, lever_b; ///< r x n: the arm of the normal about each centre of mass.
            float arm_a, arm_b;     ///< The arm of friction about each.
        };
    };
    union {
        orr_quad ends;
        struct {
            float separation[2]; ///< As in orr_manifold. The first is ORR_NEVER if the pair gets no contact.
            float half_width;
            float rolling_radius; ///< The lever of rolling resistance, which is 0 unless a piece is a circle.
        };
    };
} orr_piece_pair;

/// Up to eight pairs of pieces that have the same numbers of corners. The piece with more comes first.
typedef struct orr_piece_batch {
    _Alignas(32) float swapped[8]; ///< It is 1 where the first piece is that of b, and otherwise 0.
    uint32_t body[2][8];
    uint32_t piece_pair[8]; ///< The byte offset of each lane's orr_piece_pair.
    const orr_quad *hull[2][8];
    uint32_t count, corners[2];
} orr_piece_batch;

/// A body's rotation as a cosine and a sine, and the vector from its origin to its centre of mass.
typedef struct orr_pose {
    orr_vec2 rot, centre;
} orr_pose;

/// The sizes that CCD compares a body's moves with.
typedef union orr_extent {
    orr_quad all;
    struct {
        float turning_radius;  ///< A turn moves no point of its outline farther than the angle times this.
        float size;            ///< The inner radius of its thinnest part; ORR_NEVER unless it is dynamic.
        float sweeping_radius; ///< This is `turning_radius` if the body is so long that a turn can take it through
                               ///< another, or else 0.
    };
} orr_extent;

/// What gravity and held forces add to a velocity in a second.
typedef union orr_acceleration {
    orr_quad all;
    struct {
        orr_vec2 accel;
        float spin_accel, max_speed;
    };
} orr_acceleration;

#define ORR_NOT_TOUCHING (-1.0f)

/// The colours that a body's contacts have taken, a bit for each, in four masks. See solver/graph_colouring.c.
typedef union orr_colour_masks {
    orr_quad_mask all;
    uint32_t in[4];
} orr_colour_masks;

/// Eight awake bodies. Unused lanes are slot 0.
typedef struct orr_body_pack {
    uint32_t body[8];
    float
        farthest[8]; ///< The longest move that the kernel predicts. It is negative if the kernel leaves that body out.
} orr_body_pack;

/// Packs and rows name a body by the byte offset of its 16-byte records, which spares each load a shift.
static inline uint32_t orr_ref_of(uint32_t slot) {
    return 16 * slot;
}
static inline uint32_t orr_slot_in(uint32_t ref) {
    return ref / 16;
}

/// The kinds of contact. A pack holds one kind.
enum {
    ORR_CIRCLE_CIRCLE, ///< Two plain dynamic circles. The normal passes through both centres, and the kernel finds it.
    ORR_CIRCLE_SHAPE,  ///< A dynamic circle and a body that is not dynamic, or a circle that is one-way or a conveyor.
    ORR_SHAPE_SHAPE,   ///< Any other two pieces, at a manifold that is fixed to both for the tick.
    ORR_CONTACT_KINDS
};

/// Eight contacts of circles, no two of them on the same dynamic body. The unused lanes of a circle-circle pack repeat
/// its last contact, and so write what that writes; those of other packs join slot 0 to itself.
///

/// The fields are in an order in which each pass reads the pack from its start up to some point.
typedef struct orr_pack {
    uint32_t a[8], b[8];
    float normal_x[8], normal_y[8]; ///< The normal points from a to b.
    float normal_impulse[8];        ///< The accumulated impulse along the normal in this substep.
    float bias[8];                  ///< The approach speed that is allowed; negative while pushing overlap apart.
    float tangent_impulse[8];       ///< The accumulated friction impulse in this substep.
    float total_normal_impulse[8];  ///< The normal impulse over the whole tick.
    union {
        struct {
            float offset_x[8], offset_y[8]; ///< Circle-circle: the vector from a to b when the tick began.
        };
        struct {
            float lever_a[8], lever_b[8]; ///< Circle-shape: r x n, the arm of the normal about each centre.
        };
    };
    float separation[8];
    float rolling_impulse[8]; ///< The angular impulse of rolling resistance in this substep.
    /// One float holds two facts, so that a contact's impulses stay one 16-byte record. See orr_is_touching.
    ///
    ///     ORR_NOT_TOUCHING   the bodies did not touch when the last tick ended
    ///     0 or more          they did, and this much overlap, which a heavy load is known to cause, is pushed out in
    ///     advance
    float compensation[8];
    uint32_t contact[8]; ///< The byte offset of each lane's contact.
} orr_pack;

static inline bool orr_lane_repeats(const orr_pack *pack, unsigned lane) {
    return lane > 0 && pack->contact[lane] == pack->contact[lane - 1];
}

/// The masses and materials of a pack's contacts. When all circles are alike, one serves every circle-circle pack.
typedef struct orr_pack_constants {
    float inv_mass_a[8], inv_mass_b[8];
    float normal_mass[8], tangent_mass[8];
    float inv_inertia_a[8], inv_inertia_b[8];
    float arm_a[8], arm_b[8]; ///< The arm of friction about each centre: for a circle, its radius.
    float friction[8];
    float bounce_speed[8];    ///< An approach faster than this is an impact.
    float tangent_speed[8];   ///< The speed of conveyors along the tangent. Circle-circle contacts have none.
    float base_separation[8]; ///< The separation if neither body had moved since the tick began. Not for circle-circle.
    float rolling_limit[8];   ///< The most rolling impulse for each unit of normal impulse.
    uint32_t piece_pair[8];   ///< The byte offset of each circle-shape contact's orr_piece_pair.
} orr_pack_constants;

/// Eight shape-shape contacts, as orr_pack and orr_pack_constants hold those of circles. Levers and arms are those of
/// the manifold's middle.
typedef struct orr_manifold_pack {
    uint32_t a[8], b[8];
    float normal_x[8], normal_y[8];
    float lever_a[8], lever_b[8];
    float inv_mass_a[8], inv_mass_b[8];
    float inv_inertia_a[8], inv_inertia_b[8];
    float normal_impulse[8]; ///< The sum of the impulses at the two ends.
    float lean[8];           ///< The first end's impulse less the second's.
    float bias[2][8];
    float half_width[8], tangent_impulse[8];
    float arm_a[8], arm_b[8];
    float friction[8], tangent_speed[8];
    union {
        uint32_t piece_pair[8]; ///< The byte offset of each lane's orr_piece_pair, until ORR_PREPARE has read it.
        float total_normal_impulse[8];
    };
    float compensation[8];
    float base_separation[2][8];
    float restitution[8]; ///< It is 0 if CCD is to make the bounces.
    float rebound[8];     ///< The speed at which the contact bounces in this substep, or 0.
    float rolling_impulse[8], rolling_limit[8];
    uint32_t contact[8];
} orr_manifold_pack;

/// One step along eight chains of rods: a body, and the rod that joins it to the body in the row before. Impulses here
/// are in kg m, as in XPBD.
typedef struct orr_rod_row {
    uint32_t body[8];
    float compliance[8];
    float is_rod[8], is_rope[8];  ///< Each is 1 or 0. A first or padding row is neither.
    float start_x[8], start_y[8]; ///< The vector from the body before, when the substep began.
    float target[8];              ///< The length to reach in this substep.
    float pull[8];                ///< The impulse of tension in this substep.
    float impulse_x[8], impulse_y[8];
    float inv_mass[8], length[8];
    float offset_x[8], offset_y[8]; ///< The vector from the body before, when the tick began.
    float total_pull[8];            ///< The sum of `pull` over the tick's earlier substeps.
    float load[8];                  ///< The size that `pull` is expected to reach.
    float tension[8], force[8];     ///< The force in the last tick's last substep, and its mean over that tick, N.
} orr_rod_row;

/// What the tridiagonal solve keeps for each row between its two sweeps.
typedef struct orr_rod_factor {
    float move_x[8], move_y[8], axis_x[8], axis_y[8], geometric_stiffness[8], regularisation[8], is_active[8];
    float xx[8], xy[8], yy[8], x[8], y[8];
} orr_rod_factor;

/// Up to eight chains that share no dynamic body.
typedef struct orr_chain_pack {
    float work[8]; ///< Impulse times relative velocity, summed over each chain's rods, J.
    float stored[8];
    float left_out[8]; ///< It is 1 for a chain that a rod net solves in this tick.
    uint32_t component[8];
    uint32_t first_row, row_count;
    uint32_t padding[6];
} orr_chain_pack;

enum { ORR_COLOURS = 32 };

/// The last colour is for contacts that find no other, and they get a pack each.
enum { ORR_OVERFLOW_COLOUR = ORR_COLOURS - 1 };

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

static inline bool orr_is_touching(const orr_contact *contact) {
    return contact->compensation >= 0.0f;
}

#endif
