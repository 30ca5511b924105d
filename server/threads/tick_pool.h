/// The tick pool runs a hub's ticks: short ones on the event loop, and the rest on whichever worker thread is free.
/// Only the thread that runs the loop may call these functions.
#ifndef ORRERY_SERVER_TICK_POOL_H
#define ORRERY_SERVER_TICK_POOL_H

#include "threads/loop_lock.h"

#include <protocol/tick_pool.h>
#include <uv.h>

typedef struct tick_pool tick_pool;

/// Takes over the hub's ticks, and wakes the loop when some have run. @return NULL after printing the error.
tick_pool *tick_pool_start(proto_hub *hub, uv_loop_t *loop, loop_lock *lock, uint32_t threads);

/// Finishes one tick that a worker has run, or else runs and finishes a short one. @return False if there was neither.
bool tick_pool_finish_one(tick_pool *self);

/// Returns whether tick_pool_finish_one has anything to do. The loop must not block in its poll while it has, since a
/// queued short tick wakes no thread, and the wake-up for a finished tick may already have been used.
bool tick_pool_has_ready(tick_pool *self);

/// Stops the workers, after which the hub runs its own ticks. No tick may be in flight. The pool's memory is freed when
/// the loop next runs.
void tick_pool_stop(tick_pool *self);

#endif
