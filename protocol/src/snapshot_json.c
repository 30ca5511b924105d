#include "events.h"
#include "snapshot_formats.h"

#include <stdlib.h>

#define PUT(at, literal) ((char *)memcpy(at, literal, sizeof(literal)) + sizeof(literal) - 1)

enum { BODY_BYTES_MAX = 80 + 7 * NUMBER_SIZE_MAX };

// Writes `multiples` of the grid's step, with no trailing zero. The digits are made from the last to the first.
static char *write_multiple(char *at, int64_t multiples, const number_grid *grid) {
    if (multiples == 0) return PUT(at, "0");
    if (multiples < 0) *at++ = '-';
    uint64_t rest = (uint64_t)(llabs(multiples) * grid->step);
    int decimals = grid->decimals;
    for (; decimals > 0 && rest % 10 == 0; decimals--) rest /= 10;

    int digits = 1;
    for (uint64_t bound = 10; bound <= rest || digits <= decimals; bound *= 10) digits++;
    char *const end = at + digits + (decimals > 0);
    char *first = end;
    for (int place = 1; place <= digits; place++, rest /= 10) {
        *--first = (char)('0' + rest % 10);
        if (place == decimals) *--first = '.';
    }
    return end;
}

static char *write_body(char *at, const frame_body *body, const number_grid *grid) {
    at = number_write_integer(PUT(at, "{\"id\":"), body->id);
    at = write_multiple(PUT(at, ",\"pos\":["), body->value[ORR_BINARY_X], grid);
    at = write_multiple(PUT(at, ","), body->value[ORR_BINARY_Y], grid);
    at = write_multiple(PUT(at, "],\"vel\":["), body->value[ORR_BINARY_VX], grid);
    at = write_multiple(PUT(at, ","), body->value[ORR_BINARY_VY], grid);
    at = write_multiple(PUT(at, "],\"angle\":"), body->value[ORR_BINARY_ANGLE], grid);
    return write_multiple(PUT(at, ",\"spin\":"), body->value[ORR_BINARY_SPIN], grid);
}

static void write_bodies(json_out *out, const world *home, const frame *now, const snapshot_plan *plan) {
    json_begin_list(out, "bodies");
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
