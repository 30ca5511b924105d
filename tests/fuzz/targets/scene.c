// The scene loader: whatever it accepts can be stepped, and whatever `save` then gives, it accepts.
#define _GNU_SOURCE // For memmem.
#include "fuzz.h"

#include <string.h>

void fuzz_try(span input) {
    fuzz_fixture fixture;
    if (!fixture_open(&fixture, input)) return;
    fixture_run(&fixture, SPAN_OF("{\"cmd\":\"step\"}"));
    buffer saved = fixture_save(&fixture);

    fuzz_fixture twin;
    REQUIRE(fixture_open(&twin, buffer_unread(&saved)));
    REQUIRE(orr_world_hash(proto_hub_engine(twin.hub, "main")) ==
            orr_world_hash(proto_hub_engine(fixture.hub, "main")));
    fixture_close(&twin);
    fixture_close(&fixture);
    buffer_free(&saved);
}

void fuzz_sow(void) {
    fuzz_fixture fixture;
    REQUIRE(fixture_open(&fixture, fuzz_busy_script));
    buffer saved = fixture_save(&fixture);
    const span scene = buffer_unread(&saved);
    fuzz_seed(scene);

    // Under another name the checksum is ignored, so that changes to the state reach the engine.
    char *name = memmem(scene.bytes, scene.size, "checksum", strlen("checksum"));
    REQUIRE(name);
    *name = 'x';
    fuzz_seed(scene);

    // With no solver section, the bodies and links are built from their fields.
    name = memmem(scene.bytes, scene.size, ",\"solver\":", strlen(",\"solver\":"));
    REQUIRE(name);
    *name = '}';
    fuzz_seed((span){scene.bytes, (size_t)(name + 1 - scene.bytes)});
    buffer_free(&saved);
    fixture_close(&fixture);
}
