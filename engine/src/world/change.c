// What the public calls have in common: how they begin, end, refuse and emit events.
#include <assert.h>

#include "world/world.h"

const char *orr_status_text(orr_status status) {
    switch (status) {
    case ORR_OK: return "ok";
    case ORR_BAD_VALUE: return "an argument is not valid";
    case ORR_NOT_FOUND: return "nothing has that id";
    case ORR_VIEW_HELD: return "a view of the world is held";
    case ORR_NEEDS_ROOM: return "the world needs more room";
    case ORR_NO_MEMORY: return "out of memory";
    case ORR_CONFLICT: return "not allowed at this time";
    case ORR_BAD_STATE: return "not a whole state that this release can read";
    }
    return "unknown status";
}

orr_status orr_begin_change(orr_world *world) {
    if (!world) return ORR_BAD_VALUE;
    if (world->views_held > 0) return ORR_VIEW_HELD;
    orr_clear_requests(world);
    world->events.count = 0;
    return ORR_OK;
}

orr_status orr_end_change(orr_world *world) {
    assert(world->views_held == 0 && !world->memory.has_requests);
    world->generation++;
    return ORR_OK;
}

orr_status orr_refuse(orr_world *world, const char *field, const char *reason) {
    world->refusal = (orr_refusal){field, reason, ORR_NO_SHAPE};
    return ORR_BAD_VALUE;
}

orr_refusal orr_world_refusal(const orr_world *world) {
    return world && world->refusal.field ? world->refusal : (orr_refusal){"world", "must not be NULL", ORR_NO_SHAPE};
}

bool orr_append_event(orr_events *events, orr_memory *memory, orr_event event) {
    if (!ORR_FITS_ANOTHER(memory, *events)) return false;
    events->at[events->count++] = event;
    return true;
}

bool orr_emit(orr_world *world, orr_event event) {
    event.shape_a = event.shape_b = ORR_NO_SHAPE;
    return orr_append_event(&world->events, &world->memory, event);
}
