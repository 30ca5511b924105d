// Makes a new world from a saved state, with the reader of its version.
#include <string.h>

#include "save/restore.h"
#include "save/sections.h"
#include "world/input_checks.h"

/// Zeros if the bytes do not begin as a state does.
static state_header header_of(const void *buffer, size_t size) {
    state_header header = {0};
    if (buffer && size >= sizeof header) memcpy(&header, buffer, sizeof header);
    if (header.version == 1) header.physics = 1; // Its header has only the one number.
    return header.magic == ORR_STATE_MAGIC ? header : (state_header){0};
}

uint32_t orr_state_physics(const void *buffer, size_t size) {
    return header_of(buffer, size).physics;
}

static orr_status fill(orr_world *world, const void *buffer, size_t size) {
    const state_header header = header_of(buffer, size);
    orr_stream stream = {.mode = STREAM_READ, .bytes = (void *)buffer, .size = size};
    REQUIRE(header.physics > 0 && header.version >= 1 && header.version <= ORR_STATE_VERSION);
    ORR_TRY(
        (header.version == 1 ? orr_restore_v1 : orr_restore_sections)(world, &stream, header.physics == ORR_PHYSICS));
    return stream.used == size ? ORR_OK : ORR_BAD_STATE;
}

orr_status orr_world_restore(const orr_world_def *def, const void *buffer, size_t size, orr_world **world_out) {
    if (!def || !buffer || !world_out) return ORR_BAD_VALUE;
    orr_world_def blank = *def;
    blank.settings = orr_world_def_default().settings;
    orr_world *world;
    ORR_TRY(orr_world_create(&blank, &world));
    const orr_status status = fill(world, buffer, size);
    if (status == ORR_OK) {
        world->memory.reserved = def->capacity; // What the state itself needed may be trimmed later.
        *world_out = world;
        return ORR_OK;
    }
    orr_world_destroy(world);
    return status == ORR_NO_MEMORY ? status : ORR_BAD_STATE;
}
