/// Adding and changing a link, for scenes and for other commands.
#ifndef ORRERY_SIMULATION_EDITS_LINKS_H
#define ORRERY_SIMULATION_EDITS_LINKS_H

#include "simulation/edits/handlers.h"

/// Adds the link just as `spec` has it, and writes its id to the reply.
bool proto_call_create_link(proto_call *self, const sim_link_spec *spec, const char *key);

/// The same, after checking and completing the fields that `json` gave, which are in `spec`.
bool proto_call_add_link(proto_call *self, sim_link_spec *spec, const cJSON *json, const char *key);

/// Lays the fields that the call gives over a link.
bool proto_call_set_link(proto_call *self, orr_link_id id);

#endif
