/// Runs a log's commands again, in a world that may not be where it was when they first ran. Whatever has changed, each
/// acts on the entities that it meant, or else fails; and one that fails still uses up its ids and its names.
#ifndef ORRERY_PROTOCOL_REPLAY_REDO_H
#define ORRERY_PROTOCOL_REPLAY_REDO_H

#include "hub/world.h"

typedef struct open_grab {
    uint64_t client;
    orr_grab_id id;
} open_grab;

typedef struct redoer {
    proto_world *world;
    bool lacks_notes; ///< Whether the log is of version 1, which does not say what its commands resolved.
    bool diverged;    ///< Whether bodies may be elsewhere than they were.
    /// For such a log, these are all the grabs that may still have been held. Some may not exist here.
    ARRAY_OF(open_grab) grabs;
} redoer;

/// Starts afresh, on the world of a checkpoint. @return False if memory ran out.
bool proto_redo_begin(redoer *self, proto_world *world, bool lacks_notes);
void proto_redo_end(redoer *self);

// After a failure with the code `limit` the log cannot be followed further. After any other, it can.

/// Runs a command that had succeeded, with its record's `resolved`, which may be NULL. A batch is run one command at a
/// time, so that one which fails now does not take the rest with it.
bool proto_redo_command(redoer *self, sim_actor actor, const cJSON *json, const cJSON *notes, sim_error *error);

/// Runs a waiting command of which the log does not say whether it succeeded. @return False if it had to be skipped.
bool proto_redo_unknown_outcome(redoer *self, sim_actor actor, const cJSON *json, sim_error *error);

#endif
