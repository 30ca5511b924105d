/// The command `step` under way. It runs in slices so that it holds up no other world, and is still one act in its own.
#ifndef ORRERY_PROTOCOL_STEP_H
#define ORRERY_PROTOCOL_STEP_H

#include "hub/world.h"

typedef struct step_plan {
    uint64_t ticks;
    double dt;
    bool until_asleep;
    body_choice observe;
} step_plan;

/// Pauses a claimed world, and leaves the session's first command, which has this `id`, to step_run_slice.
bool step_start(world *home, proto_session *session, const step_plan *plan, const cJSON *id, fault *why);

/// Runs a slice in a claimed world, and settles the world after it. The last slice sends the reply.
void step_run_slice(world *home);

/// Goes on with the step when its world can be claimed, or ends it if its session has closed.
void step_take_turn(world *home);

/// Ends a claimed world's step with `conflict`. `reason` reads on from "because". The caller settles the world.
void step_interrupt(world *home, const char *reason);

/// All at once, for a world that is being built or replayed. @return False if memory ran out.
bool step_run_whole(world *home, const step_plan *plan);

#endif
