/// A guess is one of the client's own commands, from when it is sent until the confirmed world has it.
#ifndef ORRERY_PROTOCOL_PREDICTION_GUESSES_H
#define ORRERY_PROTOCOL_PREDICTION_GUESSES_H

#include "hub/world.h"

typedef struct guess {
    uint64_t serial;
    uint64_t tick;   ///< The predicted world takes it as it leaves this tick.
    bool is_applied; ///< Whether the predicted world, as it now stands, has taken it.
    bool is_answered;
    bool is_late; ///< Whether the confirmed world has left that tick without it.

    char *text;     ///< The command as compact JSON, by which the stream's entry is known; or an input's data.
    cJSON *command; ///< It is NULL for an input.
    bool waits;     ///< Whether the command has an `at_tick`, so that it is answered before it runs.
    char player[PLAYER_NAME_MAX + 1];
    uint64_t at_tick; ///< An input's, as it was sent.
} guess;

/// They are in the order in which they were sent. A zeroed list is empty.
typedef ARRAY_OF(guess) guess_list;

/// Gives a player an input, as the command does.
bool proto_apply_input(sim_world *world, sim_input_args *args, sim_error *error);

/// Applies those that are due and have not been. One that is refused has no effect, as on the server.
/// @return Whether there were any.
bool proto_guesses_apply(guess_list *self, proto_world *predicted, sim_actor actor);

/// Gives the earliest tick of those that have not been applied, or UINT64_MAX.
uint64_t proto_guesses_next_tick(const guess_list *self);

/// Gives a player's latest input, or NULL.
const guess *proto_guesses_last_input(const guess_list *self, const char *player);

void proto_guesses_remove(guess_list *self, size_t index);
void proto_guesses_free(guess_list *self);

#endif
