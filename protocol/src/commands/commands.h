/// The command table. A command is one row and one function: the row does the checking and the explaining, so the
/// handler sees only typed, valid values.
#ifndef ORRERY_PROTOCOL_COMMANDS_COMMANDS_H
#define ORRERY_PROTOCOL_COMMANDS_COMMANDS_H

#include "hub/world.h"
#include "wal/log_notes.h"

enum {
    NEEDS_WORLD = 1,         ///< It fails if there is none, and waits for a step there to end.
    ENDS_STEP = 2,           ///< It does not wait for a step, but ends it.
    EDITS = 4,               ///< It runs between edit_begin and edit_end.
    IN_BATCH = 8,            ///< It may be one of a batch's commands.
    IN_SCENE = 16,           ///< It may be in a scene's script.
    TAKES_AT_TICK = 32,      ///< It may be put off.
    BY_AXIS = 64,            ///< Its vectors may leave out one axis.
    CHOOSES_WORLD = 128,     ///< If it fails, the connection has no current world.
    WRITES_TICK = 256,       ///< Its handler writes the reply's `tick`.
    REDONE = 512,            ///< Its handler writes it to the log, to be run again. An edit is written with no help.
    READS_SUMMARY = 1 << 10, ///< It tells of its world without claiming it, once that has been recovered.
    LISTS_WORLDS = 1 << 11,  ///< It waits until every stored world has been recovered.

    // Reading a world is for the role watch, editing it for play, and all else for admin, unless one of these says.
    FOR_STRANGERS = 1 << 12,
    FOR_WATCHERS = 1 << 13,
    FOR_PLAYERS = 1 << 14,
    FOR_ADMINS = 1 << 15,

    READS = NEEDS_WORLD | IN_BATCH | IN_SCENE,
    WRITES = READS | EDITS,
};

/// The fields that commands share.
typedef struct envelope {
    const char *cmd;
    const char *world;
    uint64_t at_tick;
} envelope;

/// One command being run.
typedef struct proto_call {
    const struct proto_command *command;
    const cJSON *json;
    const char *text; ///< What `json` was parsed from. NULL in a world that is being built or replayed.
    envelope *envelope;
    void *args;

    proto_hub *hub;
    proto_world *world;     ///< NULL if there is none. A handler that destroys it or turns to another says so here.
    uint64_t client;        ///< 0 in a scene.
    uint64_t player;        ///< As in a sender.
    sim_budget *account;    ///< That of a play or watch token, whose limits then apply; or NULL.
    proto_session *session; ///< NULL unless the command is being answered.
    bool later;             ///< Whether it gives `at_tick`.
    bool may_join;          ///< Whether it is to use its world if that exists, and not make it.

    resolution *resolved;  ///< NULL unless the command is for a log, or from one.
    uint64_t cpu_began_ns; ///< See call_has_time.
    field_reader reader;
    proto_json *reply;
    sim_error *error;
} proto_call;

typedef struct proto_command {
    const char *name;
    const char *summary;
    const char *reply;      ///< What the reply holds besides `ok`, `id` and `tick`, or NULL.
    const char *reply_type; ///< The same as TypeScript members, for protocol.d.ts, whose types it may name.
    const char *example;    ///< With ' for ", so that it can be read here.
    unsigned flags;
    const sim_field *fields;
    size_t args_size;
    void (*prepare)(void *args);     ///< Sets the defaults that are not zero. May be NULL.
    bool (*check)(proto_call *self); ///< What the fields must satisfy together, whatever the world holds. May be NULL.
    /// Tells how many ids of each kind it gives out, from its form alone. NULL if it gives none.
    void (*creates)(const proto_call *self, uint64_t counts[ENTITY_KINDS]);
    bool (*run)(proto_call *self);
} proto_command;

/// Each ends with a row that has no name.
extern const proto_command proto_world_commands[], proto_time_commands[], proto_saving_commands[],
    proto_expect_commands[], proto_body_commands[], proto_query_commands[], proto_link_commands[],
    proto_grab_commands[], proto_soft_commands[], proto_scheduled_commands[], proto_subscribe_commands[],
    proto_server_commands[];

/// Walks the whole table. @return NULL past the last.
const proto_command *proto_command_at(size_t index);

/// In any letter case. `field` is to blame if there is none.
const proto_command *proto_command_named(const char *name, const char *field, sim_error *error);

/// The command that an object's `cmd` names, or NULL.
const proto_command *proto_command_of(const cJSON *json, sim_error *error);

/// All that a command takes: its own fields and the envelope's. `room` is what the result is built in.
const sim_field *proto_command_fields(const proto_command *self, sim_field capacity[4]);

/// Reads and checks the call's JSON, looking up its bodies and links unless `form_only`. Follow it with call_free.
bool proto_call_read(proto_call *self, bool form_only);
void proto_call_free(proto_call *self);

/// Writes `tick` and runs the handler. The handler of a command that edits, or may be in a batch, runs with the hub
/// unlocked. Any other starts with the lock, and gives it up around its long parts.
bool proto_call_run(proto_call *self);

/// The same, and if the command edits, takes it all back unless it succeeds and can be answered and logged.
bool proto_call_run_whole(proto_call *self);

sim_actor proto_call_actor(const proto_call *self);

/// Whether the call gives this field, and not as null.
bool proto_call_has(const proto_call *self, const char *name);

/// Refuses unless `object` gives exactly one of two fields.
bool proto_needs_one_of(const cJSON *object, const char *owner, const char *first, const char *second,
                        sim_error *error);

/// Refuses if `object` gives both.
bool proto_needs_at_most_one(const cJSON *object, const char *first, const char *second, sim_error *error);

/// Refuses a command that is to run in the call's world but names another.
bool proto_call_stays_in_world(const proto_call *self);

/// For a call that needs a world and has none. @return False.
bool proto_call_refuse_no_world(const proto_call *self);

// These three throw the reply away.

bool proto_command_run_in_scene(proto_world *world, const cJSON *json, sim_error *error);

/// Runs a command that waited for its tick.
bool proto_command_run_due(proto_world *world, const sim_scheduled *due, resolution *resolved, sim_error *error);

/// Runs a command from a log or from history again, in a world that is not listed.
bool proto_command_redo(proto_world *world, sim_actor actor, const cJSON *json, resolution *resolved, sim_error *error);

#endif
