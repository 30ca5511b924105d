// Steps one scene with the engine alone, so that it can run where the protocol's libraries are not to be had.
//
//     stepper                                lists the benchmark's scenes
//     stepper KERNEL WORKERS TICKS [SCENE]   prints the kernel and the hash; without SCENE it reads a state from stdin
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "box2d_scenarios.h"

enum { STATE_BYTES_MAX = 16 << 20 };

/// Runs the parts backward, one after another. The passes are cut as for threads, and no threads are needed.
static void run_backward(void *context, void (*task)(void *job, uint32_t part), void *job, uint32_t parts) {
    (void)context;
    while (parts-- > 0) task(job, parts);
}

static void list(const scenario *each) {
    for (; each->name; each++) puts(each->name);
}

static orr_status build(const orr_world_def *def, const scenario *scene, uint32_t size, orr_world **world) {
    const orr_status status = scene ? orr_world_create(def, world) : ORR_NOT_FOUND;
    return status == ORR_OK ? scene->build(*world, size) : status;
}

static orr_status read_state(const orr_world_def *def, orr_world **world) {
    static unsigned char bytes[STATE_BYTES_MAX];
    return orr_world_restore(def, bytes, fread(bytes, 1, sizeof bytes, stdin), world);
}

int main(int argc, char **argv) {
    if (argc < 4) {
        list(scenarios);
        list(box2d_scenarios);
        return argc > 1;
    }
    orr_world_def def = orr_world_def_default();
    def.kernel = argv[1];
    const orr_workers workers = {run_backward, NULL, (uint32_t)strtoul(argv[2], NULL, 10)};
    orr_world *world = NULL;
    uint32_t size = 0;
    const scenario *scene = argc > 4 ? find_any_scenario(argv[4], &size) : NULL;
    orr_status status = argc > 4 ? build(&def, scene, size, &world) : read_state(&def, &world);
    if (status == ORR_OK) status = orr_world_set_workers(world, workers);
    const long ticks = strtol(argv[3], NULL, 10);
    for (long tick = 1; tick <= ticks && status == ORR_OK; tick++) {
        if (scene) status = scenario_steer(scene, world, tick);
        if (status == ORR_OK) ORR_WITH_ROOM(status, world, orr_world_step(world, 1 / orr_world_settings(world).rate));
    }
    if (status == ORR_OK) {
        printf("%s %016" PRIx64 "\n", orr_kernel_name(def.kernel), orr_world_hash(world));
    } else {
        fprintf(stderr, "stepper: %s\n", orr_status_text(status));
    }
    orr_world_destroy(world);
    return status != ORR_OK;
}
