#include "scenes.h"

#include "command.h"
#include "generated.h"
#include "request.h"
#include "scene_scripts.h"
#include "text.h"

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

static bool run_command(world *home, const proto_text *text, const proto_limits *limits, fault *why) {
    proto_request *request = proto_parse(limits, text);
    if (!request) return FAIL_FOR_MEMORY(why);
    *why = request->why;
    const bool ok = request->json && command_run_unanswered(home, 0, request->json, why);
    proto_request_destroy(request);
    return ok;
}

bool scene_run_script(world *home, const char *script, size_t size, const proto_limits *limits, fault *why,
                      uint64_t *line) {
    proto_splitter *splitter = proto_splitter_create(PROTO_SCRIPT, limits->message_bytes);
    if (!splitter) return FAIL_FOR_MEMORY(why);
    proto_text text = {0};
    bool ok = true;
    while (ok && proto_splitter_feed(splitter, &script, &size, &text)) ok = run_command(home, &text, limits, why);
    if (ok && proto_splitter_finish(splitter, &text)) ok = run_command(home, &text, limits, why);
    if (!ok) *line = text.line;
    proto_splitter_destroy(splitter);
    return ok;
}

static bool generate(world *home, const generated_scene *scene, fault *why) {
    if (!engine_agreed(home, scene->build(home->state.engine, scene->size), why)) return false;
    const orr_counts counts = orr_world_counts(home->state.engine);
    return (counts.bodies <= home->capacity.bodies && counts.links <= home->capacity.links) ||
           FAIL(why, LIMIT, "scene", "%s has %" PRIu32 " bodies and %" PRIu32 " links, more than this world may hold",
                scene->name, counts.bodies, counts.links);
}

bool scene_build(world *home, const char *name, fault *why) {
    for (const embedded_file *each = scene_scripts; each->name; each++) {
        const proto_limits roomy = proto_limits_default(); // The limits on messages are for clients.
        uint64_t line;
        if (text_same_name(each->name, name)) return scene_run_script(home, each->data, each->size, &roomy, why, &line);
    }
    for (const generated_scene *each = generated_scenes; each->name; each++) {
        if (text_same_name(each->name, name)) return generate(home, each, why);
    }
    char names[200] = "";
    for (size_t i = 0; proto_scene_name(i); i++) text_list_word(names, sizeof names, proto_scene_name(i));
    return FAIL(why, NOT_FOUND, "scene", "there is no scene \"%.64s\"; the built-in scenes are: %s", name, names);
}
