/// The simulation decides when a world's rules are called, and a runner, which its host lends it, runs them.
///
/// Each call is a transaction of its own. It follows from the state and from edits that are recorded, so it is not
/// recorded itself: no observer is told of its edits or asked to approve them. It may run on any thread.
#ifndef ORRERY_SIMULATION_RULES_CALLS_H
#define ORRERY_SIMULATION_RULES_CALLS_H

#include "simulation/state/state.h"

typedef struct sim_call {
    sim_handler handler;
    const char *player;     ///< It is for on_join, on_leave and on_message, where it may be NULL.
    const char *data;       ///< It is for on_message, as JSON text.
    const orr_event *event; ///< It is for the handlers of events.
    const sim_timer *timer;
} sim_call;

/// A runner may keep what it likes in `calls.cache`, as long as that changes no result.
typedef struct sim_runner {
    /// Refuses a source that cannot run. Otherwise it sets a bit in `handlers` for each that is defined. The rules are
    /// `new` unless they are being read from a saved scene.
    bool (*compile)(sim_world *world, const sim_rules *rules, bool is_new, unsigned *handlers, sim_error *error);
    /// Refuses an input that the world's rules do not take.
    bool (*check_input)(sim_world *world, const char *data, sim_error *error);
    /// Gives their INPUT as JSON text, which the caller frees, or NULL if they have none.
    bool (*describe_input)(sim_world *world, char **form, sim_error *error);
    /// Makes one call, and subtracts its cost from `budget`. @return False if memory ran out.
    bool (*call)(sim_world *world, const sim_call *call, int64_t *budget);
    void (*release)(sim_world *world);
} sim_runner;

// ---- Between ticks. Each of these calls has a whole budget.

/// Has a handler called once the open transaction is committed. The texts are copied, and may be NULL.
bool sim_calls_announce(sim_world *world, sim_handler handler, const char *player, const char *data, sim_error *error);

/// Ends a transaction as sim_end does, and then makes the calls that it announced.
bool sim_finish(sim_world *world, bool keep, sim_error *error);

// ---- In a tick. Its calls share one budget. Only the last of these tells the observers.

void sim_calls_before_step(sim_world *world);

/// Calls the handlers of the step's events, and of the timers that are due.
void sim_calls_after_step(sim_world *world);

/// Gives the events of the tick that is ending. The engine itself has lost them if the rules have made an edit since.
const orr_event *sim_tick_events(const sim_world *world, uint32_t *count);

/// Tells the observers that calls have been made.
void sim_calls_tell(sim_world *world);

void sim_calls_end_tick(sim_world *world);

/// Gives the earliest tick that the world cannot leave without calling its rules, or UINT64_MAX.
uint64_t sim_calls_next_tick(const sim_world *world);

/// Has the runner free what it keeps for the world.
void sim_calls_forget_script(sim_world *world);

void sim_calls_free(sim_world *world);

#endif
