/// Writes a world's log. A change is written before it is kept, so one that cannot be written is refused. All of
/// this does nothing unless the hub has a scribe and the world is listed and not temporary.
#ifndef ORRERY_PROTOCOL_WAL_WAL_H
#define ORRERY_PROTOCOL_WAL_WAL_H

#include "simulation/base/error.h"
#include "simulation/state/actor.h"
#include "json/number.h"

struct resolution;
struct proto_world;

typedef struct proto_log_writer {
    void *log;          ///< The scribe's.
    bool in_step;       ///< Whether the log leads to the world as it is. If not, it goes on with a checkpoint.
    bool ended;         ///< The world is being destroyed, or has become temporary.
    uint64_t seq, tick; ///< Of the latest record.
    double dt;          ///< Of every tick since.
    char dt_text[NUMBER_SIZE_MAX + 1];  ///< Writing 1/60 anew would be most of what a record costs.
    uint64_t hashed_tick;               ///< The latest that has a hash.
    unsigned steps;                     ///< Since a hash was last tried.
    bool wants_flush, wants_checkpoint; ///< What the host has asked for.
} proto_log_writer;

/// Whether the world has a log, or is to have one.
bool proto_log_is_kept(const struct proto_world *world);

/// Call it before a change that is to be written only once it has been tried.
bool proto_log_prepare(struct proto_world *world, sim_error *error);

/// Each of these fails with `io`, or for memory. A command's text is one that has been parsed, and
/// `resolved` may be NULL.
bool proto_log_command(struct proto_world *world, sim_actor actor, const char *command,
                       const struct resolution *resolved, sim_error *error);
bool proto_log_paused(struct proto_world *world, bool paused, sim_error *error);
bool proto_log_step(struct proto_world *world, sim_error *error); ///< At both ends of one, before the world is paused.
bool proto_log_end(struct proto_world *world, sim_error *error);

/// The world is about to become, or to be listed as, `next`, which may be itself.
bool proto_log_state(struct proto_world *world, struct proto_world *next, sim_error *error);

/// These tell of what cannot be refused: a command of the server's own, and the outcome of one that was due. That
/// has failed if `resolved` is NULL.
void proto_log_note_command(struct proto_world *world, const char *command);
void proto_log_note_due(struct proto_world *world, uint64_t ticket, const struct resolution *resolved);

void proto_log_before_ticks(struct proto_world *world, double dt);
void proto_log_after_ticks(struct proto_world *world);

/// Writes the hash, unless this tick has one.
void proto_log_hash(struct proto_world *world);

/// Does what the host has asked for since the world was last settled.
void proto_log_meet_requests(struct proto_world *world);

/// The world has gone back to an earlier tick, as the latest record says.
void proto_log_restart(struct proto_world *world);

#endif
