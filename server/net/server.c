#include "net/server.h"

#include "net/connection.h"
#include "util/stderr_log.h"

#include <inttypes.h>
#include <protocol/metrics.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { OWN_DESCRIPTORS = 32 }; // The standard streams, the listener and libuv's, with some to spare.

enum { CHECKS_PER_EXPIRY = 10, STOPPING_POLL_MS = 5 };

#define LAST_SYNC_NS UINT64_C(1000000000)

typedef struct server {
    const server_config *config;
    log_sink *sink;
    uv_timer_t expiry_timer, stopping;
    uint64_t stop_by_ms;
    bool stopped;
    uv_loop_t loop;
    uv_tcp_t listener;
    uv_tcp_t rejected; ///< A connection that there was no memory for, while it closes.
    bool rejecting, another_waits;
    uv_signal_t interrupt, terminate;
    scheduler scheduler;
    wire_config wire;
    connections connections;
} server;

// When descriptors run out, libuv closes new connections without telling the client or the server. So the connection
// limit is lowered to one that the descriptors allow.
uint64_t server_reserve_connections(uint64_t wanted) {
    const uint64_t others = OWN_DESCRIPTORS + CONNECTIONS_REFUSING_MAX;
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) != 0 || files.rlim_cur >= wanted + others) return wanted;

    const rlim_t before = files.rlim_cur;
    files.rlim_cur = files.rlim_max < wanted + others ? files.rlim_max : wanted + others;
    if (setrlimit(RLIMIT_NOFILE, &files) != 0) files.rlim_cur = before;
    if (files.rlim_cur >= wanted + others) return wanted;

    const uint64_t possible = files.rlim_cur > 2 * others ? files.rlim_cur - others : files.rlim_cur / 2;
    if (possible >= wanted) return wanted;
    stderr_log(LEVEL_WARN, "the limit on open files (ulimit -n) allows only %" PRIu64 " connections", possible);
    return possible;
}

// Work that is under way has not been acknowledged, and every acknowledged command is in a write-ahead log. So exiting
// here loses nothing that a client was promised.
static void abandon_work(server *self) {
    stderr_log(LEVEL_WARN, "stopping with work unfinished, after --stop-timeout%s",
               self->sink->has_wal ? "; some worlds may come back by replaying their logs" : "");
    _Exit(log_sink_flush(self->sink, uv_hrtime() + LAST_SYNC_NS) ? EXIT_SUCCESS : EXIT_FAILURE);
}

static void on_stopping(uv_timer_t *timer) {
    server *self = CONTAINER_OF(timer, server, stopping);
    if (list_alone(&self->connections.members)) {
        self->scheduler.ticks_halted = true;
        self->stopped = log_sink_checkpoint_all(self->sink) && scheduler_is_quiet(&self->scheduler);
    }
    if (!self->stopped && uv_now(&self->loop) >= self->stop_by_ms) abandon_work(self);
}

static void stop(server *self) {
    if (uv_is_closing((uv_handle_t *)&self->listener)) return;
    uv_close((uv_handle_t *)&self->listener, NULL);
    uv_timer_stop(&self->expiry_timer);
    connections_stop(&self->connections);
    self->stop_by_ms = uv_now(&self->loop) + self->config->stop_ms;
    uv_timer_start(&self->stopping, on_stopping, 0, STOPPING_POLL_MS);
}

static bool run_iteration(void *context) {
    server *self = context;
    if (self->stopped) return false;
    scheduler_iterate(&self->scheduler);
    return true;
}

static void on_signal(uv_signal_t *watcher, int number) {
    stderr_log(LEVEL_INFO, "stopping on %s", number == SIGINT ? "SIGINT" : "SIGTERM");
    stop(watcher->data);
}

static void watch_signal(server *self, uv_signal_t *watcher, int number) {
    uv_signal_init(&self->loop, watcher);
    watcher->data = self;
    uv_signal_start(watcher, on_signal, number);
}

static void take_connection(server *self);

static void on_rejected(uv_handle_t *closed) {
    server *self = CONTAINER_OF(closed, server, rejected);
    const bool another_waits = self->another_waits;
    self->rejecting = self->another_waits = false;
    if (another_waits && !uv_is_closing((uv_handle_t *)&self->listener)) take_connection(self);
}

// libuv offers no other connection until this one is accepted, so that must be done even with no memory to serve it.
static void take_connection(server *self) {
    if (connections_accept(&self->connections, (uv_stream_t *)&self->listener)) return;
    self->another_waits = self->rejecting;
    if (self->another_waits) return;
    stderr_log(LEVEL_WARN, "closing a new connection: there is no memory for it");
    self->rejecting = true;
    uv_tcp_init(&self->loop, &self->rejected);
    uv_accept((uv_stream_t *)&self->listener, (uv_stream_t *)&self->rejected);
    uv_close((uv_handle_t *)&self->rejected, on_rejected);
}

static void on_connection(uv_stream_t *listener, int status) {
    if (status < 0) {
        stderr_log_error("cannot accept a connection: %s", uv_strerror(status));
    } else {
        take_connection(listener->data);
    }
}

static bool listen_on(server *self, const address *wanted) {
    self->listener.data = self;
    address bound = *wanted;
    int size = sizeof bound;

    int status = uv_tcp_bind(&self->listener, &wanted->any, 0);
    if (status == 0) status = uv_listen((uv_stream_t *)&self->listener, SOMAXCONN, on_connection);
    if (status == 0) status = uv_tcp_getsockname(&self->listener, &bound.any, &size);
    const address_text where = address_format(&bound);
    if (status < 0) {
        stderr_log_error("cannot listen on %s: %s; choose another --host or --port", where.text, uv_strerror(status));
        return false;
    }
    printf("orrery %s listening on http://%s\n", ORRERY_VERSION, where.text);
    fflush(stdout);
    return true;
}

static char *write_metrics(void *context) {
    const server *self = context;
    const connections *all = &self->connections;
    const proto_metric own[] = {
        {"connections", "Open connections.", (double)all->admitted},
        {"connections_accepted_total", "Connections, with those past the limit.", (double)all->accepted},
        {"connections_dropped_total", "Connections that were closed for a limit or a timeout.", (double)all->dropped},
        {"input_bytes", "Memory held for commands that have yet to run.", (double)all->quotas.held},
        {"output_bytes", "Memory held for messages that have yet to be sent.", (double)all->streams.output.bytes},
        {"received_bytes_total", "Bytes read from clients.", (double)all->streams.bytes_read},
        {"sent_bytes_total", "Bytes written to clients.", (double)all->streams.bytes_written},
    };
    return proto_hub_metrics(self->scheduler.hub, own, sizeof own / sizeof *own);
}

static void on_expiry_timer(uv_timer_t *expiry_timer) {
    server *self = CONTAINER_OF(expiry_timer, server, expiry_timer);
    scheduler_update_time(&self->scheduler);
    proto_hub_expire(self->scheduler.hub, self->config->expiry_ms * NS_PER_MS);
}

static void start_expiry_timer(server *self) {
    const uint64_t period_ms = 1 + self->config->expiry_ms / CHECKS_PER_EXPIRY;
    uv_timer_init(&self->loop, &self->expiry_timer);
    if (self->config->expiry_ms > 0) uv_timer_start(&self->expiry_timer, on_expiry_timer, period_ms, period_ms);
}

static void close_loop(server *self) {
    if (!uv_is_closing((uv_handle_t *)&self->listener)) uv_close((uv_handle_t *)&self->listener, NULL);
    uv_close((uv_handle_t *)&self->expiry_timer, NULL);
    uv_close((uv_handle_t *)&self->stopping, NULL);
    scheduler_close(&self->scheduler);
    uv_close((uv_handle_t *)&self->interrupt, NULL);
    uv_close((uv_handle_t *)&self->terminate, NULL);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    uv_loop_close(&self->loop);
}

bool server_run(const server_config *config, proto_hub *hub, log_sink *sink) {
    server self = {
        .config = config,
        .sink = sink,
        .wire = {config->limits.message_bytes, config->origin_policy, config->tokens, write_metrics, &self, time},
        .connections =
            {
                .scheduler = &self.scheduler,
                .wire = &self.wire,
                .limits = &config->limits,
                .streams = {.timeout_ms = config->timeout_ms, .output.limit = config->limits.output_bytes},
                .quotas = {config->timeout_ms, config->limits.input_bytes, config->limits.command_rate},
            },
    };
    list_init(&self.connections.members);
    list_init(&self.connections.streams.blocked);
    signal(SIGPIPE, SIG_IGN);

    const int status = uv_loop_init(&self.loop);
    if (status < 0) {
        stderr_log_error("cannot start the event loop: %s", uv_strerror(status));
        return false;
    }
    watch_signal(&self, &self.interrupt, SIGINT);
    watch_signal(&self, &self.terminate, SIGTERM);
    start_expiry_timer(&self);
    uv_timer_init(&self.loop, &self.stopping);
    uv_tcp_init(&self.loop, &self.listener);
    const bool serving =
        scheduler_start(&self.scheduler, &self.loop, hub, config->threads) && listen_on(&self, &config->address);
    log_sink_start(sink, &self.loop, self.scheduler.lock);
    if (serving) loop_lock_run(self.scheduler.lock, run_iteration, &self);
    log_sink_stop(sink);
    close_loop(&self);
    return log_sink_flush(sink, UINT64_MAX) && serving;
}
