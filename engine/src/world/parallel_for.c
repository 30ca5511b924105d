#include "world/parallel_for.h"

#include "world/input_checks.h"

typedef struct shared_pass {
    orr_world *world;
    orr_pass_part *pass;
    const void *context;
    uint32_t count, parts;
} shared_pass;

static void run_part(void *job, uint32_t part) {
    const shared_pass *shared = job;
    shared->pass(shared->world, shared->context, orr_part_start(shared->count, part, shared->parts),
                 orr_part_start(shared->count, part + 1, shared->parts), part);
}

static uint32_t run_parts(orr_world *world, orr_pass_part *pass, const void *context, uint32_t count, uint32_t parts) {
    if (world->workers.count < 2 || parts < 2) {
        if (count > 0) pass(world, context, 0, count, 0);
        return count > 0;
    }
    world->workers.run(world->workers.context, run_part, &(shared_pass){world, pass, context, count, parts}, parts);
    return parts;
}

uint32_t orr_share(orr_world *world, orr_pass_part *pass, const void *context, uint32_t count, uint32_t grain) {
    return run_parts(world, pass, context, count,
                     world->workers.count > 1 ? minu(world->workers.count, count / grain) : 1);
}

void orr_share_each(orr_world *world, orr_pass_part *pass, const void *context, uint32_t count) {
    run_parts(world, pass, context, count, count);
}

orr_status orr_world_set_workers(orr_world *world, orr_workers workers) {
    if (!world) return ORR_BAD_VALUE;
    if (workers.count > 1 && !workers.run) return orr_refuse(world, "run", "must not be NULL");
    workers.count = minu(workers.count, ORR_PARTS_MAX);
    world->workers = workers;
    return ORR_OK;
}
