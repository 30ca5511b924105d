/// Runs a hub's ticks: brief ones on the loop, and the rest on whichever thread is free. All these functions belong
/// to the loop.
#ifndef ORRERY_SERVER_TICK_POOL_H
#define ORRERY_SERVER_TICK_POOL_H

#include "threads/loop_lock.h"

#include <protocol/tick_pool.h>
#include <uv.h>

typedef struct tick_pool tick_pool;

/// Takes over the hub's ticks, and wakes the loop when some have run. @return NULL, having said why.
tick_pool *tick_pool_start(proto_hub *hub, uv_loop_t *loop, loop_lock *lock, uint32_t threads);

/// Finishes one tick that has run, or else runs and finishes a brief one. @return False if there was neither.
bool tick_pool_finish_one(tick_pool *self);

/// Gives the hub its ticks back. None may be under way. The rest is freed when the loop next runs.
void tick_pool_stop(tick_pool *self);

#endif
