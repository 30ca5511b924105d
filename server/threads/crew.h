/// Runs a hub's ticks: brief ones on the loop, and the rest on whichever thread is free. All these functions belong
/// to the loop.
#ifndef ORRERY_SERVER_CREW_H
#define ORRERY_SERVER_CREW_H

#include <protocol/crew.h>
#include <uv.h>

typedef struct crew crew;

/// Takes over the hub's ticks, and wakes the loop when some have run. @return NULL, having said why.
crew *crew_start(proto_hub *hub, uv_loop_t *loop, uint32_t threads);

/// Finishes one tick that has run, or else runs and finishes a brief one. @return False if there was neither.
bool crew_finish_one(crew *self);

/// Finishes every tick, and gives the hub its ticks back. The rest is freed when the loop next runs.
void crew_stop(crew *self);

#endif
