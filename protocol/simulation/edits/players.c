// These edits are how players take part in a game. Each names its player, so that it can be made again with no session.
#include "simulation/edits/edits.h"

#include <inttypes.h>

enum { INPUT_LEAD_SECONDS_MAX = 2 };

static const sim_player *find_player(const sim_world *world, const char *name, sim_error *error) {
    const sim_player *found = name ? sim_players_find(&world->state.players, name) : NULL;
    if (!name) {
        sim_error_set(error, MISSING_FIELD, "player", "join first, or name one who has joined in the field \"player\"");
    } else if (!found) {
        sim_error_set(error, NOT_FOUND, "player", "world \"%s\" has no player \"%s\"; join first", world->name, name);
    }
    return found;
}

// ---- join and leave

static bool apply_join(sim_world *world, sim_values values, sim_error *error) {
    const char *name = ((const sim_player_args *)values.data)->player;
    if (!name) return FAIL(error, MISSING_FIELD, "player", "join needs the field \"player\": a name to play under");
    if (sim_players_find(&world->state.players, name)) return true;
    return sim_players_add(world, name, world->transaction.origin.actor.player, NULL, error) &&
           sim_calls_announce(world, ON_JOIN, name, NULL, error);
}

static bool apply_leave(sim_world *world, sim_values values, sim_error *error) {
    const sim_player *player = find_player(world, ((const sim_player_args *)values.data)->player, error);
    return player && sim_calls_announce(world, ON_LEAVE, player->name, NULL, error) &&
           sim_players_remove(world, player, error);
}

// ---- input

// Gives the tick at which the input at this place in the queue becomes present, as the queue stands.
static uint64_t turn_of(const sim_player *player, size_t place, uint64_t now) {
    uint64_t next_free = now;
    for (size_t i = 0; i <= place; i++)
        next_free = 1 + (player->queue[i].tick > next_free ? player->queue[i].tick : next_free);
    return next_free - 1;
}

// An input "follows at once" if no later one could be queued between it and the one before it. Only then is it sure to
// change nothing by repeating that one, and only then may it take that one's place in a full queue.
static bool queue_input(sim_world *world, const sim_player *player, const char *data, sim_input_args *args,
                        sim_error *error) {
    const uint64_t now = sim_tick(world);
    const uint64_t tick = args->at_tick > now ? args->at_tick : now;
    size_t place = sim_player_queue_place(player, tick);
    const bool follows_at_once = tick == now || (place > 0 && player->queue[place - 1].tick == tick);
    const char *before = place > 0 ? player->queue[place - 1].data : player->input;
    if (follows_at_once && before && strcmp(before, data) == 0) {
        args->applies_at = place > 0 ? turn_of(player, place - 1, now) : now;
        return true;
    }
    args->replaced = player->queued == QUEUED_INPUTS_MAX;
    if (args->replaced && !(follows_at_once && place-- > 0)) {
        return FAIL(error, LIMIT, "at_tick", "player \"%s\" has %d inputs queued, the limit; send this one later",
                    player->name, QUEUED_INPUTS_MAX);
    }
    if (!sim_players_queue(world, player, (sim_queued_input){tick, data}, error)) return false;
    args->applies_at = turn_of(player, place, now);
    return true;
}

static bool apply_input(sim_world *world, sim_values values, sim_error *error) {
    sim_input_args *args = values.data;
    const sim_player *player = find_player(world, args->player, error);
    if (!player) return false;
    const uint64_t latest =
        sim_tick(world) + (uint64_t)(INPUT_LEAD_SECONDS_MAX * orr_world_settings(world->state.engine).rate);
    if (args->at_tick > latest) {
        return FAIL(error, BAD_VALUE, "at_tick", "an input may be %d s ahead, so at_tick must be %" PRIu64 " at most",
                    INPUT_LEAD_SECONDS_MAX, latest);
    }
    if (world->state.rules.source && !world->config->runner->check_input(world, args->data, error)) return false;
    return queue_input(world, player, args->data, args, error);
}

// ---- A message to the rules

static bool apply_message(sim_world *world, sim_values values, sim_error *error) {
    const sim_message_args *args = values.data;
    world->transaction.changed = true;
    return sim_calls_announce(world, ON_MESSAGE, args->player, args->data, error);
}

#define PLAYER(type) MEMBER(type, player), FIELD_TEXT, .max = PLAYER_NAME_MAX

// clang-format off
static const sim_field join_fields[] = {
    {PLAYER(sim_player_args), .default_text = "the name in this connection's token",
     .doc = "A name to play under, of up to 64 bytes. An admin may give several, one by one."},
    {0},
};

static const sim_field leave_fields[] = {
    {PLAYER(sim_player_args), .default_text = "this connection's player", .doc = "An admin may name any player."},
    {0},
};

static const sim_field input_fields[] = {
    {MEMBER(sim_input_args, data), FIELD_JSON, FIELD_REQUIRED, .max = INPUT_BYTES_MAX,
     .doc = "Up to 1 KiB, such as the keys that are held."},
    {MEMBER(sim_input_args, at_tick), FIELD_COUNT, .default_text = "now",
     .doc = "It holds from when the world leaves this tick, which is at most 2 s ahead."},
    {GROUP(leave_fields, 0)},
    {0},
};

const sim_field sim_message_fields[] = {
    {MEMBER(sim_message_args, data), FIELD_JSON, FIELD_REQUIRED, .max = MESSAGE_BYTES_MAX,
     .doc = "Up to 64 KiB: scores, chat, a move in a game."},
    {PLAYER(sim_message_args), .flags = FIELD_NOT_FOR_RULES, .default_text = "this connection's player, if it has one",
     .doc = "The sender. An admin may name any player."},
    {0},
};
// clang-format on

const sim_edit_type sim_join = {"join", join_fields, sizeof(sim_player_args), .apply = apply_join};
const sim_edit_type sim_leave = {"leave", leave_fields, sizeof(sim_player_args), .apply = apply_leave};
const sim_edit_type sim_input = {"input", input_fields, sizeof(sim_input_args), .apply = apply_input};
const sim_edit_type sim_message = {"emit", sim_message_fields, sizeof(sim_message_args), .apply = apply_message};
