// Runs the kernel's passes over the packs, in an order that lets threads share them.
#include "solver/solver.h"
#include "world/parallel_for.h"

typedef struct pack_run {
    const orr_constraint_graph *graph;
    orr_pack_pass *pass;
    uint32_t start; ///< The first pack or partition.
    int stride;     ///< The step from one partition to the next.
} pack_run;

static void run_every_other_partition(orr_step *step, void *context, uint32_t first, uint32_t last, uint32_t part) {
    (void)part;
    const pack_run *run = context;
    for (uint32_t i = first; i < last; i++) {
        const orr_colour_set *partition = orr_partition_at(run->graph, run->start + run->stride * i);
        run->pass(&step->solver, partition->first_pack, partition->end_pack);
    }
}

static void run_some_packs(orr_step *step, void *context, uint32_t first, uint32_t last, uint32_t part) {
    (void)part;
    const pack_run *run = context;
    run->pass(&step->solver, run->start + first, run->start + last);
}

// Threads can share the circle-circle packs of one colour. The other kinds go last, since they hold the non-dynamic
// bodies, and what is solved last is solved best.
void orr_run_unpartitioned(orr_step *step, const orr_constraint_graph *graph, int pass) {
    for (int kind = 0; kind < ORR_CONTACT_KINDS; kind++) {
        const orr_colour_set *colour_set = &graph->colour_sets[kind];
        if (colour_set->in_use == 0) continue;
        pack_run run = {graph, step->world->kernel->passes[kind][pass], colour_set->first_pack, 0};
        FOR_COLOURS(colour, colour_set) {
            if (kind != ORR_CIRCLE_CIRCLE || colour == ORR_OVERFLOW_COLOUR) break;
            const uint32_t end = run.start + (colour_set->lanes[colour] + 7) / 8;
            orr_parallel_for(step, run_some_packs, &run, end - run.start, ORR_PACK_GRAIN);
            run.start = end;
        }
        run.pass(&step->solver, run.start, colour_set->end_pack);
    }
}

void orr_run_packs(orr_step *step, const orr_constraint_graph *graph, int pass) {
    if (step->contacts.count == 0) return;
    orr_pack_pass *circle_pass = step->world->kernel->passes[ORR_CIRCLE_CIRCLE][pass];
    if (graph->partition_count == 1) circle_pass(&step->solver, 0, orr_partition_at(graph, 0)->end_pack);
    // These two passes go backward, and so start on what the pass before has left in the cache.
    const bool backward = pass == ORR_WARM_START || pass == ORR_STORE;
    for (uint32_t half = 0; half < 2 && graph->partition_count > 1; half++) {
        pack_run run = {graph, circle_pass, backward ? graph->partition_count - 1 - half : half, backward ? -2 : 2};
        orr_parallel_for_each(step, run_every_other_partition, &run, graph->partition_count / 2);
    }
    orr_run_unpartitioned(step, graph, pass);
}

void orr_foresee_bounces(orr_step *step, const orr_constraint_graph *graph) {
    if (step->solver.bouncing) step->world->kernel->foresee_bounces(&step->solver, 0, graph->manifold_packs.count);
}
