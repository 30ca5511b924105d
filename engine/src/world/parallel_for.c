#include <assert.h>
#include <string.h>

#include "world/parallel_for.h"

typedef struct parallel_job {
    orr_step *step;
    orr_task *task;
    void *context;
    uint32_t count, parts;
} parallel_job;

static void run_part(void *job, uint32_t part) {
    const parallel_job *work = job;
    work->task(work->step, work->context, orr_part_start(work->count, part, work->parts),
               orr_part_start(work->count, part + 1, work->parts), part);
}

static uint32_t run_parts(orr_step *step, orr_task *task, void *context, uint32_t count, uint32_t parts) {
    assert(step->world->workers.count <= ORR_PARTS_MAX);
    if (step->world->workers.count < 2 || parts < 2) {
        if (count > 0) task(step, context, 0, count, 0);
        return count > 0;
    }
    step->world->workers.run(step->world->workers.context, run_part, &(parallel_job){step, task, context, count, parts},
                             parts);
    return parts;
}

uint32_t orr_parallel_for(orr_step *step, orr_task *task, void *context, uint32_t count, uint32_t grain) {
    return run_parts(step, task, context, count,
                     step->world->workers.count > 1 ? minu(step->world->workers.count, count / grain) : 1);
}

void orr_parallel_for_each(orr_step *step, orr_task *task, void *context, uint32_t count) {
    run_parts(step, task, context, count, count);
}

orr_slot_list orr_parallel_list(orr_step *step, orr_task *task, void *context) {
    const uint32_t count = (step->world->awake_set.count + 7) / 8;
    if (count > 0 && count < 2 * ORR_BODY_GRAIN / 8) {
        task(step, context, 0, count, 0);
        return (orr_slot_list){step->listed_slots, step->worker_counts[0]};
    }
    const uint32_t parts = orr_parallel_for(step, task, context, count, ORR_BODY_GRAIN / 8);
    uint32_t total = 0;
    for (uint32_t part = 0; part < parts; total += step->worker_counts[part++]) {
        if (part == 0) continue;
        memmove(step->listed_slots + total, step->listed_slots + 8 * (size_t)orr_part_start(count, part, parts),
                step->worker_counts[part] * sizeof(uint32_t));
    }
    return (orr_slot_list){step->listed_slots, total};
}

orr_status orr_world_set_workers(orr_world *world, orr_workers workers) {
    if (!world) return ORR_BAD_VALUE;
    if (workers.count > 1 && !workers.run) return orr_refuse(world, "run", "must not be NULL");
    workers.count = minu(workers.count, ORR_PARTS_MAX);
    world->workers = workers;
    return ORR_OK;
}
