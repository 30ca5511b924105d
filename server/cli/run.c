// `orrery run`: one session on a hub with no clock, fed from a script or from the flags.
#include "cli/body_table.h"
#include "cli/cli.h"
#include "cli/hub_setup.h"
#include "cli/progress.h"
#include "cli/tracing.h"
#include "util/stderr_log.h"
#include "wire/transport.h"

#include <cjson/cJSON.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct run_options {
    const char *script, *scene;
    uint64_t steps;
    double dt; ///< 0 for the world's own.
    bool json, stepping_given;
    tracing tracing;
    proto_hub_def hub;
} run_options;

typedef struct runner {
    const run_options *options;
    proto_hub *hub;
    proto_session *session;
    const proto_text *running; ///< The command that is being answered, or NULL.
    progress progress;
    uint64_t first_tick; ///< The tick of `main` before the run.
    bool quiet;          ///< Only errors are shown, on stderr.
    bool failed, rules_failed;
} runner;

static bool read_options(run_options *options, int argc, char **argv, int *status) {
    flag_set set = {.usage =
                        "Usage: orrery run [FILE | -] [flags]\n\n"
                        "With FILE (- is stdin), runs that script of commands and prints the replies and events.\n"
                        "Without, steps a scene and prints its bodies. There is no network and no clock.\n"
                        "Exits with 0; 1 if a command or the rules failed; 2 for bad usage or an unreadable file.\n"};
    const flag flags[] = {
        {"scene", "NAME|FILE", "what the world main starts as (without FILE or --rules, demo)",
         .text = &options->scene},
        {"rules", "FILE", "a Lua script that main gets after its scene", .text = &options->hub.rules_file},
        {"steps", "N", "ticks to run the scene for", .whole = &options->steps, .max = 1e15,
         .given = &options->stepping_given},
        {"dt", "SECONDS", "length of a tick (1 / the scene's rate)", .real = &options->dt, .min = ORR_DT_MIN,
         .max = ORR_DT_MAX, .given = &options->stepping_given},
        {"json", NULL, "print a snapshot in place of the table", .on = &options->json},
        {"csv", "FILE", "write every moving body's place at every tick there", .text = &options->tracing.csv_path},
        {"svg", "FILE", "draw the bodies and their paths there", .text = &options->tracing.svg_path},
        {0},
    };
    flags_add(&set, flags);
    hub_setup_add_limit_flags(&set, &options->hub.limits);
    if (!flags_read(&set, argc, argv, &options->script, status)) return false;
    if (options->script && options->stepping_given) {
        stderr_log_error(
            "a script moves only by its own step commands; to use --steps or --dt, give it as --scene FILE");
        *status = STATUS_USAGE;
        return false;
    }
    if (!options->script && !options->scene && !options->hub.rules_file) options->scene = "demo";
    return true;
}

static orr_world *main_world(const runner *self) {
    return proto_hub_engine(self->hub, "main");
}

// Returns whether the text is a saved scene or the reply to `save`, rather than a command.
static bool is_saved_scene(const proto_text *text) {
    cJSON *json = cJSON_ParseWithLength(text->bytes, text->size);
    const cJSON *inner = cJSON_GetObjectItem(json, "scene");
    const bool is_scene = !cJSON_HasObjectItem(json, "cmd") && cJSON_HasObjectItem(inner ? inner : json, "format");
    cJSON_Delete(json);
    return is_scene;
}

// A large scene exceeds the limit on a command, and its text is then discarded, so the advice has to be a guess.
static const char *advice_for(const proto_text *text) {
    if (text && text->oversized) return "; if this is a saved scene, give its file as --scene FILE";
    return text && is_saved_scene(text) ? "; this is a saved scene, so give its file as --scene FILE" : "";
}

// Prints the error as FILE:LINE: MESSAGE, which editors and CI systems turn into a link.
static void report_failure(const runner *self, uint64_t line, span message) {
    cJSON *json = cJSON_ParseWithLength(message.bytes, message.size);
    const char *cause = cJSON_GetStringValue(cJSON_GetObjectItem(cJSON_GetObjectItem(json, "error"), "message"));
    const char *script = strcmp(self->options->script, "-") == 0 ? "<stdin>" : self->options->script;
    fflush(stdout);
    stderr_log_error("%s:%" PRIu64 ": %s%s", script, line, cause ? cause : "the command failed",
                     advice_for(self->running));
    cJSON_Delete(json);
}

static void report_rules(void *context, const char *world, bool is_error, const char *text) {
    runner *self = context;
    self->rules_failed |= is_error;
    progress_erase(&self->progress);
    fflush(stdout);
    hub_setup_log_rules(is_error ? LEVEL_ERROR : LEVEL_INFO, strcmp(world, "main") == 0 ? NULL : world, text);
}

static void print_messages(runner *self, uint64_t script_line) {
    for (proto_message *message; (message = proto_session_take(self->session)); proto_message_release(message)) {
        const span line = message_line(message);
        const bool is_error = proto_message_is_error(message);
        self->failed |= is_error;
        progress_erase(&self->progress);
        if (!self->quiet) {
            fwrite(line.bytes, 1, line.size, stdout);
            if (is_error && self->options->script) report_failure(self, script_line, line);
        } else if (is_error) {
            stderr_log_error("%.*s", (int)line.size - 1, line.bytes);
        }
    }
}

static void show_progress(runner *self, uint64_t line) {
    if (self->options->script) {
        progress_show(&self->progress, "line", line, 0);
    } else {
        const uint64_t done = orr_world_progress(main_world(self)).tick - self->first_tick;
        progress_show(&self->progress, "step", done, self->options->steps);
    }
}

static void finish_work(runner *self, uint64_t line) {
    print_messages(self, line);
    while (proto_hub_busy(self->hub)) {
        proto_hub_work(self->hub);
        print_messages(self, line);
        show_progress(self, line);
    }
    progress_erase(&self->progress);
}

static void execute(runner *self, const proto_text *text) {
    proto_session_submit(self->session, proto_parse(&self->options->hub.limits, text));
    self->running = text;
    finish_work(self, text->line);
    self->running = NULL;
}

static void execute_string(runner *self, const char *command) {
    execute(self, &(proto_text){.bytes = command, .size = strlen(command)});
}

// Replies are flushed before each read, so another program can drive this through a pair of pipes.
static bool execute_stream(runner *self, int input, proto_splitter *splitter) {
    char piece[64 * 1024];
    proto_text text;
    for (ssize_t size; (size = read(input, piece, sizeof piece)) != 0;) {
        if (size < 0) return false;
        span rest = {piece, (size_t)size};
        while (proto_splitter_feed(splitter, &rest.bytes, &rest.size, &text)) execute(self, &text);
        fflush(stdout);
    }
    if (proto_splitter_finish(splitter, &text)) execute(self, &text);
    proto_session_end_input(self->session);
    finish_work(self, 0);
    return true;
}

static int run_script(runner *self) {
    const char *path = self->options->script;
    const int input = strcmp(path, "-") == 0 ? STDIN_FILENO : open(path, O_RDONLY);
    proto_splitter *splitter =
        input < 0 ? NULL : proto_splitter_create(PROTO_SCRIPT, self->options->hub.limits.message_bytes);
    const bool was_read = splitter && execute_stream(self, input, splitter);
    if (!was_read) stderr_log_error("cannot read \"%s\": %s", path, strerror(errno));

    if (splitter) proto_splitter_destroy(splitter);
    if (input > STDIN_FILENO) close(input);
    if (!was_read) return STATUS_USAGE;
    return self->failed ? STATUS_FAILED : STATUS_OK;
}

static int run_scene(runner *self) {
    const run_options *options = self->options;
    const double dt = options->dt > 0 ? options->dt : 1 / orr_world_settings(main_world(self)).rate;
    char step[100];
    snprintf(step, sizeof step, "{\"cmd\":\"step\",\"ticks\":%" PRIu64 ",\"dt\":%.17g}", options->steps, dt);

    self->first_tick = orr_world_progress(main_world(self)).tick;
    self->quiet = true;
    if (options->steps > 0) execute_string(self, step);
    self->quiet = false;
    if (self->failed) return STATUS_FAILED;

    if (options->json) {
        execute_string(self, "{\"cmd\":\"snapshot\"}");
    } else {
        body_table_print(main_world(self), options->steps, dt);
    }
    return self->failed ? STATUS_FAILED : STATUS_OK;
}

static int run_session(runner *self) {
    self->session = proto_session_open(self->hub, &(proto_session_def){0});
    if (!self->session) {
        stderr_log_error("out of memory");
        return STATUS_FAILED;
    }
    return self->options->script ? run_script(self) : run_scene(self);
}

int run_main(int argc, char **argv, const char *kernel) {
    run_options options = {.steps = 300, .hub = proto_hub_def_default()};
    options.hub.clockless = options.hub.paused = true;
    options.hub.trace = tracing_note;
    options.hub.trace_context = &options.tracing;
    int status = STATUS_OK;
    if (!read_options(&options, argc, argv, &status)) return status;

    runner self = {.options = &options, .progress = progress_start()};
    options.hub.rules_said = report_rules;
    options.hub.rules_context = &self;
    self.hub = hub_setup_create(options.hub, options.scene, kernel);
    if (!self.hub) return STATUS_USAGE;
    const bool traces = tracing_start(&options.tracing, self.hub, options.script, options.scene);
    status = traces ? run_session(&self) : STATUS_USAGE;
    if ((!tracing_finish(&options.tracing) || self.rules_failed) && status == STATUS_OK) status = STATUS_FAILED;
    proto_session_close(self.session);
    proto_hub_destroy(self.hub);
    return status;
}
