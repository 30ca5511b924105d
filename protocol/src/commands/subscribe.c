// These commands subscribe to a world.
#include "commands/commands.h"
#include "hub/session.h"

#include <string.h>

static void prepare_subscribe(void *args) {
    *(subscription_options *)args = (subscription_options){.rate = -1};
}

static bool check_subscribe(proto_call *self) {
    const region *area = &((const subscription_options *)self->args)->filter.region;
    return (area->min.x <= area->max.x && area->min.y <= area->max.y) ||
           FAIL(self->error, BAD_VALUE, "region", "region must have its min below and to the left of its max");
}

static bool run_subscribe(proto_call *self) {
    const subscription_options *options = self->args;
    if (options->format == FORMAT_INPUTS && !proto_input_stream_is_allowed(&self->world->sim, self->error))
        return false;
    proto_subscriber joining = {&self->session->outbox, &self->session->subscriptions, self->account,
                                .actor = self->actor};
    memcpy(joining.player_name, self->session->credentials.name, sizeof joining.player_name);
    return proto_publisher_subscribe(&self->world->publisher, &joining, options, self->error);
}

static bool run_unsubscribe(proto_call *self) {
    subscription *existing = proto_publisher_find(&self->world->publisher, &self->session->subscriptions);
    if (existing) proto_session_unsubscribe(existing);
    return true;
}

#define FILTER(member) .name = #member, .offset = offsetof(subscription_options, filter.member)

// clang-format off
const proto_command proto_subscribe_commands[] = {
    {.name = "subscribe", .summary = "Sends a world event, then changes, snapshots and the events asked for.",
     .example = "{'cmd':'subscribe','rate':20,'events':['collide','sleep']}",
     .flags = NEEDS_WORLD | FOR_WATCHERS, .args_size = sizeof(subscription_options), .prepare = prepare_subscribe,
     .check = check_subscribe, .run = run_subscribe,
     FIELDS({MEMBER(subscription_options, rate), FIELD_DOUBLE, .max = 1e6, .unit = "1/s",
             .default_text = "the world's rate",
             .doc = "Snapshots a second of world time, one a tick at most; 0 for none."},
            {MEMBER(subscription_options, events), FIELD_MANY_CHOICES, FIELD_OPTIONAL,
             WORDS("collide", "separate", "sensor", "break", "sleep", "join", "leave", "player_join", "player_leave",
                   "rules", "state"),
             .default_text = "none", .doc = "The events to send as well."},
            {MEMBER(subscription_options, min_speed), FIELD_FLOAT, .max = 2 * ORR_SPEED_MAX, .unit = "m/s",
             .default_text = "0", .doc = "No collide is sent for a slower approach."},
            {MEMBER(subscription_options, bodies), FIELD_BODIES, FIELD_OPTIONAL, .default_text = "all",
             .doc = "Only these bodies' events."},
            {FILTER(region), FIELD_OBJECT, FIELD_OPTIONAL, .default_text = "everywhere",
             .doc = "Snapshots show only the bodies whose pos is in this box, and tell which entered and left.",
             FIELDS({MEMBER(region, min), FIELD_POS, FIELD_REQUIRED, .unit = "m", .doc = "The lower left corner."},
                    {MEMBER(region, max), FIELD_POS, FIELD_REQUIRED, .unit = "m", .doc = "The upper right corner."})},
            {MEMBER(subscription_options, format), FIELD_CHOICE, WORDS("json", "binary", "inputs"),
             .default_text = "json",
             .doc = "Of snapshots. All other messages are JSON. With inputs, a client that predicts is sent the exact "
                    "state and then what was done to it, in place of all that follows from that."},
            {MEMBER(subscription_options, delta), FIELD_BOOL, .default_text = "false",
             .doc = "Whether a snapshot lists only the bodies that changed since the last one sent."},
            {FILTER(precision), FIELD_DOUBLE, .min = 1e-9, .max = 1000, .unit = "m",
             .default_text = "0.0001 for JSON, 0.001 for binary",
             .doc = "The numbers in a snapshot are multiples of this."},
            {MEMBER(subscription_options, lean), FIELD_BOOL, .default_text = "false",
             .doc = "Leaves out defaults, and from a change all that is as it was or outside the region. "
                    "A large world event comes in parts."})},

    {.name = "unsubscribe", .summary = "Ends this connection's subscription to a world, if it has one.",
     .example = "{'cmd':'unsubscribe'}", .flags = NEEDS_WORLD | FOR_WATCHERS, .run = run_unsubscribe},
    {0},
};
// clang-format on
