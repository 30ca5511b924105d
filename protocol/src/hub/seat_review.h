/// A review makes a world's players agree with its seats. It needs the hub's lock and the world's claim.
#ifndef ORRERY_PROTOCOL_HUB_SEAT_REVIEW_H
#define ORRERY_PROTOCOL_HUB_SEAT_REVIEW_H

#include "hub/world.h"

/// Has the players join who have a seat and are missing, and has those leave whose grace is over.
void proto_seats_review(proto_world *world);

#endif
