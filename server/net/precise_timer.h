/// Ends the loop's wait at a given nanosecond. libuv's own timers count whole milliseconds, and so ring up to one late.
#ifndef ORRERY_SERVER_ALARM_H
#define ORRERY_SERVER_ALARM_H

#include <stdbool.h>
#include <uv.h>

#define ALARM_OFF UINT64_C(0)

/// All zeros is a closed one.
typedef struct alarm_clock {
    uv_poll_t poll;
    int descriptor;
    uint64_t set_ns;
    bool open;
} alarm_clock;

/// It does not keep the loop alive. @return False, having said why.
bool alarm_open(alarm_clock *self, uv_loop_t *loop);

/// From that uv_hrtime on, the loop does not wait, until another time or ALARM_OFF is set.
void alarm_set(alarm_clock *self, uint64_t at_ns);

/// The loop must run once more before `self` is freed.
void alarm_close(alarm_clock *self);

#endif
