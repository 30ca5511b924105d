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
    uint32_t a, b;    ///< Slots; a < b.
    uint32_t feature; ///< Which wall, or which part of an outline.
    uint32_t lane;    ///< Within a tick: its kind, then its colour, then its place in the packs.
    union {
        orr_quad memory;
        struct {
            float push, drag, roll, sag; ///< As in orr_pack, when a tick ended. `sag` is ORR_APART unless they touched.
        };
    };
} orr_contact;

#define ORR_APART (-1.0f)

/// Packs and rows name a body by the byte offset of its 16-byte records, which spares each load a shift.
static inline uint32_t orr_ref_of(uint32_t slot) {
    return 16 * slot;
}
static inline uint32_t orr_slot_in(uint32_t ref) {
    return ref / 16;
}

/// Eight contact points, no two of them on the same dynamic body. Unused lanes join slot 0 to itself.
///
/// In a round pack both bodies are circles: the normal passes through both centres, and the kernel finds it. In a
/// levered pack the normal may miss the centres, and comes with the gap from the scalar geometry.
///
/// The fields are in an order in which each pass reads the pack from its start up to some point.
typedef struct orr_pack {
    uint32_t a[8], b[8];
    float normal_x[8], normal_y[8]; ///< From a to b.
    float inv_mass_a[8], inv_mass_b[8];
    float push[8]; ///< The impulse along the normal in this substep.
    float normal_mass[8];
    float bias[8]; ///< The approach speed that is allowed; negative while pushing overlap apart.
    float gap[8];
    float inv_inertia_a[8], inv_inertia_b[8];
    float arm_a[8], arm_b[8]; ///< Of friction about each centre: for a circle, its radius.
    float drag[8];            ///< The impulse along the tangent in this substep.
    float tangent_mass[8];
    float friction[8];
    float total_push[8]; ///< Over the tick.
    union {
        struct {
            float offset_x[8], offset_y[8]; ///< Round: from a to b when the tick began.
        };
        struct {
            float lever_a[8], lever_b[8]; ///< Levered: the arm of the normal about each centre.
        };
    };
    float bounce_speed[8]; ///< An approach faster than this is an impact.
    float sag[8];          ///< The overlap that the load is known to cause, and is pushed out in advance.
    float roll[8];         ///< Angular impulse of rolling resistance in this substep.
    float roll_arm[8];     ///< The most of that for each unit of `push`.
    float belt[8];         ///< Levered: the speed of one surface along the other when both bodies are still.
    float first_gap[8];    ///< Levered: the gap if neither body had moved since the tick began.
    float is_hull[8];      ///< Levered: 1 or 0.
    uint32_t contact[8];   ///< The byte offset of its contact; for an unused lane, of a spare one.
} orr_pack;

/// One step along eight paths of rods: a body, and the rod that joins it to the body in the row before. Impulses here
/// are in kg m, as in XPBD.
typedef struct orr_rod_row {
    uint32_t body[8], link[8];
    float inv_mass[8];
    float length[8], compliance[8];
    float is_rod[8], is_rope[8];    ///< 1 or 0. A first or padding row is neither.
    float offset_x[8], offset_y[8]; ///< From the body before, when the tick began.
    float start_x[8], start_y[8];   ///< The same when the substep began.
    float target[8];                ///< The length to reach in this substep.
    float impulse_x[8], impulse_y[8];
    float pull[8], total_pull[8]; ///< In this substep; and in the tick's earlier ones.
    float load[8];                ///< The size that `pull` is expected to reach.
} orr_rod_row;

/// What solving a path keeps for each row between its sweeps.
typedef struct orr_rod_factor {
    float move_x[8], move_y[8], axis_x[8], axis_y[8], steadiness[8];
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
    const orr_reach *reach;
    const orr_box *box;
    const orr_bulk *bulk;
    const orr_surface *surface;
    const orr_shift *shift;
    orr_velocity *velocity;
    orr_contact *contacts;
    orr_pack *packs;              ///< The round ones, then the levered.
    uint8_t *suspects;            ///< For each round pack, a bit for each lane that the impact pass must look at.
    bool remeasured;              ///< Whether any levered contact has new arms.
    bool streaming;               ///< Whether the packs are too many for the caches.
    bool rolling, unequal_masses; ///< Whether any contact can have them.
    float h, inv_h;
    float bounce_threshold;
    orr_softness ball, hull;
} orr_solver;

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

typedef void orr_pack_pass(const orr_solver *solver, uint32_t first, uint32_t last);

/// The passes of a tick over one kind of pack.
enum { ORR_LOAD, ORR_WARM_START, ORR_SOLVE, ORR_RELAX, ORR_UNLOAD, ORR_PACK_PASSES };

/// Of eight pairs, a bit for each that may touch, and for each that is buried.
typedef struct orr_verdict {
    uint8_t near, buried;
} orr_verdict;

typedef struct orr_kernel {
    const char *name;

    /// Lists the pairs of bodies whose boxes meet, of which one is a seeker in a leaf from `first` up to `last`, in no
    /// order. Writes the first `room` and counts the rest, but stops soon after `most`.
    uint32_t (*find_pairs)(const orr_tree *tree, uint32_t first, uint32_t last, uint64_t *pairs, uint32_t room,
                           uint32_t most);

    /// Judges `count` times eight pairs as circles.
    void (*judge_pairs)(const orr_solver *solver, const uint64_t *pairs, orr_verdict *verdicts, uint32_t count);

    orr_pack_pass *round[ORR_PACK_PASSES], *levered[ORR_PACK_PASSES];

    /// Measures a bundle's paths and, if `solve`, corrects those that are off. Pass 0 begins a substep.
    /// @return Whether any was corrected.
    bool (*pull_rods)(const orr_solver *solver, orr_bundle *bundle, orr_rod_row *rows, orr_rod_factor *factors,
                      int pass, bool solve);
} orr_kernel;

extern const orr_kernel orr_kernel_scalar, orr_kernel_baseline, orr_kernel_avx2, orr_kernel_avx512;

/// The kernel of that name, or the fastest for NULL. NULL if it cannot run here.
const orr_kernel *orr_find_kernel(const char *name);

#endif
