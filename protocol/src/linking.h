/// Makes and changes links, for the commands that do.
#ifndef ORRERY_PROTOCOL_LINKING_H
#define ORRERY_PROTOCOL_LINKING_H

#include "handlers.h"

/// Adds the link just as `spec` has it, and writes its id to the reply.
bool call_create_link(call *self, const link_spec *spec, const char *key);

/// Lays the fields that the call gives over a link.
bool call_set_link(call *self, orr_link_id id);

#endif
