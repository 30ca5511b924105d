/// The scheduler shares the event loop's time between ticks, long `step` commands and connections. libuv's callbacks
/// only record what has happened. The work is done here, in one iteration after each poll. An iteration may lose the
/// loop lock wherever it calls the hub, and another thread then runs iterations until the first has the lock back.
#ifndef ORRERY_SERVER_SCHEDULER_H
#define ORRERY_SERVER_SCHEDULER_H

#include "net/precise_timer.h"
#include "threads/tick_pool.h"
#include "util/list.h"

#include <protocol/protocol.h>
#include <uv.h>

/// A unit of round-robin scheduling. Each connection has one.
typedef struct task {
    list link;
    /// Does some work, and stops soon after uv_hrtime passes `until_ns`. A scheduler_wake that the turn itself causes
    /// is ignored. If the turn loses the loop lock, the task may be given other turns before this one ends.
    /// @return Whether the task wants another turn.
    bool (*turn)(struct task *self, uint64_t until_ns);
    void (*destroy)(struct task *self); ///< Called after scheduler_end, once no turn is under way.
    unsigned turns;                     ///< The number of its turns that are under way.
    bool ended;
} task;

typedef struct scheduler {
    proto_hub *hub;
    loop_lock *lock;
    tick_pool *tick_pool; ///< NULL if ticks run on the loop.
    uint64_t start_ns;    ///< uv_hrtime when the hub's time was 0.
    list ready;
    size_t ready_count;
    uint64_t iterations; ///< The number of iterations that have begun.
    bool ticks_halted;   ///< Whether the server is stopping, so that no more ticks begin.
    uv_prepare_t prepare;
    uint64_t ticked_ns;       ///< When the last iteration that found a tick due began.
    precise_timer tick_timer; ///< Wakes the loop when a tick is due.
    uv_idle_t idle;           ///< Keeps the poll from blocking while work is left.
} scheduler;

/// Starts scheduling the hub. With one thread, ticks run on the loop. The caller must call scheduler_close even after a
/// failure.
/// @return False after printing the error.
bool scheduler_start(scheduler *self, uv_loop_t *loop, proto_hub *hub, uint32_t threads);

/// Runs one iteration: due ticks, finished ticks, the hub's other work, and a turn for each ready task.
void scheduler_iterate(scheduler *self);

/// Returns whether no task, tick or command is waiting or under way.
bool scheduler_is_quiet(const scheduler *self);

/// Closes the scheduler. The loop must run once more before `self` is freed.
void scheduler_close(scheduler *self);

/// Sets the hub's clock, as any call on the hub from outside an iteration needs, and sends a heartbeat.
/// @return The current uv_hrtime.
uint64_t scheduler_update_time(scheduler *self);

/// Gives a task a turn, after those that are already waiting. Its `link` must have been through list_init.
void scheduler_wake(scheduler *self, task *woken);

/// Gives a task no more turns, and destroys it once none is under way.
void scheduler_end(scheduler *self, task *ended);

#endif
