/// One client's socket, with its input buffer and its output queue. Any failure closes it.
#ifndef ORRERY_SERVER_STREAM_H
#define ORRERY_SERVER_STREAM_H

#include "util/list.h"
#include "wire/output.h"

#include <uv.h>

typedef struct stream stream;

/// What all of a server's streams share.
typedef struct stream_group {
    uint64_t timeout_ms; ///< A peer that answers nothing, or takes no byte, for about this long is dead.
    uint64_t bytes_read, bytes_written;
    proto_output_usage output; ///< The memory of all output that waits to be sent.
    list blocked;              ///< The blocked streams, oldest first. The owner calls list_init on it.
} stream_group;

typedef struct stream_callbacks {
    /// Called when input has arrived or ended, a blocked write has completed, or the wake timer has fired.
    void (*changed)(stream *self);
    /// Called as soon as the socket is closed, which the client may see before `closed` is called. The callback must
    /// not use the stream.
    void (*closing)(stream *self);
    /// Called last, and never from inside a stream_ function.
    void (*closed)(stream *self);
} stream_callbacks;

struct stream {
    buffer in;
    output out;
    bool input_ended;
    bool blocked; ///< The kernel would not take all of `out`.
    bool ending;  ///< The stream is closing, so nothing more is read or queued.

    // The rest is private.
    const stream_callbacks *callbacks;
    stream_group *group;
    size_t write_size, input_max;
    int open_handles;
    bool reading, output_ended;
    list blocked_link;
    uv_tcp_t tcp;
    uv_timer_t deadline, probe, wake_timer;
    uv_write_t write;
    uv_shutdown_t shutdown;
};

/// Returns the stream that has waited longest for its client to take a write, or NULL.
stream *stream_longest_blocked(const stream_group *group);

/// Accepts the listener's waiting connection. `closed` is called in the end even if that fails.
void stream_accept(stream *self, uv_stream_t *listener, stream_group *group, const stream_callbacks *callbacks);

/// Reads while `in` holds less than `input_max` bytes. With 0, nothing is read and `in` does not move.
void stream_read_up_to(stream *self, size_t input_max);

/// Sends `out`. Whatever the kernel will not take now goes later, and meanwhile the stream is `blocked`.
void stream_flush(stream *self);

/// Calls `changed` after `ms` at the latest. If the timer is already set to fire sooner, it stays as it is.
void stream_wake_within(stream *self, uint64_t ms);

/// Closes the stream after this long at the latest, whatever is unsent.
void stream_close_within(stream *self, uint64_t ms);

/// Sends `out`, then closes gracefully, so that the client can read all of it.
void stream_end(stream *self);

/// Closes the stream at once.
void stream_close(stream *self);

/// Frees `in` and `out`, after `closed`.
void stream_free(stream *self);

#endif
