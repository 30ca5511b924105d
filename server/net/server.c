#include "net/server.h"

#include "net/connection.h"
#include "util/log.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>

enum { OWN_DESCRIPTORS = 32 }; // The standard streams, the listener and libuv's, with some to spare.

typedef struct server {
    uv_loop_t loop;
    uv_tcp_t listener;
    uv_signal_t interrupt, terminate;
    scheduler scheduler;
    wire_config wire;
    connections connections;
    bool failed;
} server;

// Out of descriptors, libuv closes new connections without a word to them or to us. Hence a limit that can be met.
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
    log_line("the limit on open files (ulimit -n) allows only %" PRIu64 " connections", possible);
    return possible;
}

// Once the listener and the connections are closed, nothing keeps the loop alive.
static void stop(server *self) {
    if (uv_is_closing((uv_handle_t *)&self->listener)) return;
    uv_close((uv_handle_t *)&self->listener, NULL);
    connections_stop(&self->connections);
}

static void on_signal(uv_signal_t *watcher, int number) {
    log_line("stopping on %s", number == SIGINT ? "SIGINT" : "SIGTERM");
    stop(watcher->data);
}

static void watch_signal(server *self, uv_signal_t *watcher, int number) {
    uv_signal_init(&self->loop, watcher);
    watcher->data = self;
    uv_signal_start(watcher, on_signal, number);
    uv_unref((uv_handle_t *)watcher);
}

static void on_connection(uv_stream_t *listener, int status) {
    server *self = listener->data;
    if (status < 0) {
        log_line("cannot accept a connection: %s", uv_strerror(status));
    } else if (!connections_accept(&self->connections, listener)) {
        // libuv offers no other connection until this one is taken, so the server would be deaf from here on.
        log_line("stopping: there is no memory for another connection");
        self->failed = true;
        stop(self);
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
        log_line("cannot listen on %s: %s; choose another --host or --port", where.text, uv_strerror(status));
        return false;
    }
    printf("orrery %s listening on http://%s\n", ORRERY_VERSION, where.text);
    fflush(stdout);
    return true;
}

static void close_loop(server *self) {
    scheduler_close(&self->scheduler);
    uv_close((uv_handle_t *)&self->interrupt, NULL);
    uv_close((uv_handle_t *)&self->terminate, NULL);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    uv_loop_close(&self->loop);
}

bool server_run(const server_config *config, proto_hub *hub, archive *logs) {
    server self = {
        .wire = {.message_bytes = config->limits.message_bytes, .guard = config->guard},
        .connections = {.scheduler = &self.scheduler, .wire = &self.wire, .limits = &config->limits},
    };
    list_init(&self.connections.members);
    signal(SIGPIPE, SIG_IGN);

    const int status = uv_loop_init(&self.loop);
    if (status < 0) {
        log_line("cannot start the event loop: %s", uv_strerror(status));
        return false;
    }
    watch_signal(&self, &self.interrupt, SIGINT);
    watch_signal(&self, &self.terminate, SIGTERM);
    archive_start(logs, &self.loop);
    uv_tcp_init(&self.loop, &self.listener);
    if (!scheduler_start(&self.scheduler, &self.loop, hub, config->threads) || !listen_on(&self, &config->address)) {
        self.failed = true;
        stop(&self);
    }
    uv_run(&self.loop, UV_RUN_DEFAULT);
    archive_stop(logs);
    close_loop(&self);
    return !self.failed;
}
