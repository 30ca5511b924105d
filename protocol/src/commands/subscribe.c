// Subscribing to a world, and speaking to its subscribers.
#include "commands/commands.h"
#include "replication/event_json.h"

enum { EMIT_BYTES_MAX = 64 << 10 };

#define JSON_PRECISION 0.0001
#define BINARY_PRECISION 0.001

static void prepare_subscribe(void *args) {
    *(interests *)args = (interests){.rate = -1};
}

static bool check_subscribe(call *self) {
    const region *area = &((const interests *)self->args)->lens.region;
    return (area->min.x <= area->max.x && area->min.y <= area->max.y) ||
           FAIL(self->why, BAD_VALUE, "region", "region must have its min below and to the left of its max");
}

static bool run_subscribe(call *self) {
    interests wants = *(const interests *)self->args;
    if (wants.lens.precision == 0) {
        wants.lens.precision = wants.format == FORMAT_BINARY ? BINARY_PRECISION : JSON_PRECISION;
    }
    return watch_subscribe(self->world, self->session, &wants, self->why);
}

static bool run_unsubscribe(call *self) {
    subscription *existing = watch_find(self->world, self->session);
    if (existing) watch_leave(existing);
    return true;
}

typedef struct emit_args {
    const char *data;
} emit_args;

static bool run_emit(call *self) {
    proto_message *event = event_message(self->world, call_sender(self), ((const emit_args *)self->args)->data);
    if (!event) return FAIL_FOR_MEMORY(self->why);
    watch_broadcast(self->world, event);
    proto_message_release(event);
    return true;
}

#define LENS(member) .name = #member, .offset = offsetof(interests, lens.member)

// clang-format off
const command watch_commands[] = {
    {.name = "subscribe", .summary = "Sends a world event, then changes, snapshots and the events asked for.",
     .example = "{'cmd':'subscribe','rate':20,'events':['collide','sleep']}",
     .flags = NEEDS_WORLD | FOR_WATCHERS, .args_size = sizeof(interests), .prepare = prepare_subscribe,
     .check = check_subscribe, .run = run_subscribe,
     FIELDS({MEMBER(interests, rate), FIELD_DOUBLE, .max = 1e6, .unit = "1/s", .preset = "the world's rate",
             .doc = "Snapshots a second of world time, one a tick at most; 0 for none."},
            {MEMBER(interests, events), FIELD_CHOICES, FIELD_OPTIONAL,
             WORDS("collide", "separate", "sensor", "break", "sleep", "join", "leave"),
             .preset = "none", .doc = "The events to send as well."},
            {MEMBER(interests, min_speed), FIELD_FLOAT, .max = 2 * ORR_SPEED_MAX, .unit = "m/s", .preset = "0",
             .doc = "No collide is sent for a slower approach."},
            {MEMBER(interests, bodies), FIELD_BODIES, FIELD_OPTIONAL, .preset = "all", .doc = "Only these bodies' events."},
            {LENS(region), FIELD_OBJECT, FIELD_OPTIONAL, .preset = "everywhere",
             .doc = "Snapshots show only the bodies whose pos is in this box, and tell which entered and left.",
             FIELDS({MEMBER(region, min), FIELD_POS, FIELD_REQUIRED, .unit = "m", .doc = "The lower left corner."},
                    {MEMBER(region, max), FIELD_POS, FIELD_REQUIRED, .unit = "m", .doc = "The upper right corner."})},
            {MEMBER(interests, format), FIELD_CHOICE, WORDS("json", "binary"), .preset = "json",
             .doc = "Of snapshots. All other messages are JSON."},
            {MEMBER(interests, delta), FIELD_BOOL, .preset = "false",
             .doc = "Whether a snapshot lists only the bodies that changed since the last one sent."},
            {LENS(precision), FIELD_DOUBLE, .min = 1e-9, .max = 1000, .unit = "m",
             .preset = "0.0001 for JSON, 0.001 for binary", .doc = "The numbers in a snapshot are multiples of this."})},

    {.name = "unsubscribe", .summary = "Ends this connection's subscription to a world, if it has one.",
     .example = "{'cmd':'unsubscribe'}", .flags = NEEDS_WORLD | FOR_WATCHERS, .run = run_unsubscribe},

    {.name = "emit", .summary = "Sends a message event to a world's subscribers, in order with the rest.",
     .example = "{'cmd':'emit','data':{'score':[2,1]}}",
     .flags = NEEDS_WORLD | FOR_PLAYERS, .args_size = sizeof(emit_args), .run = run_emit,
     FIELDS({MEMBER(emit_args, data), FIELD_JSON, FIELD_REQUIRED, .max = EMIT_BYTES_MAX,
             .doc = "Up to 64 KiB: scores, chat, input for a referee."})},
    {0},
};
// clang-format on
