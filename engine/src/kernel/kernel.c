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

#define FOR_PACKS(first, last)                                                                                         \
    for (orr_pack *pack = solver.packs + (first); pack < solver.packs + (last); pack++) FOR_LANES

// Each pass has one source. The compiler makes a loop of it for each kind of pack, with rolling resistance and without.
#define PACK_PASS(name, kind, pass)                                                                                    \
    static void name(const orr_solver *shared, uint32_t first, uint32_t last) {                                        \
        const orr_solver solver = *shared;                                                                             \
        if (solver.rolling) {                                                                                          \
            FOR_PACKS(first, last) pass((lanes){&solver, pack, lane, kind, true});                                     \
        } else {                                                                                                       \
            FOR_PACKS(first, last) pass((lanes){&solver, pack, lane, kind, false});                                    \
        }                                                                                                              \
    }

PACK_PASS(load_round, ROUND, load)
PACK_PASS(judge_round, ROUND, judge)
PACK_PASS(warm_round, ROUND, warm)
PACK_PASS(solve_round, ROUND, push_apart)
PACK_PASS(relax_round, ROUND, relax)
PACK_PASS(load_levered, LEVERED, load)
PACK_PASS(judge_levered, LEVERED, judge)
PACK_PASS(warm_levered, LEVERED, warm)
PACK_PASS(solve_levered, LEVERED, push_apart)
PACK_PASS(relax_levered, LEVERED, relax)
PACK_PASS(unload_any, ROUND, unload)

// Two short loops overlap their turns better than one long one. A few packs at a time stay in the nearest cache.
static void warm_start_round(const orr_solver *solver, uint32_t first, uint32_t last) {
    for (uint32_t end; first < last; first = end) {
        end = minu(first + 16, last);
        judge_round(solver, first, end);
        warm_round(solver, first, end);
    }
}

static void warm_start_levered(const orr_solver *solver, uint32_t first, uint32_t last) {
    judge_levered(solver, first, last);
    warm_levered(solver, first, last);
}

const orr_kernel ORR_KERNEL = {
    .name = KERNEL_NAME,
    .find_pairs = find_pairs,
    .judge_pairs = judge_pairs,
    .round = {load_round, warm_start_round, solve_round, relax_round, unload_any},
    .levered = {load_levered, warm_start_levered, solve_levered, relax_levered, unload_any},
    .pull_rods = pull_rods,
};
