#include "commands/scene_build.h"

#include "commands/commands.h"
#include "generated.h"
#include "scene/scene.h"
#include "scene_scripts.h"
#include "simulation/base/text.h"
#include "json/request.h"

#include <inttypes.h>

const char *proto_scene_name(size_t index) {
    for (const embedded_file *each = scene_scripts; each->name; each++) {
        if (index-- == 0) return each->name;
    }
    for (const generated_scene *each = generated_scenes; each->name; each++) {
        if (index-- == 0) return each->name;
    }
    return NULL;
}

// The saved scene that an object of a file is, or holds; NULL for a command.
static const cJSON *saved_scene_in(const cJSON *object) {
    if (json_given(object, "cmd")) return NULL;
    const cJSON *inner = json_given(object, "scene");
    return cJSON_IsObject(inner) ? inner : json_given(object, "format") ? object : NULL;
}

static bool run_text(world *home, const proto_text *text, bool is_first, fault *why) {
    const proto_limits limits = limits_for_files();
    proto_request *request = proto_parse(&limits, text);
    if (!request) return FAIL_FOR_MEMORY(why);
    *why = request->why;
    const cJSON *saved = request->json && is_first ? saved_scene_in(request->json) : NULL;
    const bool ok = saved ? scene_read(home, saved, WITHOUT_OWNERS, why)
                          : request->json && command_run_in_scene(home, request->json, why);
    proto_request_destroy(request);
    return ok;
}

bool scene_build_file(world *home, const char *bytes, size_t size, fault *why, uint64_t *line) {
    proto_splitter *splitter = proto_splitter_create(PROTO_SCRIPT, limits_for_files().message_bytes);
    if (!splitter) return FAIL_FOR_MEMORY(why);
    proto_text text = {0};
    bool ok = true;
    size_t count = 0;
    while (ok && proto_splitter_feed(splitter, &bytes, &size, &text)) ok = run_text(home, &text, count++ == 0, why);
    if (ok && proto_splitter_finish(splitter, &text)) ok = run_text(home, &text, count++ == 0, why);
    if (ok && count == 0) ok = FAIL(why, BAD_VALUE, NULL, "the scene's file has no commands and no saved scene in it");
    if (!ok) *line = text.line;
    proto_splitter_destroy(splitter);
    return ok;
}

static bool generate(world *home, const generated_scene *scene, fault *why) {
    if (!engine_agreed(home, scene->build(home->state.engine, scene->size), why)) return false;
    // The scene reserves memory for itself, which would otherwise be kept however small the world became.
    if (!engine_agreed(home, orr_world_reserve(home->state.engine, world_engine_def(home).capacity), why)) return false;
    const orr_counts counts = orr_world_counts(home->state.engine);
    return (counts.bodies <= home->capacity.bodies && counts.links <= home->capacity.links) ||
           FAIL(why, LIMIT, "scene", "%s has %" PRIu32 " bodies and %" PRIu32 " links, more than this world may hold",
                scene->name, counts.bodies, counts.links);
}

bool scene_build_named(world *home, const char *name, fault *why) {
    for (const embedded_file *each = scene_scripts; each->name; each++) {
        uint64_t line;
        if (text_same_name(each->name, name)) return scene_build_file(home, each->data, each->size, why, &line);
    }
    for (const generated_scene *each = generated_scenes; each->name; each++) {
        if (text_same_name(each->name, name)) return generate(home, each, why);
    }
    char names[300] = "";
    for (size_t i = 0; proto_scene_name(i); i++) text_list_word(names, sizeof names, proto_scene_name(i));
    return FAIL(why, NOT_FOUND, "scene", "there is no scene \"%.64s\"; the built-in scenes are: %s", name, names);
}

// A scene is built all at once, so a client's must not hold up the server with ticks.
static bool run_listed(world *home, const cJSON *json, fault *why) {
    const command *row = command_of(json, why);
    if (row && text_same_name(row->name, "step")) {
        return FAIL(why, BAD_VALUE, "cmd", "a scene that is sent cannot use step; send step after it");
    }
    return row && command_run_in_scene(home, json, why);
}

bool scene_build(world *home, const cJSON *scene, fault *why) {
    if (cJSON_IsString(scene)) return scene_build_named(home, scene->valuestring, why);
    if (cJSON_IsObject(scene)) return scene_read(home, scene, WITHOUT_OWNERS, why);
    if (!cJSON_IsArray(scene)) {
        return FAIL(why, BAD_VALUE, "scene", "scene must be a built-in's name, a saved scene, or a list of commands");
    }
    size_t index = 0;
    for (const cJSON *json = scene->child; json; json = json->next, index++) {
        if (run_listed(home, json, why)) continue;
        fault_place(why, "scene", index);
        return false;
    }
    return true;
}
