#include "cli/cli.h"
#include "cli/hub_setup.h"
#include "cli/tokens.h"
#include "net/server.h"
#include "threads/parallel_for.h"
#include "util/stderr_log.h"

#include <malloc.h>

typedef struct serve_options {
    const char *host, *scene, *data, *record, *tokens, *log_level;
    uint64_t port, threads, timeout_s, stop_s, expiry_s;
    bool open;
    words origins;
    proto_hub_def hub;
} serve_options;

static bool read_options(serve_options *options, int argc, char **argv, int *status) {
    flag_set set = {.usage = "Usage: orrery serve [flags]\n\n"
                             "Serves worlds over TCP lines, WebSocket (/ws) and HTTP (POST /cmd), all on one port.\n"};
    proto_limits *limits = &options->hub.limits;
    const flag flags[] = {
        {"host", "ADDRESS", "where to listen", .text = &options->host},
        {"port", "N", "0 takes a free one", .whole = &options->port, .max = UINT16_MAX},
        {"tokens", "FILE", "lines of ROLE TOKEN [WORLD...]; $ORRERY_TOKENS may hold more", .text = &options->tokens},
        {"pin-world", NULL, "hold each connection to the world in its path", .on = &options->hub.pins_worlds},
        {"open", NULL, "allow a --host beyond loopback, with no tokens", .on = &options->open},
        {"allow-origin", "ORIGIN", "let in pages from there, or * for all; may be repeated",
         .texts = &options->origins},
        {"scene", "NAME|FILE", "what the world main starts as", .text = &options->scene},
        {"rules", "FILE", "a Lua script that main gets after its scene", .text = &options->hub.rules_file},
        {"paused", NULL, "start main paused", .on = &options->hub.paused},
        {"data", "DIR", "keep the worlds there, through restarts and crashes", .text = &options->data},
        {"record", "DIR", "keep each world's whole log there, for orrery replay", .text = &options->record},
        {"threads", "N", "threads that run ticks; with 1, the network's runs them all", .whole = &options->threads,
         .min = 1, .max = THREADS_MAX},
        {"log-level", "LEVEL", "error, warn, info or debug", .text = &options->log_level},
        {"timeout", "SECONDS", "for an unfinished request, a missing token or a dead peer",
         .whole = &options->timeout_s, .min = 1, .max = 3600},
        {"stop-timeout", "SECONDS", "after SIGINT or SIGTERM, to finish work and write checkpoints",
         .whole = &options->stop_s, .min = 1, .max = 86400},
        {"expire-worlds", "SECONDS", "destroy a world that is unused for so long; 0 for never",
         .whole = &options->expiry_s, .max = 1e9},
        {"max-command-rate", "N", "slow a connection to so many commands a second; 0 for any",
         .whole = &limits->command_rate, .max = 1e9},
        {"max-input-bytes", "N", "memory for all clients' unfinished commands", .whole = &limits->input_bytes, .min = 1,
         .max = 1e15},
        {"max-output-bytes", "N", "memory for all clients' unread messages", .whole = &limits->output_bytes, .min = 1,
         .max = 1e15},
        {"max-token-bytes", "N", "memory that one player or watch token may cause; 0 for 1/8 of all worlds'",
         .whole = &limits->token_bytes, .max = 1e15},
        {"max-command-ms", "N", "CPU time of a player's or watcher's batch or list", .whole = &limits->command_ms,
         .min = 1, .max = 1e9},
        {"max-connections", "N", "clients at once", .whole = &limits->connections, .min = 1, .max = 1e9},
        {0},
    };
    flags_add(&set, flags);
    hub_setup_add_limit_flags(&set, limits);
    return flags_read(&set, argc, argv, NULL, status);
}

static bool configure(const serve_options *options, server_config *config) {
    if (!address_parse(options->host, (uint16_t)options->port, &config->address)) {
        stderr_log_error("--host takes an IPv4 or IPv6 address, or localhost, not \"%s\"", options->host);
        return false;
    }
    const bool exposed = !address_is_loopback(&config->address);
    if (exposed && !options->open && !options->hub.tokens) {
        stderr_log_error(
            "on %s, anyone who can reach this machine could change every world; give --tokens, or else --open",
            options->host);
        return false;
    }
    for (size_t i = 0; i < options->origins.count; i++) {
        if (origin_is_valid(options->origins.items[i])) continue;
        stderr_log_error(
            "--allow-origin takes * or an origin with no path, such as https://example.com:8443, not \"%s\"",
            options->origins.items[i]);
        return false;
    }
    config->origin_policy = (origin_policy){options->origins.items, options->origins.count, exposed};
    config->limits = options->hub.limits;
    config->tokens = options->hub.tokens;
    config->timeout_ms = 1000 * options->timeout_s;
    config->stop_ms = 1000 * options->stop_s;
    config->expiry_ms = 1000 * options->expiry_s;
    config->threads = (uint32_t)options->threads;
    return true;
}

static bool serve_hub(const serve_options *options, const server_config *config, proto_hub *hub) {
    log_sink sink;
    if (!log_sink_open(&sink, hub, options->data, options->record)) return false;
    sink.pauses_main = options->hub.paused;
    const bool served = server_run(config, hub, &sink);
    log_sink_close(&sink);
    return served;
}

static void log_rules(void *context, const char *world, bool is_error, const char *text) {
    (void)context;
    hub_setup_log_rules(is_error ? LEVEL_WARN : LEVEL_INFO, world, text);
}

static int serve(serve_options *options, const char *kernel) {
    options->hub.limits.connections = server_reserve_connections(options->hub.limits.connections);
    server_config config;
    if (!configure(options, &config)) return STATUS_USAGE;
    options->hub.rules_said = log_rules;
    proto_hub *hub = hub_setup_create(options->hub, options->scene, kernel);
    if (!hub) return STATUS_USAGE;

    const bool served = serve_hub(options, &config, hub);
    proto_hub_destroy(hub);
    return served ? STATUS_OK : STATUS_FAILED;
}

int serve_main(int argc, char **argv, const char *kernel) {
    const unsigned cores = uv_available_parallelism();
    serve_options options = {
        .host = "127.0.0.1",
        .log_level = "info",
        .port = 7070,
        .threads = cores < THREADS_MAX ? cores : THREADS_MAX,
        .timeout_s = 60,
        .stop_s = 4,
        .hub = proto_hub_def_default(),
    };
    int status = STATUS_OK;
    if (!read_options(&options, argc, argv, &status)) return status;
    if (!stderr_log_set_level(options.log_level)) {
        stderr_log_error("--log-level takes error, warn, info or debug, not \"%s\"", options.log_level);
        return STATUS_USAGE;
    }
    proto_tokens *tokens;
    if (!tokens_load(options.tokens, &tokens)) return STATUS_USAGE;
    options.hub.tokens = tokens;
#ifdef M_MXFAST
    // glibc would keep the millions of small blocks of a parsed command unmerged, and then merge them all in one go on
    // whichever thread came next.
    mallopt(M_MXFAST, 0);
#endif
    status = serve(&options, kernel);
    proto_tokens_destroy(tokens);
    return status;
}
