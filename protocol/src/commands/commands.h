/// The command table. A command is one row and one function: the row does the checking and the explaining, so the
/// handler sees only typed, valid values.
#ifndef ORRERY_PROTOCOL_COMMAND_H
#define ORRERY_PROTOCOL_COMMAND_H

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
typedef struct call {
    const struct command *command;
    const cJSON *json;
    const char *text; ///< What `json` was parsed from. NULL in a world that is being built or replayed.
    envelope *envelope;
    void *args;

    proto_hub *hub;
    world *world;           ///< NULL if there is none. A handler that destroys it or turns to another says so here.
    uint64_t client;        ///< 0 in a scene.
    uint64_t player;        ///< As in a sender.
    budget *account;        ///< That of a play or watch token, whose limits then apply; or NULL.
    proto_session *session; ///< NULL unless the command is being answered.
    bool later;             ///< Whether it gives `at_tick`.
    bool may_join;          ///< Whether it is to use its world if that exists, and not make it.

    resolution *resolved;  ///< NULL unless the command is for a log, or from one.
    uint64_t cpu_began_ns; ///< See call_has_time.
    field_reader reader;
    json_out *reply;
    fault *why;
} call;

typedef struct command {
    const char *name;
    const char *summary;
    const char *reply;      ///< What the reply holds besides `ok`, `id` and `tick`, or NULL.
    const char *reply_type; ///< The same as TypeScript members, for protocol.d.ts, whose types it may name.
    const char *example;    ///< With ' for ", so that it can be read here.
    unsigned flags;
    const field *fields;
    size_t args_size;
    void (*prepare)(void *args); ///< Sets the defaults that are not zero. May be NULL.
    bool (*check)(call *self);   ///< What the fields must satisfy together, whatever the world holds. May be NULL.
    /// Tells how many ids of each kind it gives out, from its form alone. NULL if it gives none.
    void (*creates)(const call *self, uint64_t counts[THING_KINDS]);
    bool (*run)(call *self);
} command;

/// Each ends with a row that has no name.
extern const command world_commands[], time_commands[], saving_commands[], expect_commands[], body_commands[],
    query_commands[], link_commands[], grab_commands[], soft_commands[], waiting_commands[], watch_commands[],
    server_commands[];

/// Walks the whole table. @return NULL past the last.
const command *command_at(size_t index);

/// In any letter case. `field` is to blame if there is none.
const command *command_named(const char *name, const char *field, fault *why);

/// The command that an object's `cmd` names, or NULL.
const command *command_of(const cJSON *json, fault *why);

/// All that a command takes: its own fields and the envelope's. `room` is what the result is built in.
const field *command_fields(const command *self, field room[4]);

/// Reads and checks the call's JSON, looking up its bodies and links unless `form_only`. Follow it with call_free.
bool call_read(call *self, bool form_only);
void call_free(call *self);

/// Writes `tick` and runs the handler. The handler of a command that edits, or may be in a batch, runs with the hub
/// unlocked. Any other starts with the lock, and gives it up around its long parts.
bool call_run(call *self);

/// The same, and if the command edits, takes it all back unless it succeeds and can be answered and logged.
bool call_run_whole(call *self);

sender call_sender(const call *self);

/// Whether the call gives this field, and not as null.
bool call_has(const call *self, const char *name);

/// Refuses unless `object` gives exactly one of two fields.
bool needs_one_of(const cJSON *object, const char *owner, const char *first, const char *second, fault *why);

/// Refuses if `object` gives both.
bool needs_at_most_one(const cJSON *object, const char *first, const char *second, fault *why);

/// Refuses a command that is to run in the call's world but names another.
bool call_stays_in_world(const call *self);

/// For a call that needs a world and has none. @return False.
bool call_refuse_no_world(const call *self);

// These three throw the reply away.

bool command_run_in_scene(world *home, const cJSON *json, fault *why);

/// Runs a command that waited for its tick.
bool command_run_due(world *home, const appointment *due, resolution *resolved, fault *why);

/// Runs a command from a log or from history again, in a world that is not listed.
bool command_redo(world *home, sender who, const cJSON *json, resolution *resolved, fault *why);

#endif
