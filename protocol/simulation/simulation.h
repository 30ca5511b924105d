/// The simulation is a world with its names and data, its scheduled commands and its edits. It needs only the engine,
/// libc and libm: it reads no clock, takes no lock and knows no encoding. One thread at a time may use a world.
#ifndef ORRERY_SIMULATION_SIMULATION_H
#define ORRERY_SIMULATION_SIMULATION_H

#include "simulation/schedule.h"

// ---- A world's life

/// Makes an empty world in place. @return False, with nothing to free, if memory ran out.
bool sim_init(sim_world *world, const sim_config *config, const char *name);

/// Frees what a world holds. It tells no observer.
void sim_free(sim_world *world);

/// Adds an observer after the others. It must last as long as the world.
void sim_observe(sim_world *world, sim_observer *observer, const sim_hooks *hooks);

/// Fixes those parts of an empty world's capacity that the values, a sim_capacity, give. It takes memory for them.
bool sim_fix_capacity(sim_world *world, sim_values values, sim_error *error);

void sim_set_paused(sim_world *world, bool paused);

/// Pauses or resumes at an actor's request, which the observers may refuse.
bool sim_request_paused(sim_world *world, bool paused, sim_error *error);

// ---- Marks and epochs

/// Makes the present state the one that a reset returns to.
bool sim_mark(sim_world *world, const sim_origin *origin, sim_error *error);

/// Begins a new epoch from the mark, without the grabs that clients held there.
bool sim_reset(sim_world *world, const sim_origin *origin, sim_error *error);

/// Begins a new epoch with all that `built` holds. That world is then fit only to be freed. `rewound` says that it is
/// this world as it was earlier.
void sim_take_over(sim_world *world, sim_world *built, bool rewound);

// The next three are for a world that has no observers yet. They return false if memory ran out.

bool sim_restore(sim_world *world, const sim_image *image);
bool sim_release_owned_grabs(sim_state *state, sim_budget *memory);

/// Makes an empty world a paused copy of another, marked where it starts. What clients owned there belongs to nobody.
bool sim_fork(sim_world *copy, const sim_world *original);

// ---- Ticks

/// Runs the commands that are due, takes the inputs that are, and runs one tick. @return False if memory ran out.
bool sim_advance(sim_world *world, double dt);

/// These are the three parts of sim_advance. The second runs the rules and the engine, and may do so on another
/// thread. The third is told what the second returned.
sim_tick_report sim_begin_tick(sim_world *world, double dt);
bool sim_step(sim_world *world, double dt);
void sim_end_tick(sim_world *world, const sim_tick_report *report, bool stepped);

/// Gives the earliest tick for which a command, an input or a call of the rules waits, or UINT64_MAX. A world never
/// idles past it.
uint64_t sim_next_due_tick(const sim_world *world);

/// Tells whether the next tick would do nothing but count.
bool sim_is_idle(const sim_world *world);

/// Lets up to `ticks` pass at no cost, for as long as nothing would happen in them. @return How many passed.
uint64_t sim_idle(sim_world *world, double dt, uint64_t ticks);

/// Runs so many ticks, idling where it can. @return False if memory ran out.
bool sim_run(sim_world *world, double dt, uint64_t ticks);

#endif
