#include "replication/event_json.h"
#include "replication/snapshot_formats.h"

#define PUT(at, literal) ((char *)memcpy(at, literal, sizeof(literal)) + sizeof(literal) - 1)

enum { BODY_BYTES_USUAL = 64, BODY_BYTES_MAX = 80 + 7 * NUMBER_SIZE_MAX };

static char *write_body(char *at, const frame_body *body, const number_grid *grid) {
    at = number_write_integer(PUT(at, "{\"id\":"), body->id);
    at = number_write_multiple(PUT(at, ",\"pos\":["), body->value[ORR_BINARY_X], grid);
    at = number_write_multiple(PUT(at, ","), body->value[ORR_BINARY_Y], grid);
    at = number_write_multiple(PUT(at, "],\"vel\":["), body->value[ORR_BINARY_VX], grid);
    at = number_write_multiple(PUT(at, ","), body->value[ORR_BINARY_VY], grid);
    at = number_write_multiple(PUT(at, "],\"angle\":"), body->value[ORR_BINARY_ANGLE], grid);
    return number_write_multiple(PUT(at, ",\"spin\":"), body->value[ORR_BINARY_SPIN], grid);
}

static void write_bodies(json_out *out, const world *home, const frame *now, const snapshot_plan *plan) {
    json_begin_list(out, "bodies");
    if (plan->full) json_room(out, now->count * BODY_BYTES_USUAL + BODY_BYTES_MAX);
    bool first = true;
    for (frame_walk walk = {.before = plan->full ? NULL : plan->before, .after = now}; frame_walk_next(&walk);) {
        if (!walk.now) continue;
        const bool jump = snapshot_shows_jump(home, plan, walk.now->id);
        if (!jump && snapshot_is_at_rest(&walk)) continue;
        char *at = json_room(out, BODY_BYTES_MAX);
        if (!at) break;
        at = write_body(first ? at : PUT(at, ","), walk.now, &now->grid);
        if (jump) at = PUT(at, ",\"jump\":true");
        out->size = (size_t)(PUT(at, "}") - out->bytes);
        first = false;
    }
    json_end_list(out);
}

static void write_crossings(json_out *out, const frame *before, const frame *now) {
    json_begin_list(out, "entered");
    for (frame_walk walk = {.before = before, .after = now}; frame_walk_next(&walk);) {
        if (walk.now && !walk.was) json_integer(out, NULL, walk.now->id);
    }
    json_end_list(out);
    json_begin_list(out, "left");
    for (frame_walk walk = {.before = before, .after = now}; frame_walk_next(&walk);) {
        if (walk.was && !walk.now) json_integer(out, NULL, walk.was->id);
    }
    json_end_list(out);
}

proto_message *snapshot_as_json(const world *home, const frame *now, const snapshot_plan *plan) {
    json_out out = event_begin(home, "snapshot");
    json_double(&out, "time", now->time);
    if (plan->delta && plan->full) json_bool(&out, "full", true);
    write_bodies(&out, home, now, plan);
    if (plan->crossings) write_crossings(&out, plan->before, now);
    return message_end(&out, MESSAGE_SNAPSHOT);
}
