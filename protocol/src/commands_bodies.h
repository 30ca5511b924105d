/// Adding a body, for the commands that make their own.
#ifndef ORRERY_PROTOCOL_COMMANDS_BODIES_H
#define ORRERY_PROTOCOL_COMMANDS_BODIES_H

#include "handlers.h"

/// Adds the body just as `spec` has it, and writes its id to the reply.
bool call_create_body(call *self, body_spec *spec, const char *key);

#endif
