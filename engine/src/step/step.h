/// What step.c does with a tick that cannot be finished.
#ifndef ORRERY_STEP_STEP_H
#define ORRERY_STEP_STEP_H

#include "world/step_context.h"

/// Returns whether a velocity or a move has left the range of a float.
bool orr_has_overflowed(const orr_step *step);

/// Stands in for a dropped tick: stops every awake body where it was, and forgets its impulses.
void orr_stop_awake_bodies(orr_world *world);

#endif
