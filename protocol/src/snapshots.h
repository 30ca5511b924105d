/// The `snapshot` event, which is the hot path: it is written straight from the engine's view as scaled integers, once
/// for each group of like subscribers.
#ifndef ORRERY_PROTOCOL_SNAPSHOTS_H
#define ORRERY_PROTOCOL_SNAPSHOTS_H

#include "world.h"

/// Sends one to each subscriber that has not seen this revision: if its rate calls for one in the tick just run, or,
/// with no `report`, whatever its rate.
void snapshots_send(world *home, const tick_report *report);

/// Has each subscriber's next snapshot say that the body jumped. @return False if memory ran out.
bool snapshots_note_jump(audience *crowd, orr_body_id id);
void snapshots_forget_jump(audience *crowd, orr_body_id id);

#endif
