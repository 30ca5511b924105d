/// The kernel is the SIMD loops, which run over eight lanes at a time. kernel.c is compiled once for each instruction
/// set.
#ifndef ORRERY_KERNEL_KERNEL_H
#define ORRERY_KERNEL_KERNEL_H

#include "bvh/bvh.h"
#include "core/constants.h"
#include "kernel/layout.h"

/// A spring and damper, as the three coefficients that the soft solver uses.
typedef struct orr_softness {
    float bias_rate, mass_scale, impulse_scale;
} orr_softness;

/// The kernel's view of a world and of the step in progress.
typedef struct orr_solver {
    const orr_pos *pos;
    const orr_motion *motion;
    const orr_solver_mass *solver_mass;
    const orr_material *material;
    const orr_obb *obb;
    const orr_acceleration *acceleration;
    const orr_aabb *fat_aabb;
    const orr_body_pack *body_packs;
    orr_prediction *prediction;
    orr_aabb *aabb;
    orr_delta *delta;
    orr_velocity *velocity;
    orr_colour_masks *colour_masks;
    orr_contact *contacts;
    const orr_contact_point *contact_points;
    uint32_t spare_point; ///< The byte offset of a blank contact point after the last, for unused lanes.
    orr_pack *packs;      ///< The packs, in order of kind.
    orr_pack_constants *pack_constants;
    uint32_t last_uniform;        ///< The packs up to this one share the first orr_pack_constants.
    uint8_t *ccd_candidates;      ///< For each circle-circle pack, a bit for each lane that CCD must test.
    bool remeasured;              ///< Whether any circle-shape contact has new arms in this substep.
    bool streaming;               ///< Whether the packs are too many for the caches.
    bool rolling, unequal_masses; ///< Whether any contact can have rolling resistance, or unequal masses.
    float dt, h, inv_h;
    float mean_force; ///< The factor that turns the sum of a rod's pulls into its mean force.
    float progress;   ///< The fraction of the tick that is over when this substep is.
    float bounce_threshold;
    orr_softness circle_softness, shape_softness;
} orr_solver;

static inline orr_pack_constants *orr_constants_at(const orr_solver *solver, uint32_t pack) {
    return &solver->pack_constants[maxu(pack, solver->last_uniform) - solver->last_uniform];
}

typedef void orr_pack_pass(const orr_solver *solver, uint32_t first, uint32_t last);

/// A pass over body packs, which may list some of their slots. @return How many it listed.
typedef uint32_t orr_body_pass(const orr_solver *solver, uint32_t first, uint32_t last, uint32_t *slots);

/// The passes of a tick over one kind of pack.
enum { ORR_PREPARE, ORR_WARM_START, ORR_SOLVE, ORR_RELAX, ORR_STORE, ORR_PACK_PASSES };

/// The narrow phase's result for eight pairs, taken as circles.
typedef struct orr_circle_tests {
    uint8_t near, deep; ///< A bit for each pair that may touch, and for each that overlaps deeply.
    uint8_t count;      ///< The number of pairs that may touch.
    bool general;       ///< Whether some body is not a plain circle, so that the pairs take the general path.
    uint32_t first;     ///< The index of the pairs' first contact.
} orr_circle_tests;

/// The contact manifolds of eight pairs of sharp boxes. Each mask has a bit for each pair.
typedef struct orr_box_manifolds {
    _Alignas(32) orr_contact_point points[2][8]; ///< Each pair's points are in order along the edge of a.
    float edges[8];                              ///< Five times the number of a's edge, plus that of b's.
    unsigned found[2];
    unsigned needs_fallback; ///< The pairs that meet corner to corner or overlap deeply, which orr_find_manifold must
                             ///< decide.
} orr_box_manifolds;

typedef struct orr_kernel {
    const char *name;

    orr_body_pass
        *predict; ///< Lists the bodies that are not dynamic circles or particles, or will leave their fat AABBs.
    orr_body_pass *accelerate; ///< Lists no bodies.
    orr_body_pass *move;       ///< Lists the bodies that are not where they were predicted to be.

    orr_bvh_searcher *query_bvh; ///< See orr_bvh_find.

    /// Lists, in no order, the pairs whose AABBs overlap and that are wanted by a body under the branches from `first`
    /// up to `last`. Writes the first `capacity` and counts the rest, but stops soon after `most`.
    uint32_t (*find_pairs)(const orr_bvh *bvh, uint32_t first, uint32_t last, uint64_t *pairs, uint32_t capacity,
                           uint32_t most);

    /// Tests `count` times eight pairs as circles.
    void (*test_pairs)(const orr_solver *solver, const uint64_t *pairs, orr_circle_tests *circle_tests, uint32_t count);

    /// Collides eight pairs as sharp boxes, whatever they are.
    void (*collide_boxes)(const orr_solver *solver, const uint64_t *pairs, orr_box_manifolds *found);

    orr_pack_pass *passes[ORR_CONTACT_KINDS][ORR_PACK_PASSES];

    /// These prepare rows of rods for a tick, and store their forces when it is done.
    void (*prepare_rods)(const orr_solver *solver, orr_rod_row *rows, uint32_t count);
    void (*store_rods)(const orr_solver *solver, orr_rod_row *rows, uint32_t count);

    /// Measures a pack's chains and, if `solve`, corrects those that are off. Iteration 0 begins a substep.
    /// @return Whether any was corrected.
    bool (*solve_rods)(const orr_solver *solver, orr_chain_pack *chain_pack, orr_rod_row *rows, orr_rod_factor *factors,
                       int iteration, bool solve);
} orr_kernel;

extern const orr_kernel orr_kernel_scalar, orr_kernel_baseline, orr_kernel_avx2, orr_kernel_avx512;

/// Returns the kernel of that name, or the fastest for NULL. Returns NULL if it cannot run here.
const orr_kernel *orr_find_kernel(const char *name);

#endif
