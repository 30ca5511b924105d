#include "cli/hub_setup.h"

#include "cli/maps.h"
#include "store/files.h"
#include "util/stderr_log.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void hub_setup_add_limit_flags(flag_set *set, proto_limits *limits) {
    const double most = 1e15;
    const flag flags[] = {
        {"max-message-bytes", "N", "longest command", .whole = &limits->message_bytes, .min = 1, .max = 1 << 30},
        {"max-nesting", "N", "depth of a command", .whole = &limits->nesting, .min = 1, .max = PROTO_NESTING_MAX},
        {"max-values", "N", "values in a command", .whole = &limits->values, .min = 1, .max = most},
        {"max-bodies", "N", "bodies in a world", .whole = &limits->bodies, .max = most},
        {"max-links", "N", "links in a world", .whole = &limits->links, .max = most},
        {"max-step-ticks", "N", "ticks of one step", .whole = &limits->step_ticks, .min = 1, .max = most},
        {"max-worlds", "N", "worlds besides main", .whole = &limits->worlds, .max = most},
        {"max-waiting-commands", "N", "a world's commands that wait for a tick", .whole = &limits->waiting_commands,
         .max = most},
        {"max-memory-bytes", "N", "memory of all worlds", .whole = &limits->memory_bytes, .min = 1, .max = most},
        {"max-backlog-bytes", "N", "messages that a client has yet to read", .whole = &limits->backlog_bytes, .min = 1,
         .max = most},
        {0},
    };
    flags_add(set, flags);
}

static bool is_built_in(const char *scene) {
    for (size_t i = 0; proto_scene_name(i); i++) {
        if (strcmp(scene, proto_scene_name(i)) == 0) return true;
    }
    return false;
}

static void explain_unreadable(const char *scene, int error) {
    char names[256] = "";
    for (size_t i = 0; proto_scene_name(i); i++) {
        const size_t length = strlen(names);
        snprintf(names + length, sizeof names - length, "%s%s", i ? ", " : "", proto_scene_name(i));
    }
    stderr_log_error("cannot read the scene \"%s\": %s; the built-in scenes are %s", scene, strerror(error), names);
}

static proto_hub *create(const proto_hub_def *def, const char *scene) {
    proto_failure failure = {0};
    proto_hub *hub = proto_hub_create(def, &failure);
    if (hub) return hub;
    if (failure.in_rules) {
        stderr_log_error("%s", failure.message);
    } else if (failure.line > 0) {
        stderr_log_error("%s:%" PRIu64 ": %s", scene, failure.line, failure.message);
    } else {
        stderr_log_error("cannot make the world main: %s", failure.message);
    }
    return NULL;
}

static proto_hub *create_from_file(proto_hub_def def, level_file file) {
    const bool is_map = level_is_map(&file);
    char *imported = is_map ? maps_import((level_def){.map = file}) : NULL;
    if (is_map && !imported) return NULL;
    def.script = is_map ? imported : file.bytes;
    def.script_size = is_map ? strlen(imported) : file.size;
    proto_hub *hub = create(&def, file.path);
    free(imported);
    return hub;
}

static proto_hub *create_with_scene(proto_hub_def def, const char *scene) {
    if (!scene || is_built_in(scene)) {
        def.scene = scene;
        return create(&def, scene);
    }

    buffer script = {0};
    proto_hub *hub = NULL;
    const int error = file_read(AT_FDCWD, scene, 0, &script);
    if (error) {
        explain_unreadable(scene, error);
    } else {
        hub = create_from_file(def, (level_file){scene, buffer_unread(&script).bytes, buffer_unread(&script).size});
    }
    buffer_free(&script);
    return hub;
}

static bool read_rules(const char *path, buffer *source) {
    int error = file_read(AT_FDCWD, path, 0, source);
    const span text = buffer_unread(source);
    if (!error && (text.size == 0 || memchr(text.bytes, 0, text.size))) {
        stderr_log_error(text.size == 0 ? "%s is empty" : "%s is UTF-16, or is no text; save it as UTF-8", path);
        return false;
    }
    if (!error && !buffer_append(source, "", 1)) error = ENOMEM;
    if (error) stderr_log_error("cannot read the rules \"%s\": %s", path, strerror(error));
    return !error;
}

proto_hub *hub_setup_create(proto_hub_def def, const char *scene, const char *kernel) {
    def.version = ORRERY_VERSION;
    def.kernel = kernel;
    if (!def.rules_file) return create_with_scene(def, scene);
    buffer source = {0};
    if (read_rules(def.rules_file, &source)) def.rules = buffer_unread(&source).bytes;
    proto_hub *hub = def.rules ? create_with_scene(def, scene) : NULL;
    buffer_free(&source);
    return hub;
}

void hub_setup_log_rules(stderr_level level, const char *world, const char *text) {
    char line[1024];
    snprintf(line, sizeof line, "%s%s%s", world ? world : "", world ? ": " : "", text);
    for (char *tab = line; (tab = strchr(tab, '\t'));) *tab = ' ';
    stderr_log(level, "%s", line);
}
