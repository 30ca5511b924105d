/// The loops that run eight lanes at a time, and the data that they run over. kernel.c is compiled once for each
/// instruction set. The data always has eight lanes, so neither layout nor order depends on the set in use.
#ifndef ORRERY_KERNEL_KERNEL_H
#define ORRERY_KERNEL_KERNEL_H

#include "../tree.h"

/// A body's velocity within a tick, and the angle that it has turned through since the tick began.
typedef union orr_velocity {
    orr_quad all;
    struct {
        orr_vec2 vel;
        float spin, turned;
    };
} orr_velocity;

/// How far a body has moved since the tick began, and its velocity before this substep's forces and solving.
typedef union orr_shift {
    orr_quad all;
    struct {
        orr_vec2 moved, settled;
    };
} orr_shift;

typedef struct orr_bulk {
    float inv_mass, inv_inertia, radius;
    float mass; ///< Infinite unless the body is dynamic.
} orr_bulk;

/// For a body that is not dynamic, the first three may be ORR_UNSET.
typedef struct orr_surface {
    float restitution, friction, rolling_resistance, speed;
} orr_surface;

/// Where a body is expected in this tick: within a margin of the line from where it is to `move` beyond that.
typedef union orr_reach {
    orr_quad all;
    struct {
        orr_vec2 move;
        float range;     ///< Its radius plus the margin. Unless it is dynamic, so large that it is near everything.
        float tolerance; ///< How far from the line it may get before it must look for contacts itself.
    };
} orr_reach;

/// A point at which two bodies touch or soon may. Contacts are kept in order of a, b, feature.
typedef struct orr_contact {
    union {
        uint64_t pair; ///< a << 32 | b.
        struct {
            uint32_t b, a; ///< Slots; a < b.
        };
    };
    uint32_t feature; ///< Which wall, or which part of an outline.
    uint32_t lane;    ///< Within a tick: its kind, then that plus its colour, then its place in the packs.
    union {
        orr_quad memory;
        struct {
            float push, drag, roll, sag; ///< As in orr_pack, when a tick ended. `sag` is ORR_APART unless they touched.
        };
    };
} orr_contact;

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a pair is laid over its slots");

/// A contact point as seen from each centre of mass.
typedef struct orr_arms {
    orr_vec2 a, b;
} orr_arms;

/// Where a contact is, unless it is between two plain circles.
typedef struct orr_touch_point {
    orr_vec2 normal;
    float gap;
    union {
        float rolling_radius; ///< Of a ball's contact.
        float rebound;        ///< Of a hull's: the speed to part at, if it stops an approach in this substep.
    };
    orr_arms arms;
} orr_touch_point;

_Static_assert(sizeof(orr_touch_point) == sizeof(orr_contact), "one byte offset names both");

/// How a crate stands. A crate is a dynamic box with sharp corners, small enough for floats.
typedef struct orr_stance {
    orr_vec2 turn, half_size;
} orr_stance;

/// What gravity and held forces add to a velocity in a second.
typedef union orr_drive {
    orr_quad all;
    struct {
        orr_vec2 accel;
        float spin_accel, max_speed;
    };
} orr_drive;

#define ORR_APART (-1.0f)

/// The colours that a body's contacts have taken, a bit for each, in four sets. See colours.c.
typedef union orr_taken {
    orr_quad_mask all;
    uint32_t in[4];
} orr_taken;

/// Eight awake bodies. Unused lanes are slot 0.
typedef struct orr_squad {
    uint32_t body[8];
    float farthest[8]; ///< The longest move that a round body is expected to make. Negative for any other.
} orr_squad;

/// Packs, rows and squads name a body by the byte offset of its 16-byte records, which spares each load a shift.
static inline uint32_t orr_ref_of(uint32_t slot) {
    return 16 * slot;
}
static inline uint32_t orr_slot_in(uint32_t ref) {
    return ref / 16;
}

/// The kinds of pack.
enum {
    ORR_ROUND,   ///< Two plain dynamic circles. The normal passes through both centres, and the kernel finds it.
    ORR_LEVERED, ///< A ball and anything else. Unless that is a wall, it is measured again in each substep.
    ORR_HULL,    ///< A shape and a wall or another shape, at points that are fixed to both for the tick.
    ORR_KINDS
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
    float push[8];                  ///< The impulse along the normal in this substep.
    float bias[8];                  ///< The approach speed that is allowed; negative while pushing overlap apart.
    float drag[8];                  ///< The impulse along the tangent in this substep.
    float total_push[8];            ///< Over the tick.
    union {
        struct {
            float offset_x[8], offset_y[8]; ///< Round: from a to b when the tick began.
        };
        struct {
            float lever_a[8], lever_b[8]; ///< Others: the arm of the normal about each centre.
        };
    };
    float gap[8];
    float roll[8];       ///< Angular impulse of rolling resistance in this substep.
    float sag[8];        ///< The overlap that the load is known to cause, and is pushed out in advance; or ORR_APART.
    uint32_t contact[8]; ///< The byte offset of its contact.
} orr_pack;

static inline bool orr_lane_repeats(const orr_pack *pack, unsigned lane) {
    return lane > 0 && pack->contact[lane] == pack->contact[lane - 1];
}

/// What the contacts of a pack are made of. When all balls are alike, one serves for every round pack.
typedef struct orr_makeup {
    float inv_mass_a[8], inv_mass_b[8];
    float normal_mass[8], tangent_mass[8];
    float inv_inertia_a[8], inv_inertia_b[8];
    float arm_a[8], arm_b[8]; ///< Of friction about each centre: for a circle, its radius.
    float friction[8];
    float bounce_speed[8]; ///< An approach faster than this is an impact.
    float belt[8];         ///< Unless round: the speed of one surface along the other when both bodies are still.
    float first_gap[8];    ///< Unless round: the gap if neither body had moved since the tick began.
    float roll_arm[8];     ///< The most of `roll` for each unit of `push`.
} orr_makeup;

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
    float move_x[8], move_y[8], axis_x[8], axis_y[8], steadiness[8], give[8], is_live[8];
    float xx[8], xy[8], yy[8], x[8], y[8];
} orr_rod_factor;

/// Up to eight paths that share no dynamic body.
typedef struct orr_bundle {
    float work[8]; ///< Impulse times relative velocity, summed over the rods, less their stored energy. J.
    float stored[8];
    uint32_t net[8];
    uint32_t first_row, row_count;
    uint32_t padding[6];
} orr_bundle;

/// A spring and damper, as the shares that the solver uses.
typedef struct orr_softness {
    float bias_rate, mass_scale, impulse_scale;
} orr_softness;

/// What the loops need of a world.
typedef struct orr_solver {
    const orr_pos *pos;
    const orr_motion *motion;
    const orr_bulk *bulk;
    const orr_surface *surface;
    const orr_stance *stance;
    const orr_drive *drive;
    const orr_box *listed;
    const orr_squad *squads;
    orr_reach *reach;
    orr_box *box;
    orr_shift *shift;
    orr_velocity *velocity;
    orr_taken *taken;
    orr_contact *contacts;
    const orr_touch_point *touch_points;
    uint32_t spare_point; ///< The byte offset of a blank one after the last, for unused lanes.
    orr_pack *packs;      ///< In order of kind.
    orr_makeup *makeups;
    uint32_t last_alike;          ///< The packs up to this one share the first makeup.
    uint8_t *suspects;            ///< For each round pack, a bit for each lane that the impact pass must look at.
    bool remeasured;              ///< Whether any levered contact has new arms.
    bool streaming;               ///< Whether the packs are too many for the caches.
    bool rolling, unequal_masses; ///< Whether any contact can have them.
    float dt, h, inv_h;
    float mean_force; ///< Turns the sum of a rod's pulls into its mean force.
    float progress;   ///< The share of the tick that is over when this substep is.
    float bounce_threshold;
    orr_softness ball, hull;
} orr_solver;

static inline orr_makeup *orr_makeup_at(const orr_solver *solver, uint32_t pack) {
    return &solver->makeups[maxu(pack, solver->last_alike) - solver->last_alike];
}

#define ORR_AMOUNT_MAX 1e30f   ///< Of a link's force.
#define ORR_NEVER 1e30f        ///< As a gap, bias or speed: one that is never reached.
#define ORR_PARTING_SPEED 2.0f ///< m/s, the fastest that overlap is pushed apart or a rod is brought to length.
#define ORR_FAST_SHARE 0.5f ///< A body is swept, not solved, if in a substep it moves this share of the smaller radius,
#define ORR_FAST_MAX 0.05f  ///< or this many metres.

// Softness alone would let a heavy body through a light one, so past some depth they are stopped hard.
#define ORR_UNEQUAL 4.0f        ///< Beyond this ratio of masses,
#define ORR_UNEQUAL_SHARE 0.75f ///< at this share of the smaller radius.
#define ORR_CRUSHING 200.0f     ///< Beyond this ratio, and against the ground,
#define ORR_CORE_SHARE 0.25f    ///< at this share,
#define ORR_CORE_MAX 0.02f      ///< or this many metres.

#define ORR_HULL_MARGIN 0.02f   ///< m. Points of two hulls this near are contacts, even if nothing is expected to move.
#define ORR_CLIPPING_MAX 5e-3f  ///< m. Corners that overlap by no more than this may pass each other,
#define ORR_CLIPPING_SHARE 0.1f ///< nor by more than this share of the radius inside a shape.
#define ORR_EDGE_PREFERENCE                                                                                            \
    1e-4f ///< m. Of two edges that face each other, b's must be better by this, lest the choice flicker.

typedef void orr_pack_pass(const orr_solver *solver, uint32_t first, uint32_t last);

/// A pass over squads may list some of their slots. @return How many.
typedef uint32_t orr_squad_pass(const orr_solver *solver, uint32_t first, uint32_t last, uint32_t *slots);

/// The passes of a tick over one kind of pack.
enum { ORR_LOAD, ORR_WARM_START, ORR_SOLVE, ORR_RELAX, ORR_UNLOAD, ORR_PACK_PASSES };

/// Of eight pairs.
typedef struct orr_verdict {
    uint8_t near, buried; ///< A bit for each that may touch, and for each that is buried.
    uint8_t count;        ///< Of those that may touch.
    bool unusual;         ///< Whether they are not all plain circles.
    uint32_t first;       ///< The index of their first contact.
} orr_verdict;

/// Where eight pairs of crates touch. Each mask has a bit for each pair.
typedef struct orr_crate_contacts {
    _Alignas(32) orr_touch_point points[2][8]; ///< In order along the edge of a.
    float edges[8];                            ///< Five times the number of a's edge, plus that of b's.
    unsigned found[2];
    unsigned unsure; ///< Corner meets corner, or they are buried in each other: manifold.c must decide.
} orr_crate_contacts;

typedef struct orr_kernel {
    const char *name;

    orr_squad_pass *predict;    ///< Lists those that are not round, or will leave the boxes that they were listed for.
    orr_squad_pass *accelerate; ///< Lists none.
    orr_squad_pass *move;       ///< Lists those that are not where they were expected.

    /// Lists the pairs of bodies whose boxes meet, of which one is a seeker under a twig from `first` up to `last`, in
    /// no order. Writes the first `room` and counts the rest, but stops soon after `most`.
    uint32_t (*find_pairs)(const orr_tree *tree, uint32_t first, uint32_t last, uint64_t *pairs, uint32_t room,
                           uint32_t most);

    /// Judges `count` times eight pairs as circles.
    void (*judge_pairs)(const orr_solver *solver, const uint64_t *pairs, orr_verdict *verdicts, uint32_t count);

    /// Takes eight pairs for crates, whatever they are.
    void (*meet_crates)(const orr_solver *solver, const uint64_t *pairs, orr_crate_contacts *found);

    orr_pack_pass *passes[ORR_KINDS][ORR_PACK_PASSES];

    /// These ready rows of rods for a tick, and note their forces when it is done.
    void (*load_rods)(const orr_solver *solver, orr_rod_row *rows, uint32_t count);
    void (*unload_rods)(const orr_solver *solver, orr_rod_row *rows, uint32_t count);

    /// Measures a bundle's paths and, if `solve`, corrects those that are off. Pass 0 begins a substep.
    /// @return Whether any was corrected.
    bool (*pull_rods)(const orr_solver *solver, orr_bundle *bundle, orr_rod_row *rows, orr_rod_factor *factors,
                      int pass, bool solve);
} orr_kernel;

extern const orr_kernel orr_kernel_scalar, orr_kernel_baseline, orr_kernel_avx2, orr_kernel_avx512;

/// The kernel of that name, or the fastest for NULL. NULL if it cannot run here.
const orr_kernel *orr_find_kernel(const char *name);

#endif
