#include "net/stream.h"

#include <assert.h>
#include <errno.h>
#include <netinet/tcp.h>

enum {
    READ_SIZE = 64 * 1024,
    GATHER_MAX = 1024, // Linux's IOV_MAX.
    KERNEL_UNSENT_MAX = 16 * 1024,
    KEEPALIVE_PROBES = 3,
    PROBE_MS_MAX = 10 * 1000,
    LINGER_MS = 5 * 1000,
};

static uv_stream_t *socket_of(stream *self) {
    return (uv_stream_t *)&self->tcp;
}

static bool is_closing(stream *self) {
    return uv_is_closing((uv_handle_t *)&self->tcp);
}

static uv_os_fd_t descriptor_of(stream *self) {
    uv_os_fd_t descriptor = -1;
    uv_fileno((uv_handle_t *)&self->tcp, &descriptor);
    return descriptor;
}

// ---- Closing

static void on_handle_closed(uv_handle_t *handle) {
    stream *self = handle->data;
    if (--self->open_handles == 0) self->callbacks->closed(self);
}

void stream_close(stream *self) {
    if (is_closing(self)) return;
    self->ending = true;
    list_remove(&self->blocked_link);
    uv_close((uv_handle_t *)&self->tcp, on_handle_closed);
    uv_close((uv_handle_t *)&self->deadline, on_handle_closed);
    uv_close((uv_handle_t *)&self->probe, on_handle_closed);
    uv_close((uv_handle_t *)&self->wake_timer, on_handle_closed);
    self->callbacks->closing(self);
}

static void on_deadline(uv_timer_t *deadline) {
    stream_close(deadline->data);
}

static void fire_within(uv_timer_t *timer, uv_timer_cb callback, uint64_t ms) {
    if (is_closing(timer->data) || (uv_is_active((uv_handle_t *)timer) && uv_timer_get_due_in(timer) <= ms)) return;
    uv_timer_start(timer, callback, ms, 0);
}

void stream_close_within(stream *self, uint64_t ms) {
    fire_within(&self->deadline, on_deadline, ms);
}

static void on_shutdown(uv_shutdown_t *request, int status) {
    if (status < 0) stream_close(CONTAINER_OF(request, stream, shutdown));
}

// Closing a socket with unread input resets the connection, and the client may then lose the error that explains the
// close. So this is a lingering close: input is read and discarded until the client closes too.
static void continue_shutdown(stream *self) {
    if (self->blocked || is_closing(self)) return;
    if (self->input_ended) {
        stream_close(self);
    } else if (!self->output_ended) {
        self->output_ended = true;
        stream_close_within(self, LINGER_MS);
        if (uv_shutdown(&self->shutdown, socket_of(self), on_shutdown) < 0) stream_close(self);
    }
}

void stream_end(stream *self) {
    self->ending = true;
    stream_read_up_to(self, SIZE_MAX);
    stream_flush(self);
    continue_shutdown(self);
}

void stream_free(stream *self) {
    assert(self->open_handles == 0);
    buffer_free(&self->in);
    output_free(&self->out);
}

static void report_change(stream *self) {
    if (self->ending) {
        continue_shutdown(self);
    } else {
        self->callbacks->changed(self);
    }
}

static void on_wake_timer(uv_timer_t *wake_timer) {
    report_change(wake_timer->data);
}

void stream_wake_within(stream *self, uint64_t ms) {
    fire_within(&self->wake_timer, on_wake_timer, ms);
}

// ---- Reading

// libuv does not watch a socket that is not being read, so only this timer notices that its client has died.
static void on_probe(uv_timer_t *probe) {
    stream *self = probe->data;
    int error = 0;
    socklen_t size = sizeof error;
    if (getsockopt(descriptor_of(self), SOL_SOCKET, SO_ERROR, &error, &size) != 0 || error != 0) stream_close(self);
}

static void probe_unless_reading(stream *self) {
    const uint64_t ms = self->group->timeout_ms < PROBE_MS_MAX ? self->group->timeout_ms : PROBE_MS_MAX;
    if (self->reading) {
        uv_timer_stop(&self->probe);
    } else {
        uv_timer_start(&self->probe, on_probe, ms, ms);
    }
}

// libuv hands the bytes to on_read before it asks again, so one buffer serves all the streams of a loop.
static void provide_read_buffer(uv_handle_t *handle, size_t suggested, uv_buf_t *space) {
    (void)handle, (void)suggested;
    static _Thread_local char bytes[READ_SIZE];
    *space = uv_buf_init(bytes, sizeof bytes);
}

static void on_read(uv_stream_t *socket, ssize_t size, const uv_buf_t *space) {
    stream *self = socket->data;
    if (size > 0) self->group->bytes_read += (uint64_t)size;
    if (size == UV_EOF) {
        self->input_ended = true;
    } else if (size < 0 || (!self->ending && !buffer_append(&self->in, space->base, (size_t)size))) {
        stream_close(self);
    }
    stream_read_up_to(self, self->input_max);
    report_change(self);
}

void stream_read_up_to(stream *self, size_t input_max) {
    self->input_max = input_max;
    const bool wanted = !self->input_ended && buffer_unread(&self->in).size < input_max;
    if (wanted == self->reading || is_closing(self)) return;
    self->reading = wanted;
    probe_unless_reading(self);
    const int status =
        wanted ? uv_read_start(socket_of(self), provide_read_buffer, on_read) : uv_read_stop(socket_of(self));
    if (status < 0) stream_close(self);
}

// ---- Writing

typedef struct write_batch {
    uv_buf_t pieces[GATHER_MAX];
    unsigned count;
    size_t size;
} write_batch;

static void gather(const output *out, write_batch *batch) {
    batch->count = 0;
    batch->size = 0;
    for (size_t i = out->first; i < out->end && batch->count < GATHER_MAX; i++) {
        const span unsent = out->pieces[i].unsent;
        batch->pieces[batch->count++] = (uv_buf_t){.base = (char *)unsent.bytes, .len = unsent.size};
        batch->size += unsent.size;
    }
}

static void consume(stream *self, size_t written) {
    output_consume(&self->out, written);
    self->group->bytes_written += written;
}

static void on_written(uv_write_t *request, int status) {
    stream *self = CONTAINER_OF(request, stream, write);
    if (status < 0) {
        stream_close(self);
        return;
    }
    self->blocked = false;
    list_remove(&self->blocked_link);
    consume(self, self->write_size);
    stream_flush(self);
    report_change(self);
}

static void write_later(stream *self, const write_batch *batch) {
    assert(!self->blocked && list_alone(&self->blocked_link));
    self->blocked = true;
    list_append(&self->group->blocked, &self->blocked_link);
    self->write_size = batch->size;
    if (uv_write(&self->write, socket_of(self), batch->pieces, batch->count, on_written) < 0) stream_close(self);
}

// A client that keeps up costs one system call, with no request, callback or copy. This uses sendmsg because
// uv_try_write uses writev, which takes a longer path through the kernel. libuv documents that uv_buf_t has the layout
// of an iovec.
void stream_flush(stream *self) {
    if (self->out.failed) stream_close(self);
    while (self->out.bytes > 0 && !self->blocked && !is_closing(self)) {
        write_batch batch;
        gather(&self->out, &batch);
        const struct msghdr pieces = {.msg_iov = (struct iovec *)batch.pieces, .msg_iovlen = batch.count};
        const ssize_t written = sendmsg(descriptor_of(self), &pieces, 0);
        if (written >= 0) {
            consume(self, (size_t)written);
        } else if (errno == EAGAIN || errno == ENOBUFS || errno == EINTR) {
            write_later(self, &batch);
        } else {
            stream_close(self);
        }
    }
}

stream *stream_longest_blocked(const stream_group *group) {
    return list_alone(&group->blocked) ? NULL : CONTAINER_OF(group->blocked.next, stream, blocked_link);
}

// ---- Opening

static void set_option(stream *self, int name, int value) {
    setsockopt(descriptor_of(self), IPPROTO_TCP, name, &value, sizeof value);
}

// TCP keepalive probes a silent peer, but not while data is unacknowledged, and the kernel would retransmit that data
// for a quarter of an hour. TCP_USER_TIMEOUT bounds both cases.
static void enable_keepalive(stream *self) {
    const int half_s = (int)((self->group->timeout_ms + 1999) / 2000);
    uv_tcp_keepalive(&self->tcp, 1, (unsigned)half_s);
    set_option(self, TCP_KEEPINTVL, (half_s + KEEPALIVE_PROBES - 1) / KEEPALIVE_PROBES);
#ifdef TCP_USER_TIMEOUT
    set_option(self, TCP_USER_TIMEOUT, (int)self->group->timeout_ms);
#endif
}

static void tune(stream *self) {
    uv_tcp_nodelay(&self->tcp, 1);
    // Without this the kernel takes megabytes of stale snapshots before it reports that a client is slow.
    set_option(self, TCP_NOTSENT_LOWAT, KERNEL_UNSENT_MAX);
    enable_keepalive(self);
}

void stream_accept(stream *self, uv_stream_t *listener, stream_group *group, const stream_callbacks *callbacks) {
    *self = (stream){.out.usage = &group->output, .callbacks = callbacks, .group = group, .open_handles = 4};
    list_init(&self->blocked_link);
    uv_tcp_init(listener->loop, &self->tcp);
    uv_timer_init(listener->loop, &self->deadline);
    uv_timer_init(listener->loop, &self->probe);
    uv_timer_init(listener->loop, &self->wake_timer);
    self->tcp.data = self->wake_timer.data = self->deadline.data = self->probe.data = self;
    if (uv_accept(listener, socket_of(self)) == 0) {
        tune(self);
    } else {
        stream_close(self);
    }
}
