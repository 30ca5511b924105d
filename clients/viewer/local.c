// A scene that runs in this process. It is sent no snapshots: motion is read straight from the engine's own arrays.
#include "source.h"

#include <SDL.h>
#include <ctype.h>
#include <err.h>
#include <inttypes.h>
#include <levels/levels.h>
#include <protocol/protocol.h>
#include <sys/stat.h>

typedef struct local {
    source base;
    proto_limits limits;
    proto_hub *hub;
    proto_session *session;
    uint64_t start;      ///< The start time, on SDL's performance counter.
    uint64_t generation; ///< The generation of the view that the mirror shows.
} local;

static void tell_time(local *self) {
    const double seconds = (double)(SDL_GetPerformanceCounter() - self->start) / (double)SDL_GetPerformanceFrequency();
    proto_hub_set_time(self->hub, (uint64_t)(seconds * 1e9));
}

static void send_command(source *base, const char *command) {
    local *self = (local *)base;
    tell_time(self);
    const proto_text text = {.bytes = command, .size = strlen(command)};
    proto_session_submit(self->session, proto_parse(&self->limits, &text));
}

static bool take_messages(local *self, mirror *world) {
    bool goes_on = true;
    for (proto_message *message; goes_on && (message = proto_session_take(self->session));) {
        size_t size;
        const char *json = proto_message_text(message, &size);
        goes_on = mirror_apply(world, json, size);
        proto_message_release(message);
    }
    return goes_on;
}

static void read_view(local *self, mirror *world) {
    orr_world *engine = proto_hub_engine(self->hub, "main");
    orr_view view;
    if (orr_view_acquire(engine, &view) != ORR_OK) return;
    world->changed |= view.generation != self->generation;
    world->tick = orr_world_progress(engine).tick;
    self->generation = view.generation;
    for (uint32_t i = 0; world->changed && i < view.count; i++) {
        body *shown = view.flags[i] & ORR_BODY_GONE ? NULL : mirror_body(world, view.id[i]);
        if (!shown) continue;
        shown->pos = view.pos[i];
        shown->angle = view.motion[i].angle;
    }
    orr_view_release(engine, &view);
}

static bool update(source *base, mirror *world) {
    local *self = (local *)base;
    tell_time(self);
    const uint64_t deadline = SDL_GetTicks64() + UPDATE_BUDGET_MS;
    for (bool more = true; more && SDL_GetTicks64() < deadline;) {
        more = proto_hub_work(self->hub) || proto_hub_tick(self->hub);
    }
    if (!take_messages(self, world)) return false;
    read_view(self, world);
    return true;
}

static void close_local(source *base) {
    local *self = (local *)base;
    proto_session_close(self->session);
    proto_hub_destroy(self->hub);
    free(self);
}

static bool is_built_in(const char *scene) {
    for (size_t i = 0; proto_scene_name(i); i++) {
        if (strcmp(proto_scene_name(i), scene) == 0) return true;
    }
    return false;
}

// The context is the last file that was read.
static const char *read_named(void *context, level_file *file) {
    char **contents = context;
    struct stat status;
    if (stat(file->path, &status) == 0 && !S_ISREG(status.st_mode)) return "it is not a regular file";
    SDL_free(*contents);
    file->bytes = *contents = SDL_LoadFile(file->path, &file->size);
    return file->bytes ? NULL : SDL_GetError();
}

// The text comes from the map, so it must not steer the terminal.
static void print_note(void *context, bool is_warning, const char *text) {
    (void)context, (void)is_warning;
    for (; *text; text++) fputc(iscntrl((unsigned char)*text) ? '?' : *text, stderr);
    fputc('\n', stderr);
}

static char *import_map(level_file map) {
    char *contents = NULL;
    level_failure failure;
    const level_def def = {map, .size_max = LEVEL_SIZE_MAX, .read = read_named, .note = print_note,
                           .context = &contents};
    char *scene = level_import(&def, &failure);
    SDL_free(contents);
    if (scene) return scene;
    print_note(NULL, true, failure.message);
    exit(EXIT_USAGE);
}

static proto_hub *open_hub(const char *scene) {
    proto_hub_def def = proto_hub_def_default();
    char *script = is_built_in(scene) ? NULL : SDL_LoadFile(scene, &def.script_size);
    const level_file file = {scene, script, def.script_size};
    char *imported = script && level_is_map(&file) ? import_map(file) : NULL;
    def.script = imported ? imported : script;
    if (imported) def.script_size = strlen(imported);
    def.scene = script ? NULL : scene; // If it is neither, the hub's refusal lists the scenes.
    proto_failure failure;
    proto_hub *hub = proto_hub_create(&def, &failure);
    if (!hub && script) errx(EXIT_USAGE, "%s:%" PRIu64 ": %s", scene, failure.line, failure.message);
    if (!hub) errx(EXIT_USAGE, "no such file can be read, and %s", failure.message);
    SDL_free(script);
    free(imported);
    return hub;
}

source *source_local(const char *scene) {
    proto_hub *hub = open_hub(scene);
    proto_session *session = proto_session_open(hub, &(proto_session_def){0});
    local *self = malloc(sizeof *self);
    if (!self || !session) errx(EXIT_FAILURE, "out of memory");
    *self = (local){
        .base = {send_command, update, close_local},
        .limits = proto_limits_default(),
        .hub = hub,
        .session = session,
        .start = SDL_GetPerformanceCounter(),
    };
    send_command(&self->base, "{\"cmd\":\"subscribe\",\"id\":1,\"rate\":0}");
    return &self->base;
}
