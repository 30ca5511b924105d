/// In the command table, a command is one row and one function: the row does the checking and the explaining, so the
/// handler sees only typed, valid values.
#ifndef ORRERY_PROTOCOL_COMMANDS_COMMANDS_H
#define ORRERY_PROTOCOL_COMMANDS_COMMANDS_H

#include "hub/world.h"
#include "schema/schema.h"

enum {
    NEEDS_WORLD = 1,         ///< It fails if there is none, and waits for a step there to end.
    ENDS_STEP = 2,           ///< It does not wait for a step, but ends it.
    EDITS = 4,               ///< It runs as a transaction.
    IN_BATCH = 8,            ///< It may be one of a batch's commands.
    IN_SCENE = 16,           ///< It may be in a scene's script.
    TAKES_AT_TICK = 32,      ///< It may be scheduled.
    BY_AXIS = 64,            ///< Its vectors may leave out one axis.
    CHOOSES_WORLD = 128,     ///< If it fails, the connection has no current world.
    WRITES_TICK = 256,       ///< Its handler writes the reply's `tick`.
    REDONE = 512,            ///< It lacks EDITS, and yet a log may hold it, to be run again.
    READS_SUMMARY = 1 << 10, ///< It reports on its world without claiming it, once that has been recovered.
    LISTS_WORLDS = 1 << 11,  ///< It waits until every stored world has been recovered.

    // Reading a world is for the role watch, editing it for play, and all else for admin, unless one of these flags
    // says otherwise.
    FOR_STRANGERS = 1 << 12,
    FOR_WATCHERS = 1 << 13,
    FOR_PLAYERS = 1 << 14,
    FOR_ADMINS = 1 << 15,

    FOR_INPUT = 1 << 20,    ///< It is for the role input.
    OWNS_AT_TICK = 1 << 21, ///< Its `at_tick` is one of its own fields, and does not schedule it.
    IN_RULES = 1 << 22,     ///< Rules may use it, as they may any that is IN_BATCH.
    COSTS_WORLD = 1 << 23,  ///< Its work may grow with the whole world, and rules are charged for that.

    READS = NEEDS_WORLD | IN_BATCH | IN_SCENE,
    WRITES = READS | EDITS,
};

/// The envelope is the fields that all commands share.
typedef struct envelope {
    const char *cmd;
    const char *world;
    uint64_t at_tick;
} envelope;

/// A call is one command being run.
typedef struct proto_call {
    const struct proto_command *command;
    const cJSON *json;
    const char *text; ///< The text that `json` was parsed from, or NULL if no log can need it.
    envelope *envelope;
    void *args;
    sim_values values; ///< These are `args`, with their marks.

    proto_hub *hub;
    proto_world *world; ///< It may be NULL. A handler that destroys the world or turns to another says so here.
    sim_actor actor;
    const char *player_name; ///< The name in the actor's token, or NULL.
    sim_budget *account;     ///< The account of a token that is no admin's, whose limits then apply; or NULL.
    proto_session *session;  ///< It is NULL unless the command is being answered.
    bool later;              ///< Whether it is to wait for its `at_tick`.
    bool may_join;           ///< Whether it is to use its world if that exists, and not make it.
    bool form_only;          ///< Whether it is being read, and is not going to run now.
    bool replayed;           ///< Whether it comes from a log.

    size_t batch_index;       ///< Its index in a batch, or NOWHERE.
    proto_note_reader *notes; ///< The notes that a log has for it, or NULL.
    sim_edit_list edits;      ///< The edits of a command that is to be scheduled.
    sim_edit_list *collected; ///< Its own edit goes here if it is to be scheduled. Otherwise this is NULL.
    proto_reader reader;
    proto_json *reply;
    sim_error *error;
} proto_call;

typedef struct proto_command {
    const char *name;
    const char *summary;
    const char *reply;      ///< It describes what the reply holds besides `ok`, `id` and `tick`, or is NULL.
    const char *reply_type; ///< It says the same as TypeScript members, for protocol.d.ts, whose types it may name.
    const char *example;    ///< It has ' for ", so that it can be read here.
    unsigned flags;

    /// This is the edit that the command makes, or NULL. That stands in for each of the members below that is left out.
    /// A row that has fields of its own must have the edit's values at the start of its arguments.
    const sim_edit_type *edit;
    const sim_field *fields;
    size_t args_size;
    void (*prepare)(void *args);     ///< It sets the defaults that are not zero, and may be NULL.
    bool (*check)(proto_call *self); ///< It checks the fields together, whatever the world holds, and may be NULL.
    bool (*run)(proto_call *self);
} proto_command;

// ---- The table (table.c and lookup.c)

/// A table is a list of sections that ends with NULL, and a section ends with a row that has no name. Code that the
/// table leads to reaches it through the hub.
typedef const proto_command *const proto_command_sections[];
extern proto_command_sections proto_command_table;

extern const proto_command proto_edit_commands[], proto_query_commands[], proto_world_commands[], proto_time_commands[],
    proto_saving_commands[], proto_expect_commands[], proto_scheduled_commands[], proto_subscribe_commands[],
    proto_player_commands[], proto_rules_commands[], proto_server_commands[];

/// Walks a whole table. @return NULL past the last row.
const proto_command *proto_command_at(proto_command_sections table, size_t index);

/// Finds a command by its name in any letter case. `field` is to blame if there is none.
const proto_command *proto_command_named(proto_command_sections table, const char *name, const char *field,
                                         sim_error *error);

/// Finds the command that an object's `cmd` names.
const proto_command *proto_command_of(proto_command_sections table, const cJSON *json, sim_error *error);

// ---- Calls (call.c)

/// Gives all that a command takes: its own fields and the envelope's. The result is built in `buffer`.
const sim_field *proto_command_fields(const proto_command *self, sim_field buffer[4]);

/// Tells whether a command of this row is to be scheduled, and not run now.
bool proto_command_waits(const proto_command *self, const cJSON *json);

/// Reads and checks the call's JSON. Follow it with proto_call_free.
bool proto_call_read(proto_call *self, bool form_only);
void proto_call_free(proto_call *self);

/// Resolves the references among values that the call has read, if it is about to run. Only an edit is held to the
/// entities that its actor may act on.
bool proto_call_resolve(const proto_call *self, const sim_field *fields, sim_values values);

/// Writes `tick` and runs the handler. The handler of a command that edits, or may be in a batch, runs with the hub
/// unlocked. Any other starts with the lock, and gives it up around the simulation and other long parts.
bool proto_call_run(proto_call *self);

/// Does the same, and if the command edits, it undoes all unless it succeeds and can be answered and logged.
bool proto_call_run_whole(proto_call *self);

/// Calls `run` in a transaction, as is done for a command with EDITS. The hub must be unlocked.
bool proto_call_transact(proto_call *self, bool (*run)(proto_call *self));

/// Schedules a call that gives `at_tick` and has been read for its form. With a `ticket` of 0 it gets the next.
bool proto_call_schedule(proto_call *self, uint64_t ticket);

sim_origin proto_call_origin(const proto_call *self);

/// Applies the command's own edit, or another that is part of it.
bool proto_call_apply(proto_call *self);
bool proto_call_apply_edit(proto_call *self, const sim_edit *edit);

/// Refuses a command that is to run in the call's world but names another.
bool proto_call_stays_in_world(const proto_call *self);

/// Refuses a call that needs a world and has none. @return False.
bool proto_call_refuse_no_world(const proto_call *self);

/// Writes `inexact` if the world was read from a saved scene and will not go on bit for bit as the saved one would.
void proto_call_write_exactness(const proto_call *self);

/// Runs a command of a scene's script, and throws the reply away.
bool proto_command_run_in_scene(proto_world *world, const cJSON *json, sim_error *error);

/// Does the same for a command from a log. `batch_index` is its place in its record, and `notes` may be NULL.
bool proto_command_redo(proto_world *world, sim_actor actor, const cJSON *json, size_t batch_index,
                        proto_note_reader *notes, sim_error *error);

/// Tells whether a world would accept a command, and leaves it as it was. A command that may be in a batch is run and
/// undone. Any other, and one that gives `at_tick`, only has its fields checked.
bool proto_command_try(proto_world *world, sim_actor actor, const cJSON *json, sim_error *error);

/// Visits the figures that `stats` gives (queries.c).
bool proto_stats_visit(proto_world *world, sim_field_visitor *visit, void *context);

#endif
