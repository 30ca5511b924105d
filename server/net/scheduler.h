/// Shares the loop's time between ticks, long steps and connections. libuv's callbacks only note what has happened: the
/// work is done here, in one pass after each poll. A pass may lose the loop's lock wherever it calls the hub, and
/// another thread then runs passes until it is back.
#ifndef ORRERY_SERVER_SCHEDULER_H
#define ORRERY_SERVER_SCHEDULER_H

#include "net/precise_timer.h"
#include "threads/tick_pool.h"
#include "util/list.h"

#include <protocol/protocol.h>
#include <uv.h>

/// Something that takes turns.
typedef struct task {
    list link;
    /// Does some work, and stops soon after uv_hrtime passes `until_ns`. Wakes that come meanwhile are not kept. If it
    /// loses the loop's lock, the task may be given other turns before this one ends.
    /// @return Whether it wants another turn.
    bool (*turn)(struct task *self, uint64_t until_ns);
    void (*destroy)(struct task *self); ///< Called after scheduler_end, once no turn is under way.
    unsigned turns;                     ///< How many are under way.
    bool ended;
} task;

typedef struct scheduler {
    proto_hub *hub;
    loop_lock *lock;
    tick_pool *tick_pool; ///< NULL if ticks run on the loop.
    uint64_t start_ns;    ///< uv_hrtime when the hub's time was 0.
    list ready;
    size_t ready_count;
    uint64_t iterations; ///< How many have begun.
    bool ticks_left;     ///< Whether the last pass ran out of time before it had finished them all.
    bool ticks_halted;   ///< Whether the server is stopping, so that no more ticks begin.
    uv_prepare_t prepare;
    uint64_t ticked_ns;       ///< When the last pass that found a tick due began.
    precise_timer tick_timer; ///< Ends the loop's wait when a tick is due.
    uv_idle_t idle;           ///< Keeps the loop from waiting while work is left.
} scheduler;

/// With one thread, ticks run on the loop.
/// @return False, having said why. It must be closed even then.
bool scheduler_start(scheduler *self, uv_loop_t *loop, proto_hub *hub, uint32_t threads);

/// Runs one pass.
void scheduler_iterate(scheduler *self);

/// Whether no task, tick or command is waiting or under way.
bool scheduler_is_quiet(const scheduler *self);

/// The loop must run once more before `self` is freed.
void scheduler_close(scheduler *self);

/// Tells the hub the time, for a call on it from outside a pass. @return uv_hrtime.
uint64_t scheduler_update_time(scheduler *self);

/// Gives a task a turn, after those that are already waiting. Its `link` must have been through list_init.
void scheduler_wake(scheduler *self, task *woken);

/// Gives a task no more turns, and has it destroyed.
void scheduler_end(scheduler *self, task *ended);

#endif
