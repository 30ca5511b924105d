// Hosts a hub in WebAssembly, as server/net/ does on sockets. JavaScript lends it a clock and carries its messages:
// clients/js/src/orrery/host.js is the other side of each import and export here.
#include "host.h"

#include <math.h>
#include <protocol/host.h>
#include <stdlib.h>

#define NS_PER_MS 1e6
#define SLICE_MS 4.0                     // Ticks and long commands each get so long before the thread is given back.
#define MEMORY_BYTES (UINT64_C(1) << 30) // This leaves the other half of the module's memory for messages.

/// Reads a clock that never goes back.
IMPORT(now) double now_ms(void);
/// Says that a session has had its last message, and must be closed. None of these three may call the module.
IMPORT(dropped) void report_dropped(proto_session *session);
IMPORT(outOfMemory) void report_out_of_memory(const char *world);
IMPORT(rulesSaid) void report_rules(const char *world, bool is_error, const char *text);

static proto_hub *hub;
static proto_limits limits;

// ---- The hub's time, which passes only while the clock runs

static struct {
    bool runs;
    double read_ms, passed_ms;
} hub_clock;

static uint64_t hub_time_ns(void) {
    return (uint64_t)(hub_clock.passed_ms * NS_PER_MS);
}

static double update_time(void) {
    const double now = now_ms();
    if (hub_clock.runs) hub_clock.passed_ms += now - hub_clock.read_ms;
    hub_clock.read_ms = now;
    proto_hub_set_time(hub, hub_time_ns());
    return now;
}

EXPORT(runClock) void run_clock(bool runs) {
    update_time();
    hub_clock.runs = runs;
}

static void repeat_for_slice(bool (*work)(proto_hub *hub)) {
    const double until_ms = update_time() + SLICE_MS;
    while (work(hub) && update_time() < until_ms) continue;
}

/// Runs the ticks that are due, and a part of any long command.
EXPORT(work) void work(void) {
    if (hub_clock.runs) repeat_for_slice(proto_hub_tick);
    repeat_for_slice(proto_hub_work);
}

/// Gives the milliseconds until there is work, which may be infinite.
EXPORT(timeToWork) double time_to_work(void) {
    update_time();
    if (proto_hub_busy(hub)) return 0;
    const uint64_t due_ns = proto_hub_deadline(hub);
    if (!hub_clock.runs || due_ns == PROTO_NEVER) return INFINITY;
    return due_ns > hub_time_ns() ? (double)(due_ns - hub_time_ns()) / NS_PER_MS : 0;
}

// ---- The hub

static void keep_thread(void *context) {
    (void)context;
}

static uint64_t cpu_time_ns(void *context) {
    (void)context;
    return (uint64_t)(now_ms() * NS_PER_MS);
}

static void notice(void *context, proto_notice what, const char *world) {
    (void)context;
    if (what == PROTO_WORLD_OUT_OF_MEMORY) report_out_of_memory(world);
}

static void rules_said(void *context, const char *world, bool is_error, const char *text) {
    (void)context;
    report_rules(world, is_error, text);
}

/// Gives memory for a text and its NUL, or NULL. The function that is then given the text frees it.
EXPORT(allocate) char *allocate(size_t size) {
    char *text = malloc(size + 1);
    if (text) text[size] = '\0';
    return text;
}

/// Makes the hub. `main` starts as `scene`, which is a built-in scene's name, a file's contents or NULL.
/// @return NULL, or why it could not.
EXPORT(start) const char *start(bool paused, bool is_file, char *scene, size_t size) {
    static proto_failure failure;
    proto_hub_def def = proto_hub_def_default();
    def.version = ORRERY_VERSION;
    def.limits.memory_bytes = MEMORY_BYTES;
    def.paused = paused;
    def.rules_said = rules_said;
    *(is_file ? &def.script : &def.scene) = scene;
    def.script_size = size;
    limits = def.limits;
    hub = proto_hub_create(&def, &failure);
    free(scene);
    if (!hub) return failure.message;
    proto_hub_set_host(hub, (proto_host){keep_thread, keep_thread, cpu_time_ns, notice, NULL});
    return NULL;
}

// ---- Sessions

/// @return NULL if memory ran out.
EXPORT(open) proto_session *open_session(char *world) {
    proto_session *session = world ? proto_session_open(hub, &(proto_session_def){.world = world}) : NULL;
    free(world);
    return session;
}

EXPORT(close) void close_session(proto_session *session) {
    update_time();
    proto_session_close(session);
}

EXPORT(submit) void submit(proto_session *session, char *command, size_t size) {
    const proto_text text = {.bytes = command, .size = size, .oversized = size > limits.message_bytes};
    proto_request *request = command ? proto_request_create(&limits, &text) : NULL;
    free(command);
    update_time();
    proto_session_submit(session, request);
}

/// Delivers every message that waits.
EXPORT(collect) void collect(proto_session *session) {
    for (proto_message *message; (message = proto_session_take(session));) hand_over(session, message);
    if (proto_session_state(session) == PROTO_SESSION_DROPPED) report_dropped(session);
}
