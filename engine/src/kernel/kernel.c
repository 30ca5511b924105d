// Compiled once for each instruction set, with ORR_KERNEL naming the table to define.
#include "kernel.h"

#include "contacts.h"
#include "pairs.h"
#include "rods.h"

#if WIDTH == 1
#define KERNEL_NAME "scalar"
#elif WIDTH == 8
#define KERNEL_NAME "avx2"
#elif defined(__SSE2__)
#define KERNEL_NAME "sse2"
#else
#define KERNEL_NAME "neon"
#endif

// Each pass has one source. The compiler makes a round and a levered loop of it.
#define PACK_PASS(name, call)                                                                                          \
    static void name(const orr_solver *shared, orr_pack *packs, uint32_t count) {                                      \
        const orr_solver solver = *shared;                                                                             \
        for (orr_pack *pack = packs; pack < packs + count; pack++) FOR_LANES call;                                     \
    }

PACK_PASS(prepare_round, prepare(&solver, pack, lane))
PACK_PASS(warm_start_round, warm_start(&solver, pack, lane, ROUND))
PACK_PASS(solve_round, solve(&solver, pack, lane, ROUND, PUSH_APART))
PACK_PASS(relax_round, solve(&solver, pack, lane, ROUND, RELAX))
PACK_PASS(warm_start_levered, warm_start(&solver, pack, lane, LEVERED))
PACK_PASS(solve_levered, solve(&solver, pack, lane, LEVERED, PUSH_APART))
PACK_PASS(relax_levered, solve(&solver, pack, lane, LEVERED, RELAX))

const orr_kernel ORR_KERNEL = {
    .name = KERNEL_NAME,
    .find_pairs = find_pairs,
    .prepare = prepare_round,
    .round = {warm_start_round, solve_round, relax_round},
    .levered = {warm_start_levered, solve_levered, relax_levered},
    .pull_rods = pull_rods,
};
