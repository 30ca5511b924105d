#include "scene/scene_solver.h"

#include "json/base64.h"

#include <stdlib.h>
#include <zlib.h>

static const char missing[] = "the scene has no solver section";
static const char damaged[] = "the scene's solver section is damaged";
static const char too_new[] = "the scene's solver section was written by a later release";
static const char other_physics[] = "the scene was saved under other physics";

static uint32_t checksum_of(const uint8_t *bytes, size_t size) {
    return (uint32_t)crc32_z(0, bytes, size);
}

// The first release wrote no checksum.
static bool restore(const cJSON *solver, const orr_world_def *def, const uint8_t *bytes, size_t size,
                    solver_section *section) {
    const cJSON *checksum = proto_json_given(solver, "checksum");
    if (checksum && cJSON_GetNumberValue(checksum) != checksum_of(bytes, size)) return true;
    const orr_status status = orr_world_restore(def, bytes, size, &section->engine);
    if (status != ORR_OK) {
        if (checksum) section->inexact = too_new;
        return status != ORR_NO_MEMORY;
    }
    const bool same_physics = orr_state_physics(bytes, size) == ORR_PHYSICS &&
                              cJSON_GetNumberValue(proto_json_given(solver, "physics")) == ORR_PHYSICS;
    section->inexact = same_physics ? NULL : other_physics;
    return true;
}

bool proto_scene_solver_read(const cJSON *solver, const orr_world_def *def, solver_section *section) {
    *section = (solver_section){.inexact = solver ? damaged : missing};
    const char *text = cJSON_IsObject(solver) ? cJSON_GetStringValue(proto_json_given(solver, "state")) : NULL;
    if (!text) return true;
    proto_json bytes = {.is_file = true};
    const bool ok = proto_base64_decode(&bytes, text)
                        ? restore(solver, def, (uint8_t *)bytes.bytes, bytes.size, section)
                        : !bytes.failed;
    free(bytes.bytes);
    return ok;
}

void proto_scene_solver_write(proto_json *out, const orr_world *engine) {
    const size_t size = orr_world_save(engine, NULL, 0);
    uint8_t *bytes = malloc(size);
    if (!bytes) {
        out->failed = true;
        return;
    }
    orr_world_save(engine, bytes, size);
    proto_json_begin_object(out, "solver");
    proto_json_integer(out, "physics", ORR_PHYSICS);
    proto_json_integer(out, "checksum", checksum_of(bytes, size));
    proto_json_base64(out, "state", bytes, size);
    free(bytes);
    proto_json_end_object(out);
}
