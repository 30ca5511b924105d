#include "replication/event_json.h"
#include "replication/snapshot_formats.h"

#define PUT(at, literal) ((char *)memcpy(at, literal, sizeof(literal)) + sizeof(literal) - 1)

enum { BODY_BYTES_USUAL = 64, BODY_BYTES_MAX = 80 + 7 * NUMBER_SIZE_MAX };

static char *write_body(char *at, const quantised_body *body, const number_grid *grid) {
    at = proto_number_write_integer(PUT(at, "{\"id\":"), body->id);
    at = proto_number_write_multiple(PUT(at, ",\"pos\":["), body->value[ORR_BINARY_X], grid);
    at = proto_number_write_multiple(PUT(at, ","), body->value[ORR_BINARY_Y], grid);
    at = proto_number_write_multiple(PUT(at, "],\"vel\":["), body->value[ORR_BINARY_VX], grid);
    at = proto_number_write_multiple(PUT(at, ","), body->value[ORR_BINARY_VY], grid);
    at = proto_number_write_multiple(PUT(at, "],\"angle\":"), body->value[ORR_BINARY_ANGLE], grid);
    return proto_number_write_multiple(PUT(at, ",\"spin\":"), body->value[ORR_BINARY_SPIN], grid);
}

static void write_bodies(proto_json *out, const quantised_state *now, const snapshot_plan *plan) {
    proto_json_begin_list(out, "bodies");
    if (plan->full) proto_json_reserve(out, now->count * BODY_BYTES_USUAL + BODY_BYTES_MAX);
    bool first = true;
    for (quantised_walk walk = {.before = plan->full ? NULL : plan->before, .after = now};
         quantised_walk_next(&walk);) {
        if (!walk.now) continue;
        const bool teleported = snapshot_shows_teleport(plan, walk.now->id);
        if (!teleported && snapshot_is_at_rest(&walk)) continue;
        char *at = proto_json_reserve(out, BODY_BYTES_MAX);
        if (!at) break;
        at = write_body(first ? at : PUT(at, ","), walk.now, &now->grid);
        if (teleported) at = PUT(at, ",\"jump\":true");
        out->size = (size_t)(PUT(at, "}") - out->bytes);
        first = false;
    }
    proto_json_end_list(out);
}

static void write_crossings(proto_json *out, const quantised_state *before, const quantised_state *now) {
    proto_json_begin_list(out, "entered");
    for (quantised_walk walk = {.before = before, .after = now}; quantised_walk_next(&walk);) {
        if (walk.now && !walk.was) proto_json_integer(out, NULL, walk.now->id);
    }
    proto_json_end_list(out);
    proto_json_begin_list(out, "left");
    for (quantised_walk walk = {.before = before, .after = now}; quantised_walk_next(&walk);) {
        if (walk.was && !walk.now) proto_json_integer(out, NULL, walk.was->id);
    }
    proto_json_end_list(out);
}

proto_message *proto_snapshot_as_json(const sim_world *world, const quantised_state *now, const snapshot_plan *plan) {
    proto_json out = proto_event_begin(world, "snapshot");
    proto_json_double(&out, "time", now->time);
    if (plan->delta && plan->full) proto_json_bool(&out, "full", true);
    write_bodies(&out, now, plan);
    if (plan->crossings) write_crossings(&out, plan->before, now);
    return proto_message_end(&out, MESSAGE_SNAPSHOT);
}
