#include "commands/scene_build.h"

#include "commands/commands.h"
#include "generated.h"
#include "hub/hub.h"
#include "proto_scene_scripts.h"
#include "scene/scene.h"
#include "simulation/base/text.h"
#include "json/request.h"

#include <inttypes.h>

const char *proto_scene_name(size_t index) {
    for (const embedded_file *each = proto_scene_scripts; each->name; each++) {
        if (index-- == 0) return each->name;
    }
    for (const generated_scene *each = generated_scenes; each->name; each++) {
        if (index-- == 0) return each->name;
    }
    return NULL;
}

// Gives the saved scene that an object of a file is, or holds; NULL for a command.
static const cJSON *saved_scene_in(const cJSON *object) {
    if (proto_json_given(object, "cmd")) return NULL;
    const cJSON *inner = proto_json_given(object, "scene");
    return cJSON_IsObject(inner) ? inner : proto_json_given(object, "format") ? object : NULL;
}

static bool run_text(proto_world *world, const proto_text *text, bool is_first, sim_error *error) {
    const proto_limits limits = proto_limits_for_files();
    proto_request *request = proto_parse(&limits, text);
    if (!request) return FAIL_FOR_MEMORY(error);
    *error = request->error;
    const cJSON *saved = request->json && is_first ? saved_scene_in(request->json) : NULL;
    const bool ok = saved ? proto_scene_read(&world->sim, saved, WITHOUT_OWNERS, error)
                          : request->json && proto_command_run_in_scene(world, request->json, error);
    proto_request_destroy(request);
    return ok;
}

bool proto_scene_build_file(proto_world *world, const char *bytes, size_t size, sim_error *error, uint64_t *line) {
    proto_splitter *splitter = proto_splitter_create(PROTO_SCRIPT, proto_limits_for_files().message_bytes);
    if (!splitter) return FAIL_FOR_MEMORY(error);
    proto_text text = {0};
    bool ok = true;
    size_t count = 0;
    while (ok && proto_splitter_feed(splitter, &bytes, &size, &text)) ok = run_text(world, &text, count++ == 0, error);
    if (ok && proto_splitter_finish(splitter, &text)) ok = run_text(world, &text, count++ == 0, error);
    if (ok && count == 0)
        ok = FAIL(error, BAD_VALUE, NULL, "the scene's file has no commands and no saved scene in it");
    if (!ok) *line = text.line;
    proto_splitter_destroy(splitter);
    return ok;
}

static bool generate(proto_world *world, const generated_scene *scene, sim_error *error) {
    if (!sim_engine_agreed(&world->sim, scene->build(world->sim.state.engine, scene->size), error)) return false;
    // The scene reserves memory for itself, which would otherwise be kept however small the world became.
    if (!sim_engine_agreed(&world->sim,
                           orr_world_reserve(world->sim.state.engine, sim_engine_def(&world->sim).capacity), error))
        return false;
    const orr_counts counts = orr_world_counts(world->sim.state.engine);
    return (counts.bodies <= world->sim.options.capacity.bodies && counts.links <= world->sim.options.capacity.links) ||
           FAIL(error, LIMIT, "scene", "%s has %" PRIu32 " bodies and %" PRIu32 " links, more than this world may hold",
                scene->name, counts.bodies, counts.links);
}

bool proto_scene_build_named(proto_world *world, const char *name, sim_error *error) {
    for (const embedded_file *each = proto_scene_scripts; each->name; each++) {
        uint64_t line;
        if (sim_text_same_name(each->name, name))
            return proto_scene_build_file(world, each->data, each->size, error, &line);
    }
    for (const generated_scene *each = generated_scenes; each->name; each++) {
        if (sim_text_same_name(each->name, name)) return generate(world, each, error);
    }
    char names[300] = "";
    for (size_t i = 0; proto_scene_name(i); i++) sim_text_list_word(names, sizeof names, proto_scene_name(i));
    return FAIL(error, NOT_FOUND, "scene", "there is no scene \"%.64s\"; the built-in scenes are: %s", name, names);
}

// A scene is built all at once, so a client's must not hold up the server with ticks.
static bool run_list_entry(proto_world *world, const cJSON *json, sim_error *error) {
    const proto_command *row = proto_command_of(world->hub->commands, json, error);
    if (row && sim_text_same_name(row->name, "step")) {
        return FAIL(error, BAD_VALUE, "cmd", "a scene that is sent cannot use step; send step after it");
    }
    return row && proto_command_run_in_scene(world, json, error);
}

bool proto_scene_build(proto_world *world, const cJSON *scene, sim_error *error) {
    if (cJSON_IsString(scene)) return proto_scene_build_named(world, scene->valuestring, error);
    if (cJSON_IsObject(scene)) return proto_scene_read(&world->sim, scene, WITHOUT_OWNERS, error);
    if (!cJSON_IsArray(scene)) {
        return FAIL(error, BAD_VALUE, "scene", "scene must be a built-in's name, a saved scene, or a list of commands");
    }
    size_t index = 0;
    for (const cJSON *json = scene->child; json; json = json->next, index++) {
        if (run_list_entry(world, json, error)) continue;
        sim_error_place(error, "scene", index);
        return false;
    }
    return true;
}
