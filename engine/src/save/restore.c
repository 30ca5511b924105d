// Restores a saved state into a world that exists, or into a new one.
#include <assert.h>
#include <string.h>

#include "save/restore.h"
#include "save/sections.h"
#include "world/input_checks.h"

/// Returns the header of a state, or zeros if the bytes do not begin as a state does.
static state_header header_of(const void *buffer, size_t size) {
    state_header header = {0};
    if (buffer && size >= sizeof header) memcpy(&header, buffer, sizeof header);
    if (header.version == 1) header.physics = 1; // Version 1 has one number for both.
    return header.magic == ORR_STATE_MAGIC ? header : (state_header){0};
}

uint32_t orr_state_physics(const void *buffer, size_t size) {
    return header_of(buffer, size).physics;
}

static orr_status read_state(orr_world *world, const orr_record_sink *sink, const void *buffer, size_t size,
                             bool is_new_world) {
    const state_header header = header_of(buffer, size);
    REQUIRE(header.physics > 0 && header.version >= 1 && header.version <= ORR_STATE_VERSION);
    orr_restorer self = {.world = world, .same_physics = header.physics == ORR_PHYSICS, .is_new_world = is_new_world};
    orr_stream stream = {.mode = STREAM_READ, .bytes = (void *)buffer, .size = size};
    ORR_TRY((header.version == 1 ? orr_read_v1 : orr_read_sections)(&self, sink, &stream));
    REQUIRE(stream.used == size);
    return sink->end(&self);
}

static orr_status restore(orr_world *world, const void *buffer, size_t size, bool is_new_world) {
    const orr_refusal refusal = world->refusal; // A bad value in a state is not the caller's.
    const orr_status checked = read_state(world, &orr_checking_sink, buffer, size, is_new_world);
    world->refusal = refusal;
    if (checked == ORR_BAD_STATE) orr_clear_requests(world);
    ORR_TRY(checked);

    const orr_status applied = read_state(world, &orr_applying_sink, buffer, size, is_new_world);
    assert(applied == ORR_OK);
    (void)applied;
    return orr_end_change(world);
}

orr_status orr_world_restore_in_place(orr_world *world, const void *buffer, size_t size) {
    ORR_TRY(orr_begin_change(world));
    if (!buffer) return orr_refuse(world, "buffer", "must not be NULL");
    if (world->journal.open) return ORR_CONFLICT;
    // The contacts of other physics can be counted only once the bodies are in place, which is too late to refuse.
    REQUIRE(orr_state_physics(buffer, size) == ORR_PHYSICS);
    return restore(world, buffer, size, false);
}

/// Turns the touches of a state of other physics into this solver's contacts.
static orr_status translate_contacts(orr_world *world, const void *buffer, size_t size) {
    ORR_TRY(orr_find_features(world));
    const orr_stream state = {.mode = STREAM_READ, .bytes = (void *)buffer, .size = size};
    orr_stream touches;
    orr_stream shapes;
    if (header_of(buffer, size).version == 1 || !orr_find_touch_shapes(state, &touches, &shapes)) return ORR_OK;
    return orr_keep_touching_shapes(world, touches, shapes);
}

orr_status orr_world_restore(const orr_world_def *def, const void *buffer, size_t size, orr_world **world_out) {
    if (!def || !buffer || !world_out) return ORR_BAD_VALUE;
    orr_world_def blank = *def;
    blank.settings = orr_world_def_default().settings;
    orr_world *world;
    ORR_TRY(orr_world_create(&blank, &world));
    orr_status status;
    ORR_WITH_ROOM(status, world, restore(world, buffer, size, true));
    if (status == ORR_OK && orr_state_physics(buffer, size) != ORR_PHYSICS)
        status = translate_contacts(world, buffer, size);
    if (status != ORR_OK) {
        orr_world_destroy(world);
        return status;
    }
    world->memory.reserved = def->capacity; // What the state itself needed may be trimmed later.
    *world_out = world;
    return ORR_OK;
}
