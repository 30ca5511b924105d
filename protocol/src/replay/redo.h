/// Runs a log's commands again, in a world that may not be where it was when they first ran. Whatever has changed, each
/// acts on the things that it meant, or else fails; and one that fails still uses up its ids and its names.
#ifndef ORRERY_PROTOCOL_REDO_H
#define ORRERY_PROTOCOL_REDO_H

#include "hub/world.h"

typedef struct open_grab {
    uint64_t client;
    orr_grab_id id;
} open_grab;

typedef struct redoer {
    world *world;
    bool lacks_notes;         ///< Whether the log is of version 1, which does not say what its commands resolved.
    bool diverged;            ///< Whether bodies may be elsewhere than they were.
    LIST_OF(open_grab) grabs; ///< For such a log: all that may still have been held. Some may not exist here.
} redoer;

/// Starts afresh, on the world of a checkpoint. @return False if memory ran out.
bool redo_begin(redoer *self, world *home, bool lacks_notes);
void redo_end(redoer *self);

// After a failure with the code `limit` the log cannot be followed further. After any other, it can.

/// Runs a command that had succeeded, with its record's `resolved`, which may be NULL. A batch is run one command at a
/// time, so that one which fails now does not take the rest with it.
bool redo_command(redoer *self, sender who, const cJSON *json, const cJSON *notes, fault *why);

/// Runs a waiting command of which the log does not say whether it succeeded. @return False if it had to be skipped.
bool redo_unknown_outcome(redoer *self, const appointment *due, fault *why);

#endif
