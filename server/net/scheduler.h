/// Shares the loop's time between ticks, long steps and connections. libuv's callbacks only note what has happened: the
/// work is done here, once in each pass of the loop, just before it waits.
#ifndef ORRERY_SERVER_SCHEDULER_H
#define ORRERY_SERVER_SCHEDULER_H

#include "net/alarm.h"
#include "threads/crew.h"
#include "util/list.h"

#include <protocol/protocol.h>
#include <uv.h>

/// Something that takes turns.
typedef struct task {
    list link;
    /// Does some work, and stops soon after uv_hrtime passes `until_ns`. Must not free the task. Wakes that come
    /// meanwhile are not kept. @return Whether it wants another turn.
    bool (*turn)(struct task *self, uint64_t until_ns);
} task;

typedef struct scheduler {
    proto_hub *hub;
    crew *crew;        ///< NULL if ticks run on the loop.
    uint64_t start_ns; ///< uv_hrtime when the hub's time was 0.
    list ready;
    size_t ready_count;
    uv_prepare_t pass;
    uint64_t ticked_ns; ///< When the last pass that found a tick due began.
    alarm_clock alarm;  ///< Ends the loop's wait when a tick is due.
    uv_idle_t hurry;    ///< Keeps the loop from waiting while work is left.
} scheduler;

/// It does not keep the loop alive by itself. With one thread, ticks run on the loop.
/// @return False, having said why. It must be closed even then.
bool scheduler_start(scheduler *self, uv_loop_t *loop, proto_hub *hub, uint32_t threads);

/// The loop must run once more before `self` is freed.
void scheduler_close(scheduler *self);

/// Tells the hub the time, for a call on it from outside a pass. @return uv_hrtime.
uint64_t scheduler_tell_time(scheduler *self);

/// Gives a task a turn, after those that are already waiting. Its `link` must have been through list_init.
void scheduler_wake(scheduler *self, task *woken);

/// Takes back a turn that has not come yet. Not for use from inside a turn.
void scheduler_cancel(scheduler *self, task *cancelled);

#endif
