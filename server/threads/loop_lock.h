/// The lock that guards the event loop, the connections and the hub. Whichever thread holds it runs the loop.
///
/// The holder releases it around work that may be long, and almost always takes it back a moment later, at the cost of
/// two atomic operations. If one piece of work has gone on for a few milliseconds, a standby thread takes the lock and
/// runs the loop meanwhile. So work leaves the loop by what it is measured to cost, and nothing has to foresee that.
/// Go's scheduler hands off a thread that is blocked in a system call in the same way.
#ifndef ORRERY_SERVER_LOOP_LOCK_H
#define ORRERY_SERVER_LOOP_LOCK_H

#include <stdbool.h>
#include <uv.h>

typedef struct loop_lock loop_lock;

/// The calling thread holds the new lock. @return NULL, having said why.
loop_lock *loop_lock_create(uv_loop_t *loop);

/// Polls the loop and calls `iterate` in turn, on any thread, until that returns false. It must not do so while
/// loop_lock_has_detached. The calling thread then holds the lock again, and no other takes it.
void loop_lock_run(loop_lock *self, bool (*iterate)(void *context), void *context);

/// The rest is freed when the loop next runs.
void loop_lock_close(loop_lock *self);

/// Pairs of these nest. They do nothing inside a libuv callback, or outside loop_lock_run.
void loop_lock_release(loop_lock *self);

/// @return Whether another thread has held the lock meanwhile.
bool loop_lock_acquire(loop_lock *self);

/// Says that a new piece of work begins.
void loop_lock_heartbeat(loop_lock *self);

/// Whether a thread waits to have the lock back. The loop must not block in its poll then.
bool loop_lock_has_waiters(const loop_lock *self);

/// Whether some thread has lost the lock and has yet to finish its work.
bool loop_lock_has_detached(const loop_lock *self);

#endif
