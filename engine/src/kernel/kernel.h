/// The loops that run eight lanes at a time. kernel.c is compiled once for each instruction set.
#ifndef ORRERY_KERNEL_KERNEL_H
#define ORRERY_KERNEL_KERNEL_H

#include "bvh/bvh.h"
#include "kernel/layout.h"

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

/// The depth at which a body of this radius is stopped hard.
static inline float orr_core_depth(float radius) {
    return minf(ORR_CORE_SHARE * radius, ORR_CORE_MAX);
}

/// A body of this radius that moves farther in a substep is fast.
static inline float orr_fast_move(float radius) {
    return minf(ORR_FAST_SHARE * radius, ORR_FAST_MAX);
}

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
