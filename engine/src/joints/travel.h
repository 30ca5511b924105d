/// The travel of a joint between ticks. Bodies keep their angles within half a turn, so a hinge counts its whole turns.
#ifndef ORRERY_JOINTS_TRAVEL_H
#define ORRERY_JOINTS_TRAVEL_H

#include "world/link.h"

/// A hinge whose limits are well within one turn is always taken to be in the turn that they are in.
static inline bool orr_counts_turns(const orr_link_def *def) {
    return def->kind == ORR_HINGE && !(def->limited && def->upper - def->lower < 6.25f);
}

/// Returns a gear's first or second link.
const orr_link *orr_geared_link(const orr_world *world, const orr_link *gear, int side);

/// Returns the travel of a hinge, slider or wheel, or 0.
double orr_travel_of(const orr_world *world, const orr_link *link);
float orr_travel_speed_of(const orr_world *world, const orr_link *link);

/// Returns what a gear would keep, were it made now.
double orr_gear_travel(const orr_world *world, const orr_link *gear);

/// Sets a hinge's turns from its travel. It must be in no lane of the joint solver.
void orr_set_turns(orr_link *link, double travel);

/// Does that for the travel that a hinge's bodies allow which is nearest to `wanted`, of those nearest to its limits.
void orr_choose_turns(const orr_world *world, orr_link *link, double wanted);

#endif
