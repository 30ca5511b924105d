// Subscribing to a world, and speaking to its subscribers.
#include "command.h"
#include "events.h"

enum { EMIT_BYTES_MAX = 64 << 10 };

typedef struct subscribe_args {
    interests wants;
    unsigned format;
    bool delta;
} subscribe_args;

static void prepare_subscribe(void *args) {
    ((subscribe_args *)args)->wants = (interests){.rate = -1, .precision = 0.0001};
}

static bool check_subscribe(call *self) {
    return !((const subscribe_args *)self->args)->delta ||
           FAIL(self->why, BAD_VALUE, "delta", "delta snapshots are not available in this version; leave delta out");
}

static bool run_subscribe(call *self) {
    const subscribe_args *args = self->args;
    return watch_subscribe(self->world, self->session, &args->wants) || FAIL_FOR_MEMORY(self->why);
}

static bool run_unsubscribe(call *self) {
    subscription *existing = watch_find(self->world, self->session);
    if (existing) watch_unsubscribe(existing);
    return true;
}

typedef struct emit_args {
    const char *data;
} emit_args;

static bool run_emit(call *self) {
    proto_message *event = event_message(self->world, self->client, ((const emit_args *)self->args)->data);
    if (!event) return FAIL_FOR_MEMORY(self->why);
    watch_broadcast(self->world, event);
    proto_message_release(event);
    return true;
}

#define WANTS(member) .name = #member, .offset = offsetof(subscribe_args, wants.member)

// clang-format off
const command watch_commands[] = {
    {.name = "subscribe", .summary = "Sends a world event, then changes, snapshots and the events asked for.",
     .example = "{'cmd':'subscribe','rate':20,'events':['collide','sleep']}",
     .flags = NEEDS_WORLD, .args_size = sizeof(subscribe_args), .prepare = prepare_subscribe, .check = check_subscribe,
     .run = run_subscribe,
     FIELDS({WANTS(rate), FIELD_DOUBLE, .max = 1e6, .unit = "1/s", .preset = "the world's rate",
             .doc = "Snapshots a second of world time, one a tick at most; 0 for none."},
            {WANTS(events), FIELD_CHOICES, FIELD_OPTIONAL, WORDS("collide", "separate", "sensor", "break", "sleep"),
             .preset = "none", .doc = "The events to send as well."},
            {WANTS(min_speed), FIELD_FLOAT, .max = 2 * ORR_SPEED_MAX, .unit = "m/s", .preset = "0",
             .doc = "No collide is sent for a slower approach."},
            {WANTS(bodies), FIELD_BODIES, FIELD_OPTIONAL, .preset = "all", .doc = "Only these bodies' events."},
            {WANTS(precision), FIELD_DOUBLE, .min = 1e-9, .max = 1000, .unit = "m", .preset = "0.0001",
             .doc = "The numbers in a snapshot are multiples of this."},
            {MEMBER(subscribe_args, format), FIELD_CHOICE, WORDS("json"), .preset = "json", .doc = "Of snapshots."},
            {MEMBER(subscribe_args, delta), FIELD_BOOL, .preset = "false",
             .doc = "Must be false: this version sends whole snapshots."},
            {"region", 0, FIELD_REFUSED, .doc = "it is not available in this version; leave it out"})},

    {.name = "unsubscribe", .summary = "Ends this connection's subscription to a world, if it has one.",
     .example = "{'cmd':'unsubscribe'}", .flags = NEEDS_WORLD, .run = run_unsubscribe},

    {.name = "emit", .summary = "Sends a message event to a world's subscribers, in order with the rest.",
     .example = "{'cmd':'emit','data':{'score':[2,1]}}",
     .flags = NEEDS_WORLD, .args_size = sizeof(emit_args), .run = run_emit,
     FIELDS({MEMBER(emit_args, data), FIELD_JSON, FIELD_REQUIRED, .max = EMIT_BYTES_MAX,
             .doc = "Up to 64 KiB: scores, chat, input for a referee."})},
    {0},
};
// clang-format on
