// These commands list and cancel the ones that wait for their `at_tick`.
#include "auth/credentials.h"
#include "commands/commands.h"
#include "hub/hub.h"
#include "wal/checkpoint.h"

#include <inttypes.h>

typedef struct waiting_args {
    sim_schedule_filter filter;
    const char *player_name;
    bool all;
} waiting_args;

// A player reaches its own commands only.
static bool narrow_to_player(proto_call *self, sim_schedule_filter *filter) {
    const char *name = ((const waiting_args *)self->args)->player_name;
    if (!sim_needs_at_most_one(filter->player != 0, "player", name, "player_name", self->error)) return false;
    if (name) filter->player = proto_player_number(name);
    if (self->actor.player == 0) return true;
    if (filter->player != 0 && filter->player != self->actor.player) {
        return FAIL(self->error, FORBIDDEN, "player", "a player sees and cancels only its own waiting commands");
    }
    filter->player = self->actor.player;
    return true;
}

static bool run_waiting(proto_call *self) {
    sim_schedule_filter filter = ((const waiting_args *)self->args)->filter;
    if (!narrow_to_player(self, &filter)) return false;
    hub_unlock(self->hub);
    proto_schedule_write(self->reply, "waiting", &self->world->sim, filter);
    hub_lock(self->hub);
    return true;
}

static bool check_cancel(proto_call *self) {
    const waiting_args *args = self->args;
    const int given = (args->filter.ticket != 0) + (args->filter.player != 0 || args->player_name) + args->all;
    return given == 1 || FAIL(self->error, given == 0 ? MISSING_FIELD : BAD_VALUE, "ticket",
                              "cancel needs just one of ticket, player and \"all\":true");
}

static bool run_cancel(proto_call *self) {
    sim_schedule_filter filter = ((const waiting_args *)self->args)->filter;
    if (!narrow_to_player(self, &filter)) return false;
    const sim_origin origin = proto_call_origin(self);
    size_t count = 0;
    hub_unlock(self->hub);
    const bool ok = sim_schedule_cancel(&self->world->sim, &origin, filter, &count, self->error);
    hub_lock(self->hub);
    if (count == 0 && filter.ticket != 0) {
        return FAIL(self->error, NOT_FOUND, "ticket",
                    "no command%s with ticket %" PRIu64 " is waiting; waiting lists them",
                    self->actor.player != 0 ? " of this player's" : "", filter.ticket);
    }
    proto_json_integer(self->reply, "cancelled", count);
    return ok;
}

#define FILTER(member) .name = #member, .offset = offsetof(waiting_args, filter.member), FIELD_COUNT, .min = 1

#define BY_NAME MEMBER(waiting_args, player_name), FIELD_TEXT, .max = PLAYER_NAME_MAX

// clang-format off
const proto_command proto_scheduled_commands[] = {
    {.name = "waiting", .summary = "Lists the commands that wait for their at_tick. A player sees only its own.",
     .reply = "waiting: ticket, client, player, player_name and command of each, in the order they will run",
     .reply_type = "waiting: { ticket: number; client: number; player?: number; player_name?: string; "
                   "command: Record<string, unknown> }[]",
     .example = "{'cmd':'waiting'}",
     .flags = NEEDS_WORLD | FOR_PLAYERS, .args_size = sizeof(waiting_args), .run = run_waiting,
     FIELDS({FILTER(player), .default_text = "everyone", .doc = "Only those of the player with this number."},
            {BY_NAME, .doc = "Or of the one whose token was issued with this name."})},

    {.name = "cancel", .summary = "Fails commands that wait for their at_tick. A player cancels only its own.",
     .reply = "cancelled: how many", .reply_type = "cancelled: number", .example = "{'cmd':'cancel','all':true}",
     .flags = NEEDS_WORLD | FOR_PLAYERS | REDONE, .args_size = sizeof(waiting_args), .check = check_cancel,
     .run = run_cancel,
     FIELDS({FILTER(ticket), .doc = "One command, by the number that its reply gave."},
            {FILTER(player), .doc = "Or all those of the player with this number."},
            {BY_NAME, .doc = "Or of the one whose token was issued with this name."},
            {MEMBER(waiting_args, all), FIELD_BOOL, .default_text = "false", .doc = "Or all of them."})},
    {0},
};
// clang-format on
