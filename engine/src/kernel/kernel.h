/// The loops that run eight lanes at a time. kernel.c is compiled once for each instruction set.
#ifndef ORRERY_KERNEL_KERNEL_H
#define ORRERY_KERNEL_KERNEL_H

#include "bvh/bvh.h"
#include "core/constants.h"
#include "kernel/layout.h"

/// A spring and damper, as the shares that the solver uses.
typedef struct orr_softness {
    float bias_rate, mass_scale, impulse_scale;
} orr_softness;

/// What the loops need of a world.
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
    uint32_t spare_point; ///< The byte offset of a blank one after the last, for unused lanes.
    orr_pack *packs;      ///< In order of kind.
    orr_pack_constants *pack_constants;
    uint32_t last_uniform;        ///< The packs up to this one share the first makeup.
    uint8_t *ccd_candidates;      ///< For each round pack, a bit for each lane that the impact pass must look at.
    bool remeasured;              ///< Whether any levered contact has new arms.
    bool streaming;               ///< Whether the packs are too many for the caches.
    bool rolling, unequal_masses; ///< Whether any contact can have them.
    float dt, h, inv_h;
    float mean_force; ///< Turns the sum of a rod's pulls into its mean force.
    float progress;   ///< The share of the tick that is over when this substep is.
    float bounce_threshold;
    orr_softness circle_softness, shape_softness;
} orr_solver;

static inline orr_pack_constants *orr_constants_at(const orr_solver *solver, uint32_t pack) {
    return &solver->pack_constants[maxu(pack, solver->last_uniform) - solver->last_uniform];
}

typedef void orr_pack_pass(const orr_solver *solver, uint32_t first, uint32_t last);

/// A pass over squads may list some of their slots. @return How many.
typedef uint32_t orr_body_pass(const orr_solver *solver, uint32_t first, uint32_t last, uint32_t *slots);

/// The passes of a tick over one kind of pack.
enum { ORR_PREPARE, ORR_WARM_START, ORR_SOLVE, ORR_RELAX, ORR_STORE, ORR_PACK_PASSES };

/// Of eight pairs.
typedef struct orr_circle_tests {
    uint8_t near, deep; ///< A bit for each that may touch, and for each that is buried.
    uint8_t count;      ///< Of those that may touch.
    bool general;       ///< Whether they are not all plain circles.
    uint32_t first;     ///< The index of their first contact.
} orr_circle_tests;

/// Where eight pairs of crates touch. Each mask has a bit for each pair.
typedef struct orr_box_manifolds {
    _Alignas(32) orr_contact_point points[2][8]; ///< In order along the edge of a.
    float edges[8];                              ///< Five times the number of a's edge, plus that of b's.
    unsigned found[2];
    unsigned needs_fallback; ///< Corner meets corner, or they are buried in each other: manifold.c must decide.
} orr_box_manifolds;

typedef struct orr_kernel {
    const char *name;

    orr_body_pass *predict;    ///< Lists those that are not round, or will leave the boxes that they were listed for.
    orr_body_pass *accelerate; ///< Lists none.
    orr_body_pass *move;       ///< Lists those that are not where they were expected.

    /// Lists the pairs of bodies whose boxes meet, of which one is a seeker under a twig from `first` up to `last`, in
    /// no order. Writes the first `room` and counts the rest, but stops soon after `most`.
    uint32_t (*find_pairs)(const orr_bvh *bvh, uint32_t first, uint32_t last, uint64_t *pairs, uint32_t capacity,
                           uint32_t most);

    /// Judges `count` times eight pairs as circles.
    void (*test_pairs)(const orr_solver *solver, const uint64_t *pairs, orr_circle_tests *circle_tests, uint32_t count);

    /// Takes eight pairs for crates, whatever they are.
    void (*collide_boxes)(const orr_solver *solver, const uint64_t *pairs, orr_box_manifolds *found);

    orr_pack_pass *passes[ORR_CONTACT_KINDS][ORR_PACK_PASSES];

    /// These ready rows of rods for a tick, and note their forces when it is done.
    void (*prepare_rods)(const orr_solver *solver, orr_rod_row *rows, uint32_t count);
    void (*store_rods)(const orr_solver *solver, orr_rod_row *rows, uint32_t count);

    /// Measures a bundle's paths and, if `solve`, corrects those that are off. Pass 0 begins a substep.
    /// @return Whether any was corrected.
    bool (*solve_rods)(const orr_solver *solver, orr_chain_pack *chain_pack, orr_rod_row *rows, orr_rod_factor *factors,
                       int iteration, bool solve);
} orr_kernel;

extern const orr_kernel orr_kernel_scalar, orr_kernel_baseline, orr_kernel_avx2, orr_kernel_avx512;

/// The kernel of that name, or the fastest for NULL. NULL if it cannot run here.
const orr_kernel *orr_find_kernel(const char *name);

#endif
