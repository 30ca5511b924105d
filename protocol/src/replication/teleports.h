/// Which bodies have had their `pos` set, so that each subscriber's next snapshot can say so, whatever its rate.
#ifndef ORRERY_PROTOCOL_JUMPS_H
#define ORRERY_PROTOCOL_JUMPS_H

#include "simulation/base/hash_map.h"

#include <orrery/orrery.h>

typedef struct jumps {
    uint64_t count; ///< Ever noted.
    table latest;   ///< By body: what `count` was after its latest jump.
} jumps;

/// @return False if memory ran out.
bool jumps_note(jumps *self, orr_body_id id);
void jumps_forget(jumps *self, orr_body_id id);
void jumps_forget_all(jumps *self);

/// Whether the body has jumped since `count` was `seen`.
bool jumps_since(const jumps *self, orr_body_id id, uint64_t seen);

#endif
