// Hosts a hub with one session for orrery.World, as `orrery run` does for a script.
#include "hosting.h"
#include "hub/session.h"
#include "svg.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SLICES_PER_CALL = 16 }; // Python can act on a signal only between calls.

struct py_world {
    proto_hub *hub;
    proto_session *session;
    proto_limits limits;
    py_lines reply, events, said;
    char *picture;
};

static bool start(py_world *self, const char *script, size_t size, sim_error *error) {
    proto_hub_def def = py_hub_def(&self->said);
    def.script = script;
    def.script_size = size;
    self->limits = def.limits;
    proto_failure failure;
    self->hub = proto_hub_create(&def, &failure);
    if (!self->hub) {
        sim_error_set(error, script ? BAD_VALUE : LIMIT, "scene", "%s", failure.message);
        error->line = (int)failure.line;
        return false;
    }
    self->session = proto_session_open(self->hub, &(proto_session_def){0});
    return self->session || FAIL_FOR_MEMORY(error);
}

py_world *py_world_create(const char *script, size_t size, py_error *error) {
    sim_error cause;
    py_world *self = malloc(sizeof *self);
    if (self) *self = (py_world){.reply = PY_NO_LINES, .events = PY_NO_LINES, .said = PY_NO_LINES};
    const py_settings outer = py_enter();
    const bool started = self ? start(self, script, size, &cause) : FAIL_FOR_MEMORY(&cause);
    py_leave(&outer);
    if (started) return self;
    py_error_set(error, &cause);
    if (self) py_world_destroy(self);
    return NULL;
}

void py_world_destroy(py_world *self) {
    proto_session_close(self->session);
    proto_hub_destroy(self->hub);
    free(self->reply.text.bytes);
    free(self->events.text.bytes);
    free(self->said.text.bytes);
    free(self->picture);
    free(self);
}

// ---- Commands

static void take_messages(py_world *self) {
    static const char reply_head[] = "{\"ok\":";
    for (proto_message *message; (message = proto_session_take(self->session)); proto_message_release(message)) {
        size_t size;
        const char *text = proto_message_text(message, &size);
        const bool is_reply = size >= sizeof reply_head && memcmp(text, reply_head, sizeof reply_head - 1) == 0;
        py_lines_add(is_reply ? &self->reply : &self->events, text, size + 1);
    }
}

// Returns whether all the work is done.
static bool work(py_world *self, size_t slices) {
    for (take_messages(self); slices > 0 && proto_hub_busy(self->hub); slices--) {
        proto_hub_work(self->hub);
        take_messages(self);
    }
    return !proto_hub_busy(self->hub);
}

static const char *work_towards_reply(py_world *self) {
    if (!work(self, SLICES_PER_CALL)) return NULL;
    const char *reply = py_lines_take(&self->reply);
    return reply ? reply : "";
}

static void submit(const py_world *self, proto_session *session, const char *command, size_t size) {
    proto_session_submit(session, proto_parse(&self->limits, &(proto_text){.bytes = command, .size = size}));
}

// Only another connection's `pause` ends a step. The reply to the step is dropped.
static void interrupt(py_world *self) {
    static const char pause[] = "{\"cmd\":\"pause\"}";
    const proto_world *stepping = self->session->stepping;
    proto_session *other =
        stepping ? proto_session_open(self->hub, &(proto_session_def){.world = stepping->sim.name}) : NULL;
    if (other) submit(self, other, pause, sizeof pause - 1);
    work(self, SIZE_MAX);
    proto_session_close(other);
    py_lines_take(&self->reply);
}

const char *py_world_submit(py_world *self, const char *command, size_t size) {
    const py_settings outer = py_enter();
    interrupt(self);
    submit(self, self->session, command, size);
    const char *reply = work_towards_reply(self);
    py_leave(&outer);
    return reply;
}

const char *py_world_work(py_world *self) {
    const py_settings outer = py_enter();
    const char *reply = work_towards_reply(self);
    py_leave(&outer);
    return reply;
}

void py_world_interrupt(py_world *self) {
    const py_settings outer = py_enter();
    interrupt(self);
    py_leave(&outer);
}

// ---- What it shows

const char *py_world_take_events(py_world *self) {
    return py_lines_take(&self->events);
}

const char *py_world_take_said(py_world *self) {
    return py_lines_take(&self->said);
}

const char *py_world_draw(py_world *self) {
    free(self->picture);
    self->picture = NULL;
    size_t size;
    FILE *file = open_memstream(&self->picture, &size);
    if (!file) return NULL;

    const proto_world *current = proto_session_current(self->session);
    trails none = {0};
    if (current) (void)snprintf(none.world, sizeof none.world, "%s", current->sim.name);
    const py_settings outer = py_enter();
    svg_write(file, self->hub, &none);
    py_leave(&outer);
    const bool is_whole = !ferror(file);
    return fclose(file) == 0 && is_whole ? self->picture : NULL;
}
