/// A step job is the command `step` under way. It runs in slices so that it holds up no other world, and is still
/// indivisible within its own world.
#ifndef ORRERY_PROTOCOL_HUB_STEP_JOB_H
#define ORRERY_PROTOCOL_HUB_STEP_JOB_H

#include "hub/world.h"

typedef struct step_plan {
    uint64_t ticks;
    double dt;
    bool until_asleep;
    uint64_t first_tick;
    sim_body_list observe;
} step_plan;

/// Pauses a claimed world, and leaves the session's first command, which has this `id`, to proto_step_run_slice.
bool proto_step_start(proto_world *world, proto_session *session, const step_plan *plan, const cJSON *id,
                      sim_error *error);

/// Runs a slice in a claimed world, and settles the world after it. The last slice sends the reply.
void proto_step_run_slice(proto_world *world);

/// Goes on with the step when its world can be claimed, or ends it if its session has closed.
void proto_step_take_turn(proto_world *world);

/// Ends a claimed world's step with `conflict`. `reason` reads on from "because". The caller settles the world.
void proto_step_interrupt(proto_world *world, const char *reason);

/// Runs all the ticks at once, for a world that is being built or replayed. @return False if memory ran out.
bool proto_step_run_whole(proto_world *world, const step_plan *plan);

#endif
