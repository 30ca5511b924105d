#include "net/precise_timer.h"

#include "util/stderr_log.h"
#include "util/util.h"

#include <errno.h>
#include <sys/timerfd.h>
#include <unistd.h>

// Setting a timerfd also clears its expirations, so the descriptor is never read.
static void on_expired(uv_poll_t *poll, int status, int events) {
    (void)poll, (void)status, (void)events;
}

bool precise_timer_open(precise_timer *self, uv_loop_t *loop) {
    // uv_hrtime uses this clock.
    *self = (precise_timer){.descriptor = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC)};
    const int status =
        self->descriptor < 0 ? uv_translate_sys_error(errno) : uv_poll_init(loop, &self->poll, self->descriptor);
    if (status < 0) {
        stderr_log_error("cannot make a timer: %s", uv_strerror(status));
        if (self->descriptor >= 0) close(self->descriptor);
        return false;
    }
    uv_poll_start(&self->poll, UV_READABLE, on_expired);
    uv_unref((uv_handle_t *)&self->poll);
    self->open = true;
    return true;
}

void precise_timer_set(precise_timer *self, uint64_t at_ns) {
    if (!self->open || at_ns == self->set_ns) return;
    self->set_ns = at_ns;
    const struct itimerspec once = {.it_value = {(time_t)(at_ns / NS_PER_SECOND), (long)(at_ns % NS_PER_SECOND)}};
    timerfd_settime(self->descriptor, TFD_TIMER_ABSTIME, &once, NULL);
}

void precise_timer_close(precise_timer *self) {
    if (!self->open) return;
    self->open = false;
    uv_close((uv_handle_t *)&self->poll, NULL);
    close(self->descriptor);
}
