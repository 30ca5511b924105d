#include "world/parallel_for.h"

#include "world/input_checks.h"

typedef struct parallel_job {
    orr_world *world;
    orr_task *task;
    const void *context;
    uint32_t count, parts;
} parallel_job;

static void run_part(void *job, uint32_t part) {
    const parallel_job *work = job;
    work->task(work->world, work->context, orr_part_start(work->count, part, work->parts),
               orr_part_start(work->count, part + 1, work->parts), part);
}

static uint32_t run_parts(orr_world *world, orr_task *task, const void *context, uint32_t count, uint32_t parts) {
    if (world->workers.count < 2 || parts < 2) {
        if (count > 0) task(world, context, 0, count, 0);
        return count > 0;
    }
    world->workers.run(world->workers.context, run_part, &(parallel_job){world, task, context, count, parts}, parts);
    return parts;
}

uint32_t orr_parallel_for(orr_world *world, orr_task *task, const void *context, uint32_t count, uint32_t grain) {
    return run_parts(world, task, context, count,
                     world->workers.count > 1 ? minu(world->workers.count, count / grain) : 1);
}

void orr_parallel_for_each(orr_world *world, orr_task *task, const void *context, uint32_t count) {
    run_parts(world, task, context, count, count);
}

orr_status orr_world_set_workers(orr_world *world, orr_workers workers) {
    if (!world) return ORR_BAD_VALUE;
    if (workers.count > 1 && !workers.run) return orr_refuse(world, "run", "must not be NULL");
    workers.count = minu(workers.count, ORR_PARTS_MAX);
    world->workers = workers;
    return ORR_OK;
}
