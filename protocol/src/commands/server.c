// What a client can ask of the server itself. None of these claims a world, so none waits for a step or a tick.
#include "auth/acl.h"
#include "commands/commands.h"
#include "hub/hub.h"
#include "hub/session.h"

#include <stdlib.h>
#include <string.h>

enum { PROTOCOL_VERSION = 1 };

static const field limit_fields[] = {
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

static bool run_hello(call *self) {
    const char *token = ((const hello_args *)self->args)->token;
    const pass shown = token ? pass_for(self->hub->tokens, token) : self->session->pass;
    if (shown.role == ROLE_NONE) {
        return FAIL(self->why, UNAUTHORIZED, "token", "%s",
                    token ? "this server does not know that token" : NEEDS_TOKEN);
    }
    json_out *out = self->reply;
    json_text(out, "version", self->hub->version);
    json_integer(out, "protocol", PROTOCOL_VERSION);
    json_integer(out, "physics", ORR_PHYSICS);
    json_text(out, "kernel", orr_kernel_name(self->hub->kernel));
    sender_write(out, (sender){self->client, shown.player});
    json_text(out, "role", role_names[shown.role]);
    json_begin_object(out, "limits");
    fields_write(out, limit_fields, &self->hub->limits, 0);
    json_end_object(out);
    json_begin_list(out, "scenes");
    for (size_t i = 0; proto_scene_name(i); i++) json_text(out, NULL, proto_scene_name(i));
    json_end_list(out);
    return (!out->failed && session_change_pass(self->session, &shown)) || FAIL_FOR_MEMORY(self->why);
}

typedef struct issue_args {
    const char *player;
} issue_args;

static bool run_issue(call *self) {
    if (!self->hub->tokens) {
        return FAIL(self->why, FORBIDDEN, NULL, "this server lets in everyone; start it with tokens to issue more");
    }
    char token[PROTO_TOKEN_MAX + 1];
    const char *name = ((const issue_args *)self->args)->player;
    json_integer(self->reply, "player", pass_issue(&self->session->pass, name, self->envelope->world, token));
    json_text(self->reply, "token", token);
    return true;
}

static bool run_ping(call *self) {
    if (!self->world) return !self->envelope->world || call_refuse_no_world(self);
    const world_summary summary = world_summary_of(self->world);
    json_integer(self->reply, "tick", summary.tick);
    json_double(self->reply, "time", summary.time);
    return true;
}

// ---- worlds

static int compare_names(const void *left, const void *right) {
    return strcmp((*(world *const *)left)->name, (*(world *const *)right)->name);
}

static void write_world(json_out *out, const world *home) {
    const world_summary summary = world_summary_of(home);
    json_begin_object(out, NULL);
    json_text(out, "world", home->name);
    json_integer(out, "tick", summary.tick);
    json_integer(out, "body_count", summary.bodies);
    json_integer(out, "subscriber_count", watch_subscriber_count(home));
    json_bool(out, "paused", summary.paused);
    json_bool(out, "asleep", summary.asleep);
    json_end_object(out);
}

static bool run_worlds(call *self) {
    const table *all = &self->hub->worlds;
    world **sorted = field_reader_allocate(&self->reader, all->count * sizeof *sorted);
    if (!sorted) return false;
    for (size_t i = 0, cursor = 0; i < all->count; i++) sorted[i] = table_next(all, &cursor);
    qsort(sorted, all->count, sizeof *sorted, compare_names);
    json_begin_list(self->reply, "worlds");
    for (size_t i = 0; i < all->count; i++) {
        const world *each = sorted[i];
        const bool is_there = each->listed && !world_is_abandoned(each);
        if (is_there && pass_covers(&self->session->pass, each->name)) write_world(self->reply, each);
    }
    json_end_list(self->reply);
    return true;
}

// ---- help

typedef struct help_args {
    const char *command;
} help_args;

static void write_example(json_out *out, const char *example) {
    json_raw(out, "example", "");
    for (const char *at = example; *at; at++) json_append(out, *at == '\'' ? "\"" : at, 1);
}

static void explain(json_out *out, const command *row) {
    field room[4];
    json_text(out, "command", row->name);
    json_text(out, "summary", row->summary);
    json_begin_list(out, "fields");
    fields_explain(out, command_fields(row, room));
    json_end_list(out);
    if (row->reply) json_text(out, "reply", row->reply);
    write_example(out, row->example);
}

static bool run_help(call *self) {
    const char *name = ((const help_args *)self->args)->command;
    if (name) {
        const command *row = command_named(name, "command", self->why);
        if (row) explain(self->reply, row);
        return row != NULL;
    }
    json_begin_list(self->reply, "commands");
    for (size_t i = 0; command_at(i); i++) {
        json_begin_object(self->reply, NULL);
        json_text(self->reply, "name", command_at(i)->name);
        json_text(self->reply, "summary", command_at(i)->summary);
        json_end_object(self->reply);
    }
    json_end_list(self->reply);
    return true;
}

// clang-format off
const command server_commands[] = {
    {.name = "hello", .summary = "Shows a token, and says what this server is.", .example = "{'cmd':'hello'}",
     .reply_type = "version: string; protocol: number; physics: number; kernel: string; client: number; "
                   "limits: Record<string, number>; scenes: string[]; role: string; player?: number",
     .reply = "version, protocol, physics, kernel, limits, scenes; this connection's client number, role and player",
     .flags = FOR_STRANGERS, .args_size = sizeof(hello_args), .run = run_hello,
     FIELDS({MEMBER(hello_args, token), FIELD_TEXT, .max = PROTO_TOKEN_MAX, .preset = "the one shown before",
             .doc = "Decides what this connection may do. A server with no tokens takes any."})},

    {.name = "issue", .summary = "Makes a player's token: for world, if given, else for all of this token's worlds.",
     .example = "{'cmd':'issue','player':'ann','world':'main'}", .reply_type = "player: number; token: string",
     .reply = "token: good for as long as the issuer's is; player: the number that stands for the name",
     .flags = FOR_ADMINS, .args_size = sizeof(issue_args), .run = run_issue,
     FIELDS({MEMBER(issue_args, player), FIELD_WORLD, FIELD_REQUIRED,
             .doc = "A name, written as a world's is. All tokens for one name own the same bodies."})},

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
     FIELDS({MEMBER(help_args, command), FIELD_TEXT, .max = 64, .preset = "all", .doc = "The command to explain."})},
    {0},
};
// clang-format on
