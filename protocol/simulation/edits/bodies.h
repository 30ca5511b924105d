/// Adding a body, for scenes and for other commands.
#ifndef ORRERY_PROTOCOL_COMMANDS_BODIES_H
#define ORRERY_PROTOCOL_COMMANDS_BODIES_H

#include "simulation/edits/handlers.h"

/// Adds the body just as `spec` has it, and writes its id to the reply.
bool call_create_body(call *self, body_spec *spec, const char *key);

/// The same, after checking and completing the fields that `json` gave, which are in `spec`.
bool call_add_body(call *self, body_spec *spec, const cJSON *json, const char *key);

#endif
