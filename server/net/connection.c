#include "net/connection.h"

#include "util/stderr_log.h"
#include "wire/wire.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

enum {
    INPUT_SIZE = 64 * 1024,  // The most input that is read ahead, and that is given to the wire at once.
    OUTPUT_SIZE = 64 * 1024, // The amount of output that is gathered before a write.
    CACHE_LINE = 64,
    REFUSING_MS = 5 * 1000,
    DROPPED_MS = 60 * 1000,
    DRAINING_MS = 2 * 1000,
    STOPPING_MS = 1000,
};

typedef enum phase {
    PHASE_READING,     ///< The connection is looking for the next command.
    PHASE_NEEDS_INPUT, ///< No command can be read until the stream changes.
    PHASE_HOLDING,     ///< `request` waits for the command before it to be answered.
    PHASE_DRAINING,    ///< The session has had its last command.
} phase;

typedef struct connection {
    connections *all;
    list membership;
    uint64_t number; ///< Identifies the connection on stderr.
    quota quota;
    bool admitted, congested;
    task task;
    wire *wire;
    proto_session *session; ///< NULL until a session begins, and between HTTP requests.
    phase phase;
    stream stream;
    proto_request *request;
    size_t request_size;
} connection;

static void wake(void *context) {
    connection *self = context;
    scheduler_wake(self->all->scheduler, &self->task);
}

// Frees all the input of a connection that is ending.
static void free_input(connection *self) {
    proto_request_destroy(self->request);
    self->request = NULL;
    wire_destroy(self->wire);
    self->wire = NULL;
    buffer_free(&self->stream.in);
    quota_release(&self->quota);
}

static void destroy(task *ended) {
    connection *self = CONTAINER_OF(ended, connection, task);
    assert(!self->session && list_alone(&self->membership));
    free_input(self);
    stream_free(&self->stream);
    free(self);
}

// ---- The session

static void open_session(connection *self, const input_event *begun) {
    assert(!self->session);
    const proto_session_def def = {.world = begun->world,
                                   .token = begun->token,
                                   .notify = wake,
                                   .context = self,
                                   .usage = &self->all->streams.output};
    self->session = proto_session_open(self->all->scheduler->hub, &def);
    self->congested = false;
    if (!self->session) stream_close(&self->stream);
}

static void close_session(connection *self) {
    if (self->session) proto_session_close(self->session);
    self->session = NULL;
}

/// Frames the session's messages until the output holds `bytes_max`. @return Whether it does.
static bool collect(connection *self, size_t bytes_max) {
    while (self->stream.out.bytes < bytes_max) {
        proto_message *message = self->session ? proto_session_take(self->session) : NULL;
        if (!message) return false;
        wire_write(self->wire, message);
    }
    return true;
}

static void hang_up(connection *self) {
    collect(self, SIZE_MAX);
    close_session(self);
    stream_end(&self->stream);
}

/// Sends the session's last messages and closes it. @return Whether the connection stays open for another session.
static bool finish_session(connection *self, finish_reason reason) {
    collect(self, SIZE_MAX);
    const bool stays_open = self->session && wire_finish(self->wire, reason);
    close_session(self);
    if (stays_open) {
        self->phase = PHASE_READING;
    } else {
        stream_end(&self->stream);
    }
    return stays_open;
}

static void report_drop(connection *self, const char *reason) {
    stderr_log(LEVEL_WARN, "closing connection %" PRIu64 ": %s", self->number, reason);
    self->all->dropped++;
}

static void drop(connection *self, const char *reason) {
    report_drop(self, reason);
    if (self->session) proto_session_drop(self->session, reason);
    stream_close_within(&self->stream, DROPPED_MS);
    finish_session(self, FINISH_DROPPED);
    free_input(self);
}

/// Finishes the session if it is over. @return Whether there may be more to read now.
static bool check_session(connection *self) {
    if (!self->session) return false;
    const proto_state state = proto_session_state(self->session);
    if (state == PROTO_SESSION_DROPPED) {
        drop(self, "it has fallen too far behind, or there was no memory for a message");
        return false;
    }
    // Until its writes have gone through, a session that is done may still be owed the newest snapshot.
    const bool done = state == PROTO_SESSION_DONE && !self->congested;
    const bool cut_short = state == PROTO_SESSION_WATCHING && !wire_outlasts_input(self->wire);
    return (done || cut_short) && finish_session(self, FINISH_ANSWERED);
}

// ---- Messages out

static void report_congestion(connection *self) {
    if (!self->session || self->congested == self->stream.blocked) return;
    self->congested = self->stream.blocked;
    proto_session_set_congested(self->session, self->congested);
}

static bool can_send(const connection *self) {
    return !self->stream.blocked && !self->stream.ending;
}

// Writes full batches until the session has no message waiting or the stream is blocked. A partial batch stays queued.
static void send_full_batches(connection *self) {
    while (can_send(self) && collect(self, OUTPUT_SIZE)) stream_flush(&self->stream);
}

// ---- Commands in

static input_event read_wire(connection *self) {
    const span unread = buffer_unread(&self->stream.in);
    const bool is_all = unread.size <= INPUT_SIZE;
    span input = {unread.bytes, is_all ? unread.size : INPUT_SIZE};
    const input_event next = wire_read(self->wire, &input, is_all && self->stream.input_ended);
    buffer_skip(&self->stream.in, (size_t)(input.bytes - unread.bytes));
    return next.kind == INPUT_NEEDS_MORE && !is_all ? INPUT_EVENT(NOTHING) : next;
}

static void read_next(connection *self) {
    const input_event next = read_wire(self);
    switch (next.kind) {
    case INPUT_NEEDS_MORE:
        self->phase = PHASE_NEEDS_INPUT;
        buffer_trim(&self->stream.in);
        break;
    case INPUT_NOTHING: break;
    case INPUT_BEGIN: open_session(self, &next); break;
    case INPUT_COMMAND:
        self->request = proto_request_create(self->all->limits, &next.text);
        self->request_size = next.text.size;
        self->phase = PHASE_HOLDING;
        break;
    case INPUT_END:
        self->phase = PHASE_DRAINING;
        proto_session_end_input(self->session);
        break;
    case INPUT_CLOSE: hang_up(self); break;
    }
}

// A ping is answered only once the commands before it have been read, so those are queued while an earlier one waits.
static bool may_submit(const connection *self) {
    if (proto_session_waiting(self->session) == 0) return true;
    const size_t queued = proto_session_waiting_bytes(self->session) + self->request_size;
    return wire_has_pings(self->wire) && self->request && proto_session_is_admitted(self->session) &&
           queued <= 2 * self->all->limits->message_bytes + INPUT_SIZE && quota_has_spare(&self->quota, queued);
}

// The command may lose the loop lock, and this connection may then get other turns. So its state is updated first.
static bool submit(connection *self) {
    assert(self->session && self->phase == PHASE_HOLDING);
    if (!may_submit(self)) return false;
    const uint64_t wait_ms = quota_throttle(&self->quota, uv_hrtime());
    if (wait_ms > 0) {
        stream_wake_within(&self->stream, wait_ms);
        return false;
    }
    proto_request *request = self->request;
    self->request = NULL;
    self->phase = PHASE_READING;
    proto_session_submit(self->session, request);
    if (self->session && proto_session_is_admitted(self->session)) quota_reset_timeout(&self->quota);
    return true;
}

/// Reads or runs one command. @return False if that has to wait for something.
static bool advance(connection *self) {
    if (!can_send(self)) return false;
    if (self->phase == PHASE_READING) read_next(self);
    if (self->phase != PHASE_HOLDING) return self->phase == PHASE_READING;
    return self->all->evicted || submit(self);
}

// Many clients, HTTP libraries above all, read nothing until they have sent everything. Reading more from a blocked
// client lets it finish sending, and costs no more memory than one long command could.
static size_t input_allowance(const connection *self) {
    return INPUT_SIZE + (self->stream.blocked ? self->all->limits->message_bytes : 0);
}

// ---- Limits, and stopping

static quota_usage usage_of(const connection *self) {
    const size_t submitted = self->session ? proto_session_waiting_bytes(self->session) : 0;
    return (quota_usage){
        .unread = buffer_unread(&self->stream.in).size,
        .queued = submitted + (self->phase == PHASE_HOLDING ? self->request_size : 0),
        .unfinished = wire_unfinished(self->wire),
        .needs_input = self->phase == PHASE_NEEDS_INPUT,
        .admitted = self->session ? proto_session_is_admitted(self->session) : !self->all->wire->tokens,
    };
}

static void check_quota(connection *self) {
    const uint64_t now_ms = uv_now(self->stream.tcp.loop);
    const char *reason = quota_check(&self->quota, usage_of(self), now_ms);
    if (reason) {
        drop(self, reason);
    } else if (self->quota.due_ms != 0) {
        stream_wake_within(&self->stream, self->quota.due_ms - now_ms);
    }
}

// Closes the slowest reader while unread messages exceed --max-output-bytes. The client gets no `closing` event, since
// that would be queued behind everything else. Its messages, which other clients may share, are freed only once the
// stream has closed. Until then no command runs, since each could add much more output.
static void evict_slowest_reader(connections *all) {
    if (all->evicted || all->streams.output.bytes <= all->streams.output.limit) return;
    stream *slowest = stream_longest_blocked(&all->streams);
    if (!slowest) return;
    report_drop(CONTAINER_OF(slowest, connection, stream),
                "unread messages fill --max-output-bytes, and it is the slowest");
    all->evicted = slowest;
    stream_close(slowest);
}

static bool is_idle(const connection *self) {
    if (self->session && proto_session_waiting(self->session) > 0) return false;
    return self->phase == PHASE_DRAINING || (self->phase == PHASE_NEEDS_INPUT && wire_unfinished(self->wire) == 0);
}

static void drain(connection *self) {
    const uint64_t now_ms = uv_now(self->stream.tcp.loop);
    if (is_idle(self) || now_ms >= self->all->drained_ms) {
        finish_session(self, FINISH_STOPPING);
    } else {
        stream_wake_within(&self->stream, self->all->drained_ms - now_ms);
    }
}

// ---- A turn

/// Sends messages and runs commands until `until_ns`. @return Whether there is more to do.
static bool serve_connection(connection *self, uint64_t until_ns) {
    const bool only_sends = self->phase == PHASE_NEEDS_INPUT;
    report_congestion(self);
    send_full_batches(self);
    bool more = false;
    do {
        more = advance(self);
        send_full_batches(self);
    } while (more && !self->all->evicted && uv_hrtime() < until_ns);
    if (self->stream.ending) return false;
    more |= check_session(self);
    if (!self->stream.ending && (!only_sends || self->quota.held > 0)) check_quota(self);
    if (!self->stream.ending && self->all->drained_ms != 0) drain(self);
    if (self->stream.ending) return false;

    stream_flush(&self->stream);
    report_congestion(self);
    stream_read_up_to(&self->stream, input_allowance(self));
    return more;
}

// With many connections, cache misses would take much of each turn. The members that every turn uses come first in the
// struct, and this prefetches them.
static void prefetch_connection(const connection *self) {
    const char *end = (const char *)(&self->stream.tcp + 1);
    for (const char *line = (const char *)self; line < end; line += CACHE_LINE) __builtin_prefetch(line);
}

static bool take_turn(task *turn, uint64_t until_ns) {
    connection *self = CONTAINER_OF(turn, connection, task);
    const list *next = turn->link.next;
    if (next != &self->all->scheduler->ready) prefetch_connection(CONTAINER_OF(next, connection, task.link));
    const bool more = !self->stream.ending && serve_connection(self, until_ns);
    evict_slowest_reader(self->all);
    return more;
}

// ---- Opening and closing

static void on_changed(stream *changed) {
    connection *self = CONTAINER_OF(changed, connection, stream);
    if (self->phase == PHASE_NEEDS_INPUT) self->phase = PHASE_READING;
    wake(self);
}

static void on_closing(stream *closing) {
    const connection *self = CONTAINER_OF(closing, connection, stream);
    *(self->admitted ? &self->all->admitted : &self->all->refusing) -= 1;
}

static void on_closed(stream *closed) {
    connection *self = CONTAINER_OF(closed, connection, stream);
    connections *all = self->all;
    stderr_log(LEVEL_DEBUG, "connection %" PRIu64 " has closed", self->number);
    close_session(self);
    list_remove(&self->membership);
    if (all->evicted == closed) all->evicted = NULL;
    output_free(&closed->out);
    scheduler_end(all->scheduler, &self->task);
    evict_slowest_reader(all);
}

bool connections_accept(connections *all, uv_stream_t *listener) {
    static const stream_callbacks callbacks = {.changed = on_changed, .closing = on_closing, .closed = on_closed};
    connection *self = malloc(sizeof *self);
    if (!self) return false;
    *self = (connection){
        .all = all,
        .number = ++all->accepted,
        .quota.pool = &all->quotas,
        .admitted = all->admitted < all->limits->connections,
        .task = {.turn = take_turn, .destroy = destroy},
    };
    stderr_log(LEVEL_DEBUG, "connection %" PRIu64 " has opened", self->number);
    list_init(&self->task.link);
    list_append(&all->members, &self->membership);
    *(self->admitted ? &all->admitted : &all->refusing) += 1;

    stream_accept(&self->stream, listener, &all->streams, &callbacks);
    self->wire = wire_create(all->wire, &self->stream.out, !self->admitted);
    if (!self->admitted) stream_close_within(&self->stream, REFUSING_MS);
    if (!self->wire || all->refusing > CONNECTIONS_REFUSING_MAX) stream_close(&self->stream);
    stream_read_up_to(&self->stream, INPUT_SIZE);
    if (all->wire->tokens) wake(self); // The first turn starts the timeout for a token.
    return true;
}

void connections_stop(connections *all) {
    all->drained_ms = uv_now(all->scheduler->prepare.loop) + DRAINING_MS;
    for (list *link = all->members.next; link != &all->members; link = link->next) {
        connection *self = CONTAINER_OF(link, connection, membership);
        stream_close_within(&self->stream, DRAINING_MS + STOPPING_MS);
        wake(self);
    }
}
