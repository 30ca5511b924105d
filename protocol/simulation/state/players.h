/// The players are those who have joined a world's game, each with its input.
#ifndef ORRERY_SIMULATION_STATE_PLAYERS_H
#define ORRERY_SIMULATION_STATE_PLAYERS_H

#include "simulation/base/array.h"
#include "simulation/base/budget.h"
#include "simulation/base/error.h"

#define PLAYER_NAME_MAX 64
#define INPUT_BYTES_MAX 1024
enum { PLAYERS_MAX = 1024, QUEUED_INPUTS_MAX = 8 };

struct sim_world;

typedef struct sim_queued_input {
    uint64_t tick; ///< It becomes present as the world leaves this tick, or later if others are before it.
    const char *data;
} sim_queued_input;

/// A player's inputs are compact JSON texts. They never change, so a world, its journal and its images share them.
typedef struct sim_player {
    char name[PLAYER_NAME_MAX + 1];
    /// The number of the token's player who joined under this name, or 0 if an admin did. It is not hashed.
    uint64_t number;
    const char *input; ///< The present input, or NULL before the first.
    uint64_t revision; ///< Two players with the same revision, in any worlds, have the same name and present input.
    size_t queued;
    sim_queued_input queue[QUEUED_INPUTS_MAX]; ///< They are in order of tick, and then of arrival.
} sim_player;

/// A zeroed list is empty.
typedef struct sim_players {
    ARRAY_OF(sim_player) list; ///< They are in order of name, byte by byte.
    uint64_t revision;         ///< Two lists with the same revision have the same names and present inputs.
} sim_players;

/// An undo entry says what one place in the list held before a transaction changed it.
typedef struct sim_player_undo {
    enum { PLAYER_ADDED, PLAYER_REMOVED, PLAYER_CHANGED } how;
    size_t index;
    uint64_t list_revision;
    sim_player before;
} sim_player_undo;

// ---- Reading

/// Gives NULL if there is none. The pointer is good until a player joins or leaves.
const sim_player *sim_players_find(const sim_players *self, const char *name);

/// Gives the earliest tick for which an input is queued, or UINT64_MAX.
uint64_t sim_players_next_tick(const sim_players *self);

// ---- Changing them inside a transaction

/// Adds a player whose name is not there yet, with a copy of `input`, which may be NULL.
bool sim_players_add(struct sim_world *world, const char *name, uint64_t number, const char *input, sim_error *error);

bool sim_players_remove(struct sim_world *world, const sim_player *player, sim_error *error);

/// Gives the place in a player's queue that an input for this tick would take.
size_t sim_player_queue_place(const sim_player *player, uint64_t tick);

/// Queues a copy of an input. If the queue is full, the input replaces the one before its place, which must exist.
bool sim_players_queue(struct sim_world *world, const sim_player *player, sim_queued_input input, sim_error *error);

// ---- Ticks

/// Makes the first input in each queue the present one, if its tick has come. It needs no memory.
void sim_players_take_inputs(struct sim_world *world);

// ---- What parts.c needs

/// Fills `copy`, which starts zeroed. Its list counts against `memory` even past the limit.
bool sim_players_copy(sim_players *copy, const sim_players *self, sim_budget *memory);
void sim_players_free(sim_players *self, sim_budget *memory);

/// Gives the memory of the list alone, without the inputs.
size_t sim_players_bytes(const sim_players *self);

/// Tells whether both hold the same players with the very same inputs.
bool sim_players_are_shared(const sim_players *left, const sim_players *right);

uint64_t sim_players_hash(const sim_players *self, uint64_t so_far);
void sim_players_commit(struct sim_world *world);
void sim_players_undo(struct sim_world *world);

#endif
