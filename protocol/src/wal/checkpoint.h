/// A checkpoint is the record that holds all of a world: its state, its mark, and the commands that wait in it.
#ifndef ORRERY_PROTOCOL_WAL_CHECKPOINT_H
#define ORRERY_PROTOCOL_WAL_CHECKPOINT_H

#include "runtime/runtime.h"
#include "simulation/schedule.h"

typedef struct checkpoint_head {
    uint64_t version, seq, physics, epoch, last_ticket;
    uint64_t last_client; ///< The highest number that a client had been given.
    bool paused;
} checkpoint_head;

extern const sim_field proto_checkpoint_head_fields[];

/// The world must be claimed, or being built. The record that follows the checkpoint is to have `seq` + 1.
/// @return NULL if memory ran out.
proto_checkpoint *proto_checkpoint_of(proto_runtime *runtime, const sim_world *world, uint64_t seq);

/// Writes a list with the `ticket`, actor and `command` of each scheduled command, in the order in which they will run.
void proto_schedule_write(proto_json *out, const char *key, const sim_world *world, sim_schedule_filter filter);

#endif
