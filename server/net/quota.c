#include "net/quota.h"

#include "util/util.h"

#include <assert.h>

// Any client may hold this much input, even with no token or when the pool is exhausted. So only the clients that hold
// a lot are closed.
enum { GUARANTEED_BYTES = 192 * 1024 };

static void hold(quota *self, size_t bytes) {
    assert(self->held <= self->pool->held);
    self->pool->held = self->pool->held - self->held + bytes;
    self->held = bytes;
}

const char *quota_check(quota *self, quota_usage now, uint64_t now_ms) {
    const size_t held_before = self->held;
    hold(self, now.unread + now.unfinished + now.queued);
    const bool is_awaited = !now.admitted || (now.needs_input && self->held > now.queued);
    if (!is_awaited) {
        self->due_ms = 0;
    } else if (self->due_ms == 0) {
        self->due_ms = now_ms + self->pool->timeout_ms;
    }
    const bool is_late = is_awaited && now_ms >= self->due_ms;
    const bool is_large = self->held > GUARANTEED_BYTES && self->held > held_before;
    if (!now.admitted && (is_late || is_large)) return "no token was shown; send hello with one first";
    if (is_late) return "a request was left unfinished for longer than --timeout; send each whole";
    if (is_large && self->pool->held > self->pool->input_bytes) {
        return "clients' unfinished commands fill --max-input-bytes; try later, or send less at once";
    }
    return NULL;
}

bool quota_has_spare(const quota *self, size_t queued) {
    return queued < GUARANTEED_BYTES / 4 || self->pool->held + queued < self->pool->input_bytes / 2;
}

void quota_reset_timeout(quota *self) {
    self->due_ms = 0;
}

uint64_t quota_throttle(quota *self, uint64_t now_ns) {
    if (self->pool->command_rate == 0) return 0;
    const uint64_t paid_ns =
        (self->paid_ns > now_ns ? self->paid_ns : now_ns) + NS_PER_SECOND / self->pool->command_rate;
    if (paid_ns - now_ns > NS_PER_SECOND) return (paid_ns - now_ns - NS_PER_SECOND) / NS_PER_MS + 1;
    self->paid_ns = paid_ns;
    return 0;
}

void quota_release(quota *self) {
    hold(self, 0);
}
