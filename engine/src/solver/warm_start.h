/// What touches.c and collisions.c share.
#ifndef ORRERY_SOLVER_WARM_START_H
#define ORRERY_SOLVER_WARM_START_H

#include "step/step.h"

enum { ORR_NO_LANE = 0x3FFFFFFF }; ///< For a contact that only an impact made.

static inline const orr_toi_hit *orr_hit_in_order(const orr_world *world, uint32_t index) {
    return &world->ccd.hits.at[(uint32_t)world->sort_keys.at[index]];
}

/// Emits the events that lead from the touches in `live`, through the tick's hits, to those in `contacts`.
bool orr_emit_contact_events(orr_world *world);

#endif
