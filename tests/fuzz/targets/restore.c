// The engine's saved state: whatever it accepts can be stepped, and comes back the same from a save of its own.
#include "fuzz.h"

#include <stdlib.h>

static span save(const orr_world *world) {
    const size_t size = orr_world_save(world, NULL, 0);
    char *bytes = malloc(size);
    REQUIRE(orr_world_save(world, bytes, size) == size);
    return (span){bytes, size};
}

static orr_world *restore(span state) {
    const orr_world_def def = orr_world_def_default();
    orr_world *world = NULL;
    const orr_status status = orr_world_restore(&def, state.bytes, state.size, &world);
    REQUIRE(status == ORR_OK || status == ORR_BAD_STATE);
    return status == ORR_OK ? world : NULL;
}

static void step(orr_world *world) {
    orr_status status;
    ORR_WITH_ROOM(status, world, orr_world_step(world, 1.0 / 60));
    REQUIRE(status == ORR_OK || orr_world_progress(world).tick == ORR_COUNT_MAX);
}

void fuzz_try(span input) {
    orr_world *world = restore(input);
    if (!world) return;
    step(world);
    const span state = save(world);
    orr_world *twin = restore(state);
    REQUIRE(twin);
    step(world);
    step(twin);
    REQUIRE(orr_world_hash(twin) == orr_world_hash(world));
    orr_world_destroy(twin);
    orr_world_destroy(world);
    free((void *)state.bytes);
}

void fuzz_sow(void) {
    rig bench;
    REQUIRE(rig_open(&bench, fuzz_busy_script));
    const span state = save(proto_hub_engine(bench.hub, "main"));
    fuzz_seed(state);
    free((void *)state.bytes);
    rig_close(&bench);
}
