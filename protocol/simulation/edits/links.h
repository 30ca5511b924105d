/// Adding and changing a link, for scenes and for other commands.
#ifndef ORRERY_PROTOCOL_COMMANDS_LINKS_H
#define ORRERY_PROTOCOL_COMMANDS_LINKS_H

#include "simulation/edits/handlers.h"

/// Adds the link just as `spec` has it, and writes its id to the reply.
bool call_create_link(call *self, const link_spec *spec, const char *key);

/// The same, after checking and completing the fields that `json` gave, which are in `spec`.
bool call_add_link(call *self, link_spec *spec, const cJSON *json, const char *key);

/// Lays the fields that the call gives over a link.
bool call_set_link(call *self, orr_link_id id);

#endif
