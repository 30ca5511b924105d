/// Makes a world from the checkpoint of a log.
#ifndef ORRERY_PROTOCOL_REPLAY_CHECKPOINT_READ_H
#define ORRERY_PROTOCOL_REPLAY_CHECKPOINT_READ_H

#include "hub/world.h"
#include "wal/checkpoint.h"

/// Fills an empty world. After a failure the world is fit only to be freed.
bool proto_checkpoint_read(proto_world *world, const cJSON *record, checkpoint_head *head, sim_error *error);

/// Schedules the `command` of an object that has its `client`, and may have its `player` and its `ticket`.
bool proto_scheduled_read(proto_world *world, const cJSON *entry, sim_error *error);

#endif
