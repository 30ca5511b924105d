/// The schedule holds the commands that wait for their tick. Those for tick T run just before the world goes from T to
/// T + 1, in the order in which they came.
#ifndef ORRERY_SIMULATION_SCHEDULE_H
#define ORRERY_SIMULATION_SCHEDULE_H

#include "simulation/edits/edits.h"

/// A scheduled command is a list of edits that are applied as one transaction.
typedef struct sim_scheduled {
    uint64_t tick;
    sim_origin origin; ///< Its `ticket` is the command's number in its world, from 1.
    sim_edit_list edits;
    const char *tag; ///< The text by which the actor knows the command, or NULL. The simulation never reads it.
    size_t bytes;    ///< The memory that it is charged to the worlds' budget and the origin's account.
} sim_scheduled;

/// Adds a command, which gets the next ticket unless it has one. Its texts are copied, and its edits are taken
/// over whether or not it is accepted.
bool sim_schedule_add(sim_world *world, sim_scheduled command, sim_error *error);

/// A filter selects the commands with this ticket and of this player. A member that is 0 allows any.
typedef struct sim_schedule_filter {
    uint64_t ticket, player;
} sim_schedule_filter;

bool sim_schedule_selects(sim_schedule_filter filter, const sim_scheduled *command);
size_t sim_schedule_count(const sim_world *world, sim_schedule_filter filter);

/// Gives UINT64_MAX if nothing waits.
uint64_t sim_schedule_next_tick(const sim_world *world);

/// Gives the next command if its tick has come, and otherwise NULL.
const sim_scheduled *sim_schedule_due(const sim_world *world);

void sim_schedule_run_due(sim_world *world);

/// Takes out the next command without running it, and tells no observer.
void sim_schedule_pop(sim_world *world);

/// Fails the selected commands. `reason` reads on from "because".
void sim_schedule_fail(sim_world *world, sim_schedule_filter filter, const char *reason);

/// Does the same at an actor's request, which the observers may refuse. It sets `count` to how many there were.
bool sim_schedule_cancel(sim_world *world, const sim_origin *origin, sim_schedule_filter filter, size_t *count,
                         sim_error *error);

#endif
