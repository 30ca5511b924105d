// These commands are about the server itself. None of them claims a world, so none waits for a step or a tick.
#include "commands/acl.h"
#include "commands/commands.h"
#include "hub/hub.h"
#include "hub/session.h"

#include <stdlib.h>
#include <string.h>

enum { PROTOCOL_VERSION = 1 };

static const sim_field limit_fields[] = {
    {MEMBER(proto_limits, message_bytes), .type = FIELD_COUNT},
    {MEMBER(proto_limits, nesting), .type = FIELD_COUNT},
    {MEMBER(proto_limits, values), .type = FIELD_COUNT},
    {MEMBER(proto_limits, bodies), .type = FIELD_COUNT},
    {MEMBER(proto_limits, links), .type = FIELD_COUNT},
    {MEMBER(proto_limits, step_ticks), .type = FIELD_COUNT},
    {MEMBER(proto_limits, worlds), .type = FIELD_COUNT},
    {MEMBER(proto_limits, connections), .type = FIELD_COUNT},
    {MEMBER(proto_limits, waiting_commands), .type = FIELD_COUNT},
    {MEMBER(proto_limits, memory_bytes), .type = FIELD_COUNT},
    {MEMBER(proto_limits, backlog_bytes), .type = FIELD_COUNT},
    {MEMBER(proto_limits, input_bytes), .type = FIELD_COUNT},
    {MEMBER(proto_limits, output_bytes), .type = FIELD_COUNT},
    {MEMBER(proto_limits, command_rate), .type = FIELD_COUNT},
    {MEMBER(proto_limits, token_bytes), .type = FIELD_COUNT},
    {MEMBER(proto_limits, command_ms), .type = FIELD_COUNT},
    {0},
};

typedef struct hello_args {
    const char *token;
} hello_args;

static bool run_hello(proto_call *self) {
    const char *token = ((const hello_args *)self->args)->token;
    const proto_credentials shown =
        token ? proto_credentials_for(self->hub->tokens, token) : self->session->credentials;
    if (shown.role == ROLE_NONE) {
        return FAIL(self->error, UNAUTHORIZED, "token", "%s",
                    token ? "this server does not know that token, or it has expired" : NEEDS_TOKEN);
    }
    proto_json *out = self->reply;
    proto_json_text(out, "version", self->hub->version);
    proto_json_integer(out, "protocol", PROTOCOL_VERSION);
    proto_json_integer(out, "physics", ORR_PHYSICS);
    proto_json_text(out, "kernel", orr_kernel_name(self->hub->runtime.config.kernel));
    proto_json_actor(out, (sim_actor){self->actor.client, shown.player}, shown.name);
    proto_json_text(out, "role", proto_role_names[shown.role]);
    proto_json_begin_object(out, "limits");
    proto_fields_write(out, limit_fields, &self->hub->limits, NULL, 0);
    proto_json_end_object(out);
    proto_json_begin_list(out, "scenes");
    for (size_t i = 0; proto_scene_name(i); i++) proto_json_text(out, NULL, proto_scene_name(i));
    proto_json_end_list(out);
    return (!out->failed && proto_session_set_credentials(self->session, &shown)) || FAIL_FOR_MEMORY(self->error);
}

typedef struct issue_args {
    const char *player;
    unsigned role; ///< The index of its word.
    double expires;
} issue_args;

static bool run_issue(proto_call *self) {
    if (!self->hub->tokens) {
        return FAIL(self->error, FORBIDDEN, NULL, "this server lets in everyone; start it with tokens to issue more");
    }
    char token[PROTO_TOKEN_MAX + 1];
    const issue_args *args = self->args;
    const proto_grant grant = {args->player, self->envelope->world, ROLE_PLAY - args->role, args->expires};
    proto_credentials_issue(self->hub->tokens, &self->session->credentials, &grant, token);
    proto_json_integer(self->reply, "player", proto_player_number(args->player));
    proto_json_text(self->reply, "player_name", args->player);
    proto_json_text(self->reply, "token", token);
    return true;
}

static bool run_ping(proto_call *self) {
    if (!self->world) return !self->envelope->world || proto_call_refuse_no_world(self);
    const world_summary summary = proto_world_summary_of(self->world);
    proto_json_integer(self->reply, "tick", summary.tick);
    proto_json_double(self->reply, "time", summary.time);
    return true;
}

// ---- worlds

static int compare_names(const void *left, const void *right) {
    return strcmp((*(proto_world *const *)left)->sim.name, (*(proto_world *const *)right)->sim.name);
}

static void write_world(proto_json *out, const proto_world *world) {
    const world_summary summary = proto_world_summary_of(world);
    proto_json_begin_object(out, NULL);
    proto_json_text(out, "world", world->sim.name);
    proto_json_integer(out, "tick", summary.tick);
    proto_json_integer(out, "body_count", summary.bodies);
    proto_json_integer(out, "subscriber_count", proto_publisher_subscriber_count(&world->publisher));
    proto_json_bool(out, "paused", summary.paused);
    proto_json_bool(out, "asleep", summary.asleep);
    proto_json_end_object(out);
}

static bool run_worlds(proto_call *self) {
    const sim_map *all = &self->hub->worlds;
    proto_world **sorted = proto_reader_allocate(&self->reader, all->count * sizeof *sorted);
    if (!sorted) return false;
    for (size_t i = 0, cursor = 0; i < all->count; i++) sorted[i] = sim_map_next(all, &cursor);
    qsort(sorted, all->count, sizeof *sorted, compare_names);
    proto_json_begin_list(self->reply, "worlds");
    for (size_t i = 0; i < all->count; i++) {
        const proto_world *each = sorted[i];
        const bool is_there = each->registered && !proto_world_is_abandoned(each);
        if (is_there && proto_credentials_cover(&self->session->credentials, each->sim.name))
            write_world(self->reply, each);
    }
    proto_json_end_list(self->reply);
    return true;
}

// ---- help

typedef struct help_args {
    const char *command;
} help_args;

static void write_example(proto_json *out, const char *example) {
    proto_json_raw(out, "example", "");
    for (const char *at = example; *at; at++) proto_json_append(out, *at == '\'' ? "\"" : at, 1);
}

static void explain(proto_json *out, const proto_command *row) {
    sim_field buffer[4];
    proto_json_text(out, "command", row->name);
    proto_json_text(out, "summary", row->summary);
    proto_json_begin_list(out, "fields");
    proto_fields_explain(out, proto_command_fields(row, buffer));
    proto_json_end_list(out);
    if (row->reply) proto_json_text(out, "reply", row->reply);
    write_example(out, row->example);
}

static bool run_help(proto_call *self) {
    const char *name = ((const help_args *)self->args)->command;
    if (name) {
        const proto_command *row = proto_command_named(self->hub->commands, name, "command", self->error);
        if (row) explain(self->reply, row);
        return row != NULL;
    }
    proto_json_begin_list(self->reply, "commands");
    for (size_t i = 0; proto_command_at(self->hub->commands, i); i++) {
        proto_json_begin_object(self->reply, NULL);
        proto_json_text(self->reply, "name", proto_command_at(self->hub->commands, i)->name);
        proto_json_text(self->reply, "summary", proto_command_at(self->hub->commands, i)->summary);
        proto_json_end_object(self->reply);
    }
    proto_json_end_list(self->reply);
    return true;
}

// clang-format off
const proto_command proto_server_commands[] = {
    {.name = "hello", .summary = "Shows a token, and says what this server is.", .example = "{'cmd':'hello'}",
     .reply_type = "version: string; protocol: number; physics: number; kernel: string; client: number; "
                   "limits: Record<string, number>; scenes: string[]; role: string; player?: number; "
                   "player_name?: string",
     .reply = "version, protocol, physics, kernel, limits, scenes; this connection's client number, role, "
              "player and player_name",
     .flags = FOR_STRANGERS, .args_size = sizeof(hello_args), .run = run_hello,
     FIELDS({MEMBER(hello_args, token), FIELD_TEXT, .max = PROTO_TOKEN_MAX, .default_text = "the one shown before",
             .doc = "Decides what this connection may do. A server with no tokens takes any."})},

    {.name = "issue", .summary = "Makes a player's token: for world, if given, else for all of this token's worlds.",
     .example = "{'cmd':'issue','player':'ann','world':'main'}",
     .reply_type = "player: number; player_name: string; token: string",
     .reply = "token: good until it expires, while the issuer's is; player_name; player: the number that stands for it",
     .flags = FOR_ADMINS, .args_size = sizeof(issue_args), .run = run_issue,
     FIELDS({MEMBER(issue_args, player), FIELD_WORLD, FIELD_REQUIRED,
             .doc = "A name, written as a world's is. All tokens for one name own the same bodies."},
            {MEMBER(issue_args, role), FIELD_CHOICE, WORDS("play", "input", "watch"), .default_text = "play",
             .doc = "The role input may watch, join, leave, give input and emit to the rules."},
            {MEMBER(issue_args, expires), FIELD_DOUBLE, .min = 0.001, .max = 1e9, .unit = "s", .default_text = "never",
             .doc = "For how long from now it lets a connection in. One that is in by then stays."})},

    {.name = "ping", .summary = "Answers at once.", .example = "{'cmd':'ping'}",
     .reply_type = "tick?: number; time?: number",
     .reply = "tick and time of the current world, if there is one", .flags = FOR_WATCHERS | READS_SUMMARY,
     .run = run_ping},

    {.name = "worlds", .summary = "Lists the worlds, by name.", .example = "{'cmd':'worlds'}",
     .reply_type = "worlds: { world: string; tick: number; body_count: number; subscriber_count: number; "
                   "paused: boolean; asleep: boolean }[]",
     .reply = "worlds: world, tick, body_count, subscriber_count, paused and asleep of each",
     .flags = FOR_WATCHERS | LISTS_WORLDS, .run = run_worlds},

    {.name = "help", .summary = "Lists the commands, or explains one.", .example = "{'cmd':'help','command':'add'}",
     .reply = "commands: name and summary of each; or command, summary, fields, reply and example",
     .reply_type = "commands?: { name: string; summary: string }[]; command?: string; summary?: string; "
                   "fields?: Record<string, unknown>[]; reply?: string; example?: Record<string, unknown>",
     .flags = FOR_WATCHERS, .args_size = sizeof(help_args), .run = run_help,
     FIELDS({MEMBER(help_args, command), FIELD_TEXT, .max = 64, .default_text = "all",
             .doc = "The command to explain."})},
    {0},
};
// clang-format on
