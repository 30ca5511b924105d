// Compiled once for each instruction set, with ORR_KERNEL naming the table to define.
#include "kernel.h"

#include "contacts.h"
#include "pairs.h"
#include "rods.h"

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
ORR_INLINE bool fetch_ahead(const orr_solver *solver, const orr_pack *pack, size_t bytes) {
    if (!solver->streaming) return true;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it may be past the end, where a pointer may not point.
    const char *ahead = (const char *)((uintptr_t)pack + 12 * sizeof *pack);
#pragma GCC unroll 16
    for (size_t done = 0; done < bytes; done += 64) __builtin_prefetch(ahead + done);
    return true;
}

#define FOR_PACKS(first, last, bytes)                                                                                  \
    for (orr_pack *pack = solver.packs + (first); pack < solver.packs + (last) && fetch_ahead(&solver, pack, bytes);   \
         pack++)                                                                                                       \
    FOR_LANES

// Each pass has one source. The compiler makes a loop of it for each kind of pack, with rolling resistance and without.
#define PACK_PASS(name, kind, pass, bytes)                                                                             \
    static void name(const orr_solver *shared, uint32_t first, uint32_t last) {                                        \
        const orr_solver solver = *shared;                                                                             \
        if (solver.rolling) {                                                                                          \
            FOR_PACKS(first, last, bytes) pass((lanes){&solver, pack, lane, kind, true});                              \
        } else {                                                                                                       \
            FOR_PACKS(first, last, bytes) pass((lanes){&solver, pack, lane, kind, false});                             \
        }                                                                                                              \
    }

#define UP_TO(field) offsetof(orr_pack, field)

PACK_PASS(load_round, ROUND, load, sizeof(orr_pack))
PACK_PASS(judge_round, ROUND, judge, UP_TO(roll))
PACK_PASS(warm_round, ROUND, warm, 0)
PACK_PASS(solve_round, ROUND, push_apart, UP_TO(inv_inertia_a))
PACK_PASS(relax_round, ROUND, relax, UP_TO(offset_x))
PACK_PASS(load_levered, LEVERED, load, sizeof(orr_pack))
PACK_PASS(judge_levered, LEVERED, judge, sizeof(orr_pack))
PACK_PASS(warm_levered, LEVERED, warm, 0)
PACK_PASS(solve_levered, LEVERED, push_apart, sizeof(orr_pack))
PACK_PASS(relax_levered, LEVERED, relax, sizeof(orr_pack))
PACK_PASS(unload_any, ROUND, unload, sizeof(orr_pack))

// Two short loops overlap their turns better than one long one. A few packs at a time stay in the nearest cache.
static void warm_start(const orr_solver *solver, uint32_t first, uint32_t last, orr_pack_pass *judge_some,
                       orr_pack_pass *warm_some) {
    for (uint32_t end; first < last; first = end) {
        end = minu(first + 16, last);
        judge_some(solver, first, end);
        warm_some(solver, first, end);
    }
}

static void warm_start_round(const orr_solver *solver, uint32_t first, uint32_t last) {
    warm_start(solver, first, last, judge_round, warm_round);
}

static void warm_start_levered(const orr_solver *solver, uint32_t first, uint32_t last) {
    warm_start(solver, first, last, judge_levered, warm_levered);
}

const orr_kernel ORR_KERNEL = {
    .name = KERNEL_NAME,
    .find_pairs = find_pairs,
    .judge_pairs = judge_pairs,
    .round = {load_round, warm_start_round, solve_round, relax_round, unload_any},
    .levered = {load_levered, warm_start_levered, solve_levered, relax_levered, unload_any},
    .pull_rods = pull_rods,
};
