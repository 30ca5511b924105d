/// The record that holds all of a world: its state, its mark, and the commands that wait in it.
#ifndef ORRERY_PROTOCOL_WAL_CHECKPOINT_H
#define ORRERY_PROTOCOL_WAL_CHECKPOINT_H

#include "hub/world.h"

#include <protocol/log.h>

typedef struct checkpoint_head {
    uint64_t version, seq, physics, epoch, last_ticket;
    uint64_t last_client; ///< The highest number that a client had been given.
    bool paused;
} checkpoint_head;

/// The world must be claimed, or being built. The record that follows the checkpoint is to have `seq` + 1.
/// @return NULL if memory ran out.
proto_checkpoint *proto_checkpoint_of(proto_world *world, uint64_t seq);

/// Fills an empty world from such a record. After a failure it is fit only to be freed.
bool proto_checkpoint_read(proto_world *world, const cJSON *record, checkpoint_head *head, sim_error *error);

#endif
