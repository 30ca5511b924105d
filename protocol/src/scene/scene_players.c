#include "scene/scene_players.h"

static void write_player(proto_json *out, const sim_player *player) {
    proto_json_begin_object(out, NULL);
    proto_json_text(out, "name", player->name);
    if (player->number != 0) proto_json_integer(out, "player", player->number);
    if (player->input) proto_json_raw(out, "input", player->input);
    if (player->queued > 0) proto_json_begin_list(out, "queued");
    for (size_t i = 0; i < player->queued; i++) {
        proto_json_begin_object(out, NULL);
        proto_json_integer(out, "at_tick", player->queue[i].tick);
        proto_json_raw(out, "data", player->queue[i].data);
        proto_json_end_object(out);
    }
    if (player->queued > 0) proto_json_end_list(out);
    proto_json_end_object(out);
}

void proto_scene_players_write(proto_json *out, const sim_players *players) {
    if (players->list.count == 0) return;
    proto_json_begin_list(out, "players");
    for (size_t i = 0; i < players->list.count; i++) write_player(out, &players->list.items[i]);
    proto_json_end_list(out);
}

// ---- Reading

typedef struct player_spec {
    const char *name, *input;
    uint64_t player;
    const cJSON *queued;
} player_spec;

static const sim_field player_fields[] = {
    {MEMBER(player_spec, name), FIELD_TEXT, FIELD_REQUIRED, .max = PLAYER_NAME_MAX, .doc = "The player's name."},
    {MEMBER(player_spec, player), .type = FIELD_COUNT},
    {MEMBER(player_spec, input), FIELD_JSON, .max = INPUT_BYTES_MAX},
    {MEMBER(player_spec, queued), .type = FIELD_LIST},
    {0},
};

static const sim_field queued_fields[] = {
    {"at_tick", offsetof(sim_queued_input, tick), .type = FIELD_COUNT},
    {MEMBER(sim_queued_input, data), FIELD_JSON, FIELD_REQUIRED, .max = INPUT_BYTES_MAX, .doc = "The input."},
    {0},
};

static bool read_queue(sim_world *world, proto_reader *reader, const player_spec *spec) {
    if (cJSON_GetArraySize(spec->queued) > QUEUED_INPUTS_MAX)
        return FAIL(reader->error, BAD_VALUE, "queued", "a player may have %d inputs queued at most",
                    QUEUED_INPUTS_MAX);
    const sim_player *player = sim_players_find(&world->state.players, spec->name);
    for (const cJSON *entry = spec->queued ? spec->queued->child : NULL; entry; entry = entry->next) {
        sim_queued_input input = {0};
        if (!proto_fields_read(reader, queued_fields, entry, "a queued input", (sim_values){.data = &input}) ||
            !sim_players_queue(world, player, input, reader->error)) {
            return false;
        }
    }
    return true;
}

static bool read_player(sim_world *world, proto_reader *reader, const cJSON *entry) {
    sim_error *error = reader->error;
    player_spec spec = {0};
    if (!proto_fields_read(reader, player_fields, entry, "a player", (sim_values){.data = &spec})) return false;
    if (sim_players_find(&world->state.players, spec.name))
        return FAIL(error, EXISTS, "name", "the player \"%s\" is listed twice", spec.name);
    return sim_begin(world, &(sim_origin){0}, error) &&
           sim_end(world,
                   sim_players_add(world, spec.name, spec.player, spec.input, error) &&
                       read_queue(world, reader, &spec),
                   error);
}

bool proto_scene_players_read(sim_world *world, const cJSON *list, sim_error *error) {
    size_t index = 0;
    for (const cJSON *entry = list ? list->child : NULL; entry; entry = entry->next, index++) {
        proto_reader reader = {.error = error};
        const bool ok = read_player(world, &reader, entry);
        proto_reader_free(&reader);
        if (ok) continue;
        sim_error_place(error, "players", index);
        return false;
    }
    return true;
}
