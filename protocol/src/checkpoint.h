/// The record that holds all of a world: its state, its mark, and the commands that wait in it.
#ifndef ORRERY_PROTOCOL_CHECKPOINT_H
#define ORRERY_PROTOCOL_CHECKPOINT_H

#include "world.h"

#include <protocol/log.h>

/// @return NULL if memory ran out.
proto_checkpoint *checkpoint_of(world *home);

/// Fills an empty world from such a record. After a failure it is fit only to be freed.
bool checkpoint_read(world *home, const cJSON *record, uint64_t *physics, fault *why);

#endif
