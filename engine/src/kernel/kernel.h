/// The kernel is the SIMD loops, which run over eight lanes at a time. kernel.c is compiled once for each instruction
/// set.
#ifndef ORRERY_KERNEL_KERNEL_H
#define ORRERY_KERNEL_KERNEL_H

#include "bvh/bvh.h"
#include "core/constants.h"
#include "geometry/shape.h"
#include "kernel/joint_layout.h"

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
    const orr_pose *pose;
    const orr_extent *extent;
    const orr_acceleration *acceleration;
    const orr_aabb *fat_aabb;
    const orr_body_pack *body_packs;
    orr_prediction *prediction;
    orr_aabb *aabb;
    orr_delta *delta;
    orr_velocity *velocity;
    orr_colour_masks *colour_masks;
    orr_contact *contacts;
    orr_piece_pair *piece_pairs;
    orr_manifold_pack *manifold_packs;
    orr_pack *packs; ///< The packs of circles, in order of kind.
    orr_pack_constants *pack_constants;
    uint32_t last_uniform;        ///< The packs up to this one share the first orr_pack_constants.
    uint8_t *ccd_candidates;      ///< For each circle-circle pack, a bit for each lane that CCD must test.
    bool remeasured;              ///< Whether any circle-shape contact has new arms in this substep.
    bool streaming;               ///< Whether the packs are too many for the caches.
    bool rolling, unequal_masses; ///< Whether any contact can have rolling resistance, or unequal masses.
    bool bouncing;                ///< Whether any shape-shape contact can have restitution.
    bool off_centre;              ///< Whether any body's centre of mass is not its origin.
    bool is_first_substep, is_last_substep;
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

/// Runs one of those passes over a pack of joints. Only the chains of a mesh, and assemblies with contacts, have an
/// ORR_WARM_START of their own.
/// @return After ORR_STORE, whether some hinge has come to another whole turn.
typedef bool orr_joint_pass(const orr_solver *solver, const orr_joint_view *view, orr_joint_pack *pack, int pass);

/// The narrow phase's result for eight pairs, taken as circles.
typedef struct orr_circle_tests {
    uint8_t near, deep; ///< A bit for each pair that may touch, and for each that overlaps deeply.
    uint8_t count;      ///< The number of pairs that may touch.
    bool general;       ///< Whether some body is not a plain circle, so that the pairs take the general path.
    uint32_t first;     ///< The index of the pairs' first contact, or in a general group of their first piece pair.
} orr_circle_tests;

/// The impacts that piece pairs are watched for.
typedef enum orr_watch {
    ORR_WATCH_EXACT,     ///< Any that is firm or bounces.
    ORR_WATCH_SUPPORTED, ///< One that takes a body deep into another that is not dynamic.
    ORR_WATCH_CROWD,     ///< One that could take two dynamic bodies through each other.
} orr_watch;

typedef struct orr_kernel {
    const char *name;

    orr_body_pass *predict;    ///< Lists the bodies that it leaves out, and those that will leave their fat AABBs.
    orr_body_pass *accelerate; ///< Lists no bodies.
    orr_body_pass *move;       ///< Lists the bodies that are not where they were predicted to be.

    orr_bvh_searcher *query_bvh; ///< See orr_bvh_find.

    /// Lists, in no order, the pairs whose AABBs overlap and that are wanted by a body under the branches from `first`
    /// up to `last`. Writes the first `capacity` and counts the rest, but stops soon after `most`.
    uint32_t (*find_pairs)(const orr_bvh *bvh, uint32_t first, uint32_t last, uint64_t *pairs, uint32_t capacity,
                           uint32_t most);

    /// Tests `count` times eight pairs as circles.
    void (*test_pairs)(const orr_solver *solver, const uint64_t *pairs, orr_circle_tests *circle_tests, uint32_t count);

    /// Fills in the piece pairs of a batch, whose unused lanes must repeat one that is used.
    void (*collide_pieces)(const orr_solver *solver, const orr_piece_batch *batch);

    /// Returns whether any point of an awake body has moved farther than that in this substep.
    bool (*any_body_moves)(const orr_solver *solver, uint32_t body_packs, float farther_than);

    /// Lists in `found` those of the groups of eight pairs from `first` up to `last` in which two dynamic bodies are
    /// fast
    /// enough for an impact. @return How many it listed.
    uint32_t (*find_quick_pairs)(const orr_solver *solver, const uint64_t *pairs, const orr_circle_tests *tests,
                                 uint32_t first, uint32_t last, uint32_t *found);

    /// Lists in `found` those of `count` piece pairs that may have had an impact in this substep. They are those of
    /// `listed`, or of all if that is NULL, from `first` on. @return How many it listed.
    uint32_t (*watch_pieces)(const orr_solver *solver, const uint32_t *listed, uint32_t first, uint32_t count,
                             orr_watch watch, uint32_t *found);

    orr_pack_pass *foresee_bounces; ///< It runs over manifold packs.
    orr_pack_pass *passes[ORR_CONTACT_KINDS][ORR_PACK_PASSES];

    /// These prepare rows of rods for a tick, and store their forces when it is done.
    void (*prepare_rods)(const orr_solver *solver, orr_rod_row *rows, uint32_t count);
    void (*store_rods)(const orr_solver *solver, orr_rod_row *rows, uint32_t count);

    /// Measures a pack's chains and, if `solve`, corrects those that are off. Iteration 0 begins a substep.
    /// @return Whether any was corrected.
    bool (*solve_rods)(const orr_solver *solver, orr_chain_pack *chain_pack, orr_rod_row *rows, orr_rod_factor *factors,
                       int iteration, bool solve);

    orr_joint_pass *run_joints;
} orr_kernel;

orr_joint_pass orr_joint_kernel_scalar, orr_joint_kernel_baseline, orr_joint_kernel_avx2, orr_joint_kernel_avx512;

extern const orr_kernel orr_kernel_scalar, orr_kernel_baseline, orr_kernel_avx2, orr_kernel_avx512;
#ifdef __wasm__
#define orr_kernel_scalar orr_kernel_baseline // WebAssembly has only one kernel.
#endif

/// Returns the kernel of that name, or the fastest for NULL. Returns NULL if it cannot run here.
const orr_kernel *orr_find_kernel(const char *name);

#endif
