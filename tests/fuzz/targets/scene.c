// The scene loader: whatever it accepts can be stepped, and whatever `save` then gives, it accepts.
#define _GNU_SOURCE // For memmem.
#include "fuzz.h"

#include <string.h>

void fuzz_try(span input) {
    rig bench;
    if (!rig_open(&bench, input)) return;
    rig_run(&bench, SPAN_OF("{\"cmd\":\"step\"}"));
    buffer saved = rig_save(&bench);

    rig twin;
    REQUIRE(rig_open(&twin, buffer_unread(&saved)));
    REQUIRE(orr_world_hash(proto_hub_engine(twin.hub, "main")) == orr_world_hash(proto_hub_engine(bench.hub, "main")));
    rig_close(&twin);
    rig_close(&bench);
    buffer_free(&saved);
}

void fuzz_sow(void) {
    rig bench;
    REQUIRE(rig_open(&bench, fuzz_busy_script));
    buffer saved = rig_save(&bench);
    const span scene = buffer_unread(&saved);
    fuzz_seed(scene);

    // Under another name the checksum is ignored, so that changes to the state reach the engine.
    char *name = memmem(scene.bytes, scene.size, "checksum", strlen("checksum"));
    REQUIRE(name);
    *name = 'x';
    fuzz_seed(scene);
    buffer_free(&saved);
    rig_close(&bench);
}
