// Compiled once for each instruction set, with ORR_KERNEL naming the table to define.
#include "kernel/kernel.h"

#include "kernel/collide_boxes.h"
#include "kernel/find_pairs.h"
#include "kernel/integrate_bodies.h"
#include "kernel/prepare_contacts.h"
#include "kernel/solve_contacts.h"
#include "kernel/solve_rods.h"

#if WIDTH == 1
#define KERNEL_NAME "scalar"
#elif defined(__AVX512VL__)
#define KERNEL_NAME "avx512"
#elif WIDTH == 8
#define KERNEL_NAME "avx2"
#elif defined(__SSE2__)
#define KERNEL_NAME "sse2"
#else
#define KERNEL_NAME "neon"
#endif

/// A pass reads only the start of each pack, and the processor does not foresee that.
ORR_INLINE void fetch_ahead(const void *record, size_t size, size_t bytes) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it may be past the end, where a pointer may not point.
    const char *ahead = (const char *)((uintptr_t)record + 24 * size);
#pragma GCC unroll 8
    for (size_t done = 0; done < bytes; done += 64) __builtin_prefetch(ahead + done);
}

typedef struct pass_plan {
    void (*pass)(lanes c);
    int kind;
    size_t pack_bytes, makeup_bytes; ///< That it reads.
    bool whole;                      ///< Whether it also does the lanes that only repeat a contact.
} pass_plan;

ORR_INLINE void run_lanes(const orr_solver *solver, uint32_t first, uint32_t last, pass_plan plan, bool rolling) {
    const uint32_t step = plan.kind == ORR_HULL ? 2 : 1;
    const bool alike = first < solver->last_alike;
    lanes c = {solver, solver->packs + first, orr_makeup_at(solver, first), .kind = plan.kind, rolling};
    for (uint32_t i = first; i < last; i += step, c.pack += step, c.makeup += alike ? 0 : step) {
        for (uint32_t twin = 0; twin < step && solver->streaming; twin++) {
            fetch_ahead(c.pack + twin, sizeof *c.pack, plan.pack_bytes);
            if (!alike) fetch_ahead(c.makeup + twin, sizeof *c.makeup, plan.makeup_bytes);
        }
        c.pair = c.makeup;
        c.suspects = &solver->suspects[i];
        for (c.lane = 0; c.lane < 8 && (plan.whole || !orr_lane_repeats(c.pack, c.lane)); c.lane += WIDTH) plan.pass(c);
    }
}

// Each pass has one source. The compiler makes a loop of it for each kind of pack, with rolling resistance and without.
#define PACK_PASS(name, ...)                                                                                           \
    static void name(const orr_solver *shared, uint32_t first, uint32_t last) {                                        \
        const orr_solver solver = *shared;                                                                             \
        const pass_plan plan = {__VA_ARGS__};                                                                          \
        if (solver.rolling && plan.kind != ORR_HULL) {                                                                 \
            run_lanes(&solver, first, last, plan, true);                                                               \
        } else {                                                                                                       \
            run_lanes(&solver, first, last, plan, false);                                                              \
        }                                                                                                              \
    }

/// Two short loops overlap their turns better than one long one. A few packs at a time stay in the nearest cache.
ORR_INLINE void run_both(const orr_solver *solver, uint32_t first, uint32_t last, orr_pack_pass *one,
                         orr_pack_pass *other) {
    for (uint32_t end; first < last; first = end) {
        end = minu(first + 16, last);
        one(solver, first, end);
        other(solver, first, end);
    }
}

#define PACK(field) offsetof(orr_pack, field)
#define MAKEUP(field) offsetof(orr_makeup, field)

#define PASSES_OF(kind)                                                                                                \
    PACK_PASS(take_##kind, load, kind, sizeof(orr_pack), 0, true)                                                      \
    PACK_PASS(ready_##kind, ready, kind, 0, sizeof(orr_makeup), true)                                                  \
    PACK_PASS(judge_##kind, judge, kind, PACK(sag), MAKEUP(roll_arm), false)                                           \
    PACK_PASS(warm_##kind, warm, kind, 0, 0, false)                                                                    \
    PACK_PASS(solve_##kind, push_apart, kind, (kind) == ORR_ROUND ? PACK(drag) : PACK(gap),                            \
              (kind) == ORR_ROUND ? MAKEUP(inv_inertia_a) : MAKEUP(arm_a), false)                                      \
    PACK_PASS(relax_##kind, relax, kind, (kind) == ORR_ROUND ? PACK(offset_x) : PACK(gap), MAKEUP(roll_arm), false)    \
    PACK_PASS(unload_##kind, unload, kind, sizeof(orr_pack), 0, false)                                                 \
    static void load_##kind(const orr_solver *solver, uint32_t first, uint32_t last) {                                 \
        run_both(solver, first, last, take_##kind, ready_##kind);                                                      \
    }                                                                                                                  \
    static void warm_start_##kind(const orr_solver *solver, uint32_t first, uint32_t last) {                           \
        run_both(solver, first, last, judge_##kind, warm_##kind);                                                      \
    }

PASSES_OF(ORR_ROUND)
PASSES_OF(ORR_LEVERED)
PASSES_OF(ORR_HULL)

#define TABLE_OF(kind) [kind] = {load_##kind, warm_start_##kind, solve_##kind, relax_##kind, unload_##kind}

const orr_kernel ORR_KERNEL = {
    .name = KERNEL_NAME,
    .predict = predict,
    .accelerate = accelerate,
    .move = move,
    .find_pairs = find_pairs,
    .judge_pairs = judge_pairs,
    .meet_crates = meet_crates,
    .passes = {TABLE_OF(ORR_ROUND), TABLE_OF(ORR_LEVERED), TABLE_OF(ORR_HULL)},
    .load_rods = load_rods,
    .unload_rods = unload_rods,
    .pull_rods = pull_rods,
};
