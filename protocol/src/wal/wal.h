/// Writes a world's log. A change is written before it is kept, so one that cannot be written is refused. All of
/// this does nothing unless the hub has a scribe and the world is listed and not temporary.
#ifndef ORRERY_PROTOCOL_CHRONICLE_H
#define ORRERY_PROTOCOL_CHRONICLE_H

#include "simulation/base/error.h"
#include "simulation/state/actor.h"
#include "json/number.h"

struct resolution;
struct world;

typedef struct chronicle {
    void *log;          ///< The scribe's.
    bool in_step;       ///< Whether the log leads to the world as it is. If not, it goes on with a checkpoint.
    bool ended;         ///< The world is being destroyed, or has become temporary.
    uint64_t seq, tick; ///< Of the latest record.
    double dt;          ///< Of every tick since.
    char dt_text[NUMBER_SIZE_MAX + 1];  ///< Writing 1/60 anew would be most of what a record costs.
    uint64_t hashed_tick;               ///< The latest that has a hash.
    unsigned steps;                     ///< Since a hash was last tried.
    bool wants_flush, wants_checkpoint; ///< What the host has asked for.
} chronicle;

/// Whether the world has a log, or is to have one.
bool chronicle_is_kept(const struct world *home);

/// Call it before a change that is to be written only once it has been tried.
bool chronicle_prepare(struct world *home, fault *why);

/// Each of these fails with `io`, or for memory. A command's text is one that has been parsed, and
/// `resolved` may be NULL.
bool chronicle_command(struct world *home, sender who, const char *command, const struct resolution *resolved,
                       fault *why);
bool chronicle_paused(struct world *home, bool paused, fault *why);
bool chronicle_step(struct world *home, fault *why); ///< At both ends of one, before the world is paused.
bool chronicle_end(struct world *home, fault *why);

/// The world is about to become, or to be listed as, `next`, which may be itself.
bool chronicle_state(struct world *home, struct world *next, fault *why);

/// These tell of what cannot be refused: a command of the server's own, and the outcome of one that was due. That
/// has failed if `resolved` is NULL.
void chronicle_note_command(struct world *home, const char *command);
void chronicle_note_due(struct world *home, uint64_t ticket, const struct resolution *resolved);

void chronicle_before_ticks(struct world *home, double dt);
void chronicle_after_ticks(struct world *home);

/// Writes the hash, unless this tick has one.
void chronicle_hash(struct world *home);

/// Does what the host has asked for since the world was last settled.
void chronicle_meet_requests(struct world *home);

/// The world has gone back to an earlier tick, as the latest record says.
void chronicle_restart(struct world *home);

#endif
