/// The loop lock guards the event loop, the connections and the hub. Whichever thread holds it runs the loop.
///
/// The holder releases the lock around work that may be long, and almost always takes it back a moment later, at the
/// cost of two atomic operations. If one piece of work has gone on for a few milliseconds, a standby thread takes over
/// the lock and runs the loop. The first thread is then detached: it finishes its work, and waits for the new holder to
/// grant it the lock between two iterations. So work moves off the loop by its measured cost, and no code has to
/// predict that cost. Go's scheduler hands off a thread that is blocked in a system call in the same way.
#ifndef ORRERY_SERVER_LOOP_LOCK_H
#define ORRERY_SERVER_LOOP_LOCK_H

#include <stdbool.h>
#include <uv.h>

typedef struct loop_lock loop_lock;

/// Creates a lock that the calling thread holds. @return NULL after printing the error.
loop_lock *loop_lock_create(uv_loop_t *loop);

/// Alternates between polling the loop and calling `iterate`, on any thread, until `iterate` returns false, which it
/// must not do while a thread is detached. The calling thread then holds the lock again, and no other takes it.
void loop_lock_run(loop_lock *self, bool (*iterate)(void *context), void *context);

/// Closes the lock. Its memory is freed when the loop next runs.
void loop_lock_close(loop_lock *self);

/// Releases the lock until the matching loop_lock_acquire. Such pairs may nest. They do nothing inside a libuv
/// callback, or outside loop_lock_run.
void loop_lock_release(loop_lock *self);

/// Takes the lock back. @return Whether another thread has held it meanwhile.
bool loop_lock_acquire(loop_lock *self);

/// Tells the standby thread that the holder is making progress. Call it before each piece of work.
void loop_lock_heartbeat(loop_lock *self);

/// Returns whether a detached thread is waiting for the lock. The loop must not block in its poll while one is.
bool loop_lock_has_waiters(const loop_lock *self);

/// Returns whether any thread has lost the lock and has not yet got it back.
bool loop_lock_has_detached(const loop_lock *self);

#endif
