// This file is compiled once for each instruction set, with ORR_KERNEL naming the table to define.
#include "kernel/kernel.h"

#include "kernel/collide_pieces.h"
#include "kernel/find_pairs.h"
#include "kernel/integrate_bodies.h"
#include "kernel/prepare_contacts.h"
#include "kernel/prepare_manifolds.h"
#include "kernel/solve_contacts.h"
#include "kernel/solve_rods.h"
#include "kernel/watch_pieces.h"

#if WIDTH == 1
#define KERNEL_NAME "scalar"
#elif defined(__AVX512VL__)
#define KERNEL_NAME "avx512"
#elif WIDTH == 8
#define KERNEL_NAME "avx2"
#elif defined(__SSE2__)
#define KERNEL_NAME "sse2"
#elif defined(__wasm_simd128__)
#define KERNEL_NAME "simd128"
#else
#define KERNEL_NAME "neon"
#endif

/// A pass reads only the start of each pack, and the hardware prefetcher does not follow that pattern.
ORR_INLINE void fetch_ahead(const void *record, size_t size, size_t bytes) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it may be past the end, where a pointer may not point.
    const char *ahead = (const char *)((uintptr_t)record + 24 * size);
#pragma GCC unroll 8
    for (size_t done = 0; done < bytes; done += 64) __builtin_prefetch(ahead + done);
}

typedef struct pass_plan {
    void (*pass)(lanes c);
    int kind;
    size_t pack_bytes, constants_bytes; ///< How much of each record the pass reads.
    bool whole;                         ///< Whether the pass also does the lanes that only repeat a contact.
} pass_plan;

ORR_INLINE void run_lanes(const orr_solver *solver, uint32_t first, uint32_t last, pass_plan plan, bool rolling) {
    const bool uniform = first < solver->last_uniform;
    lanes c = {solver, solver->packs + first, orr_constants_at(solver, first), .kind = plan.kind, rolling};
    for (uint32_t i = first; i < last; i++, c.pack++, c.constants += !uniform) {
        if (solver->streaming) {
            fetch_ahead(c.pack, sizeof *c.pack, plan.pack_bytes);
            if (!uniform) fetch_ahead(c.constants, sizeof *c.constants, plan.constants_bytes);
        }
        c.ccd_candidates = &solver->ccd_candidates[i];
        for (c.lane = 0; c.lane < 8 && (plan.whole || !orr_lane_repeats(c.pack, c.lane)); c.lane += WIDTH) plan.pass(c);
    }
}

// Each pass has one source. The compiler makes a loop of it for each kind of pack, with rolling resistance and without.
#define PACK_PASS(name, ...)                                                                                           \
    static void name(const orr_solver *shared, uint32_t first, uint32_t last) {                                        \
        const orr_solver solver = *shared;                                                                             \
        const pass_plan plan = {__VA_ARGS__};                                                                          \
        if (solver.rolling) {                                                                                          \
            run_lanes(&solver, first, last, plan, true);                                                               \
        } else {                                                                                                       \
            run_lanes(&solver, first, last, plan, false);                                                              \
        }                                                                                                              \
    }

/// Runs two passes. The processor overlaps the iterations of two short loops better than those of one long loop, and a
/// few packs at a time stay in the nearest cache.
ORR_INLINE void run_both(const orr_solver *solver, uint32_t first, uint32_t last, orr_pack_pass *one,
                         orr_pack_pass *other) {
    for (uint32_t end; first < last; first = end) {
        end = minu(first + 16, last);
        one(solver, first, end);
        other(solver, first, end);
    }
}

#define PACK(field) offsetof(orr_pack, field)
#define CONSTANTS(field) offsetof(orr_pack_constants, field)

#define PASSES_OF(kind)                                                                                                \
    PACK_PASS(gather_##kind, load_bodies, kind, sizeof(orr_pack), 0, true)                                             \
    PACK_PASS(fill_##kind, prepare, kind, 0, sizeof(orr_pack_constants), true)                                         \
    PACK_PASS(bias_##kind, update_bias, kind, PACK(compensation), CONSTANTS(rolling_limit), false)                     \
    PACK_PASS(warm_##kind, warm_start, kind, 0, 0, false)                                                              \
    PACK_PASS(solve_##kind, push_apart, kind, (kind) == ORR_CIRCLE_CIRCLE ? PACK(tangent_impulse) : PACK(separation),  \
              (kind) == ORR_CIRCLE_CIRCLE ? CONSTANTS(inv_inertia_a) : CONSTANTS(arm_a), false)                        \
    PACK_PASS(relax_##kind, relax, kind, (kind) == ORR_CIRCLE_CIRCLE ? PACK(offset_x) : PACK(separation),              \
              CONSTANTS(rolling_limit), false)                                                                         \
    PACK_PASS(store_##kind, store, kind, sizeof(orr_pack), 0, false)                                                   \
    static void prepare_##kind(const orr_solver *solver, uint32_t first, uint32_t last) {                              \
        run_both(solver, first, last, gather_##kind, fill_##kind);                                                     \
    }                                                                                                                  \
    static void warm_start_##kind(const orr_solver *solver, uint32_t first, uint32_t last) {                           \
        run_both(solver, first, last, bias_##kind, warm_##kind);                                                       \
    }

PASSES_OF(ORR_CIRCLE_CIRCLE)
PASSES_OF(ORR_CIRCLE_SHAPE)

ORR_INLINE void run_manifold_lanes(const orr_solver *solver, uint32_t first, uint32_t last,
                                   void (*pass)(manifold_lanes c), size_t bytes, bool rolling) {
    for (orr_manifold_pack *pack = solver->manifold_packs + first; pack < solver->manifold_packs + last; pack++) {
        if (solver->streaming) fetch_ahead(pack, sizeof *pack / 4, bytes);
        FOR_LANES pass((manifold_lanes){solver, pack, lane, rolling});
    }
}

/// The pass reads each pack up to the field `end`.
#define MANIFOLD_PASS(name, pass, end)                                                                                 \
    static void name(const orr_solver *shared, uint32_t first, uint32_t last) {                                        \
        const orr_solver solver = *shared;                                                                             \
        if (solver.rolling) {                                                                                          \
            run_manifold_lanes(&solver, first, last, pass, offsetof(orr_manifold_pack, end), true);                    \
        } else {                                                                                                       \
            run_manifold_lanes(&solver, first, last, pass, offsetof(orr_manifold_pack, end), false);                   \
        }                                                                                                              \
    }

MANIFOLD_PASS(gather_manifold_packs, load_manifolds, restitution)
MANIFOLD_PASS(fill_manifold_packs, load_masses_and_materials, a)
MANIFOLD_PASS(foresee_pack_bounces, foresee_bounces, rolling_impulse)
MANIFOLD_PASS(warm_start_ORR_SHAPE_SHAPE, warm_start_manifolds, restitution)
MANIFOLD_PASS(solve_ORR_SHAPE_SHAPE, push_manifolds_apart, arm_a)
MANIFOLD_PASS(relax_ORR_SHAPE_SHAPE, relax_manifolds, base_separation)
MANIFOLD_PASS(store_ORR_SHAPE_SHAPE, store_manifolds, a)

static void prepare_ORR_SHAPE_SHAPE(const orr_solver *solver, uint32_t first, uint32_t last) {
    run_both(solver, first, last, gather_manifold_packs, fill_manifold_packs);
}

#define TABLE_OF(kind) [kind] = {prepare_##kind, warm_start_##kind, solve_##kind, relax_##kind, store_##kind}

const orr_kernel ORR_KERNEL = {
    .name = KERNEL_NAME,
    .predict = predict,
    .accelerate = accelerate,
    .move = move,
    .query_bvh = query_bvh,
    .find_pairs = find_pairs,
    .test_pairs = test_pairs,
    .collide_pieces = collide_pieces,
    .any_body_moves = any_body_moves,
    .find_quick_pairs = find_quick_pairs,
    .watch_pieces = watch_pieces,
    .foresee_bounces = foresee_pack_bounces,
    .passes = {TABLE_OF(ORR_CIRCLE_CIRCLE), TABLE_OF(ORR_CIRCLE_SHAPE), TABLE_OF(ORR_SHAPE_SHAPE)},
    .prepare_rods = prepare_rods,
    .store_rods = store_rods,
    .solve_rods = solve_rods,
    .run_joints = ORR_JOINT_KERNEL,
};
