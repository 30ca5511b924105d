// Runs the kernel's passes over the packs, in an order that lets threads share them.
#include "solver/packs.h"

typedef struct pack_run {
    orr_pack_pass *pass;
    uint32_t start; ///< A pack, or a slab.
    int step;       ///< From one slab to the next.
} pack_run;

static void run_every_other_slab(orr_world *world, const void *context, uint32_t first, uint32_t last, uint32_t part) {
    (void)part;
    const pack_run *run = context;
    for (uint32_t i = first; i < last; i++) {
        const orr_palette *slab = orr_slab_at(world, run->start + run->step * i);
        run->pass(&world->solver, slab->first_pack, slab->end_pack);
    }
}

static void run_some_packs(orr_world *world, const void *context, uint32_t first, uint32_t last, uint32_t part) {
    (void)part;
    const pack_run *run = context;
    run->pass(&world->solver, run->start + first, run->start + last);
}

// Threads can share the round packs of one colour. The other kinds go last, since they hold the ground, and what is
// solved last is solved best.
void orr_run_others(orr_world *world, int pass) {
    for (int kind = 0; kind < ORR_KINDS; kind++) {
        const orr_palette *palette = &world->palettes[kind];
        if (palette->in_use == 0) continue;
        pack_run run = {world->kernel->passes[kind][pass], palette->first_pack, 0};
        FOR_COLOURS(colour, palette) {
            if (kind != ORR_ROUND || colour == ORR_NO_COLOUR) break;
            const uint32_t end = run.start + (palette->lanes[colour] + 7) / 8;
            orr_share(world, run_some_packs, &run, end - run.start, ORR_PACK_GRAIN);
            run.start = end;
        }
        run.pass(&world->solver, run.start, palette->end_pack);
        if (kind == ORR_HULL && pass == ORR_SOLVE) run.pass(&world->solver, run.start, palette->end_pack);
    }
}

void orr_run_packs(orr_world *world, int pass) {
    if (world->pack_count == 0) return;
    orr_pack_pass *round = world->kernel->passes[ORR_ROUND][pass];
    if (world->slab_count == 1) round(&world->solver, 0, orr_slab_at(world, 0)->end_pack);
    // These two go backward, and so start on what the pass before has left in the cache.
    const bool backward = pass == ORR_WARM_START || pass == ORR_UNLOAD;
    for (uint32_t turn = 0; turn < 2 && world->slab_count > 1; turn++) {
        const pack_run run = {round, backward ? world->slab_count - 1 - turn : turn, backward ? -2 : 2};
        orr_share_each(world, run_every_other_slab, &run, world->slab_count / 2);
    }
    orr_run_others(world, pass);
}
