/// Ends the loop's wait at a given nanosecond. libuv's own timers count whole milliseconds, and so ring up to one late.
#ifndef ORRERY_SERVER_PRECISE_TIMER_H
#define ORRERY_SERVER_PRECISE_TIMER_H

#include <stdbool.h>
#include <uv.h>

#define PRECISE_TIMER_OFF UINT64_C(0)

/// All zeros is a closed one.
typedef struct precise_timer {
    uv_poll_t poll;
    int descriptor;
    uint64_t set_ns;
    bool open;
} precise_timer;

/// It does not keep the loop alive. @return False, having said why.
bool precise_timer_open(precise_timer *self, uv_loop_t *loop);

/// From that uv_hrtime on, the loop does not wait, until another time or PRECISE_TIMER_OFF is set.
void precise_timer_set(precise_timer *self, uint64_t at_ns);

/// The loop must run once more before `self` is freed.
void precise_timer_close(precise_timer *self);

#endif
