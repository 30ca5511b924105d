/// The passes that turn a finished tick into events. They run before the commit, so that they can still ask for
/// capacity.
#ifndef ORRERY_EVENTS_EVENTS_H
#define ORRERY_EVENTS_EVENTS_H

#include "joints/joints.h"

/// Emits the events that a restored world owes for bodies which were removed before it was saved.
orr_pass_result orr_emit_endings(orr_world *world);

/// Emits the collide and separate events that lead from the world's contacts, through the tick's hits, to the step's.
orr_pass_result orr_emit_contact_events(orr_step *step, const orr_ccd *ccd, orr_events *events);

/// Lists the step's sensor overlaps, and emits the enter and leave events that lead there from the world's.
orr_pass_result orr_update_sensors(orr_step *step, const orr_ccd *ccd, orr_events *events);

/// Emits the events of the links that break and of the bodies that leave the range of coordinates. It removes nothing.
orr_pass_result orr_find_removals(orr_world *world, orr_step *step, const orr_link_cache *link_cache);

/// Removes the links and bodies that orr_find_removals has named.
void orr_commit_removals(orr_world *world, const orr_step *step);

#endif
