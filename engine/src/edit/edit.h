/// The public calls that change bodies, links, grabs and settings between ticks. A tick removes things through these
/// too.
#ifndef ORRERY_EDIT_EDIT_H
#define ORRERY_EDIT_EDIT_H

#include "world/world.h"

/// These remove one thing, and all that goes with it. There must be capacity to journal each, and the caller emits the
/// events.
void orr_drop_body(orr_world *world, uint32_t slot);
void orr_drop_link(orr_world *world, orr_link *link);

/// Removes all the grabs on a body.
void orr_drop_grabs(orr_world *world, uint32_t slot);

#endif
