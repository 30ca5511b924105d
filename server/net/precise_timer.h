/// A timerfd that wakes the loop at a given nanosecond. libuv's own timers count whole milliseconds, and so fire up to
/// a millisecond late.
#ifndef ORRERY_SERVER_PRECISE_TIMER_H
#define ORRERY_SERVER_PRECISE_TIMER_H

#include <stdbool.h>
#include <uv.h>

#define PRECISE_TIMER_OFF UINT64_C(0)

/// A zeroed timer is closed.
typedef struct precise_timer {
    uv_poll_t poll;
    int descriptor;
    uint64_t set_ns;
    bool open;
} precise_timer;

/// Opens a timer that does not keep the loop alive. @return False after printing the error.
bool precise_timer_open(precise_timer *self, uv_loop_t *loop);

/// Keeps the loop from blocking from the uv_hrtime `at_ns` on, until another time or PRECISE_TIMER_OFF is set.
void precise_timer_set(precise_timer *self, uint64_t at_ns);

/// Closes the timer. The loop must run once more before `self` is freed.
void precise_timer_close(precise_timer *self);

#endif
