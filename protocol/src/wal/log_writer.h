/// The write-ahead log observes a world. It writes each change before that is kept, and refuses one that it cannot
/// write. The functions here are called with the hub's lock, and give it up while they encode.
#ifndef ORRERY_PROTOCOL_WAL_LOG_WRITER_H
#define ORRERY_PROTOCOL_WAL_LOG_WRITER_H

#include "runtime/runtime.h"
#include "wal/edit_record.h"
#include "json/number.h"

typedef struct proto_log_writer {
    sim_observer observer;
    proto_runtime *runtime;
    sim_world *world;
    bool wanted; ///< Whether the world is one to keep a log of, if the host has a sink.

    void *log;          ///< The sink's handle.
    bool in_step;       ///< Whether the log leads to the world as it is. If not, it goes on with a checkpoint.
    bool ended;         ///< Whether the world is being destroyed, or has become temporary.
    uint64_t seq, tick; ///< These are as in the latest record.
    double dt;          ///< The length of every tick since then.
    char dt_text[NUMBER_SIZE_MAX + 1];  ///< Writing 1/60 anew would be most of what a record costs.
    uint64_t hashed_tick;               ///< The latest tick that has a hash.
    unsigned steps;                     ///< How many steps have run since a hash was last tried.
    bool wants_flush, wants_checkpoint; ///< They say what the host has asked for.

    proto_edit_record record; ///< The open transaction.
} proto_log_writer;

/// The log must be the last observer that approves changes.
void proto_log_attach(proto_log_writer *self);

// These three fail with `io`, or for memory.

/// Writes a checkpoint of `next`, which the world is about to become or to be registered as.
bool proto_log_state(proto_log_writer *self, const sim_world *next, sim_error *error);

/// A step calls this at both of its ends, before it pauses the world.
bool proto_log_step(proto_log_writer *self, sim_error *error);

bool proto_log_end(proto_log_writer *self, sim_error *error);

/// Records that the host is about to pause the world, which cannot be refused.
void proto_log_note_pause(proto_log_writer *self);

/// Does what the host has asked for since this was last called.
void proto_log_meet_requests(proto_log_writer *self);

#endif
