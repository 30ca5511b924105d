#include "replay/checkpoint_read.h"

#include "commands/commands.h"
#include "hub/hub.h"
#include "scene/scene.h"
#include "wal/log_record.h"

#include <stdlib.h>

// The command's text is kept for `waiting` and for later checkpoints.
bool proto_scheduled_read(proto_world *world, const cJSON *entry, sim_error *error) {
    proto_call call = {.json = proto_json_given(entry, "command"),
                       .hub = world->hub,
                       .world = world,
                       .player_name = cJSON_GetStringValue(proto_json_given(entry, "player_name")),
                       .later = true,
                       .replayed = true,
                       .batch_index = NOWHERE,
                       .error = error};
    uint64_t tick = 0;
    uint64_t ticket = 0;
    if (!proto_json_read_count(entry, "client", &call.actor.client) ||
        !proto_json_read_count(call.json, "at_tick", &tick)) {
        return FAIL(error, BAD_VALUE, NULL, "a waiting command needs its client and its at_tick");
    }
    (void)proto_json_read_count(entry, "player", &call.actor.player);
    (void)proto_json_read_count(entry, "ticket", &ticket);
    proto_json text = {.is_file = true};
    proto_json_tree(&text, NULL, call.json);
    proto_json_append(&text, "", 1);
    call.text = text.bytes;
    call.command = proto_command_of(world->hub->commands, call.json, error);
    const bool ok = text.failed ? FAIL_FOR_MEMORY(error)
                                : call.command && proto_call_read(&call, true) && proto_call_schedule(&call, ticket);
    proto_call_free(&call);
    free(text.bytes);
    return ok;
}

static bool read_scene(sim_world *world, const cJSON *scene, sim_error *error) {
    if (!cJSON_IsObject(scene)) return FAIL(error, BAD_VALUE, "scene", "a checkpoint needs a scene");
    return proto_scene_read(world, scene, WITH_OWNERS, error);
}

static bool read_mark(proto_world *world, const cJSON *scene, sim_error *error) {
    sim_world *sim = &world->sim;
    if (!scene) return sim_mark(sim, &(sim_origin){0}, error);
    proto_world *marked = proto_world_create(world->hub, sim->name);
    if (!marked) return FAIL_FOR_MEMORY(error);
    const bool read = read_scene(&marked->sim, scene, error);
    if (read) sim->mark = sim_image_take(&marked->sim);
    proto_world_free(marked);
    return read && (sim->mark || FAIL_FOR_MEMORY(error));
}

bool proto_checkpoint_read(proto_world *world, const cJSON *record, checkpoint_head *head, sim_error *error) {
    sim_world *sim = &world->sim;
    *head = (checkpoint_head){0};
    if (!proto_check_format(record, LOG_FORMAT, LOG_VERSION, error) ||
        !proto_fields_read_known(&(proto_reader){.error = error}, proto_checkpoint_head_fields, record,
                                 (sim_values){.data = head}) ||
        !read_scene(sim, proto_json_given(record, "scene"), error) ||
        !read_mark(world, proto_json_given(record, "mark"), error)) {
        return false;
    }
    sim->epoch = head->epoch;
    sim->options.paused = head->paused;
    sim->schedule.last_ticket = head->last_ticket;
    const cJSON *waiting = proto_json_given(record, "waiting");
    for (const cJSON *entry = waiting ? waiting->child : NULL; entry; entry = entry->next) {
        if (!proto_scheduled_read(world, entry, error)) return false;
    }
    return true;
}
