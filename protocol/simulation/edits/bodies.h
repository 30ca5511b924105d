/// Adding a body, for scenes and for other commands.
#ifndef ORRERY_SIMULATION_EDITS_BODIES_H
#define ORRERY_SIMULATION_EDITS_BODIES_H

#include "simulation/edits/handlers.h"

/// Adds the body just as `spec` has it, and writes its id to the reply.
bool proto_call_create_body(proto_call *self, sim_body_spec *spec, const char *key);

/// The same, after checking and completing the fields that `json` gave, which are in `spec`.
bool proto_call_add_body(proto_call *self, sim_body_spec *spec, const cJSON *json, const char *key);

#endif
