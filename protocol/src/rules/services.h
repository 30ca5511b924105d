/// Serves what a script asks for during one call: commands, timers and `print`.
#ifndef ORRERY_PROTOCOL_RULES_SERVICES_H
#define ORRERY_PROTOCOL_RULES_SERVICES_H

#include "commands/commands.h"

#include <rules/rules.h>

/// These last from call to call, so that a call seldom needs memory. A zeroed one is empty.
typedef struct service_buffers {
    proto_json reply;
    rules_writer answer;
    rules_writer edits;  ///< The requests that have changed the world in this call, each as a service and an argument.
    rules_writer timers; ///< The arguments of the timers that it has set.
} service_buffers;

typedef struct services {
    proto_world *world;
    service_buffers *buffers;
    int64_t edits_cost; ///< What those requests were charged.
    size_t timer_count;
    sim_error error;
} services;

/// Gives the command with this index among those that rules may use, or NULL past the last.
const proto_command *proto_rules_command_at(const proto_hub *hub, size_t index);

/// Its context is a `services`.
rules_server proto_rules_serve;

/// Begins the call's transaction, unless it has begun.
bool proto_services_begin(services *self);

/// Adds the timers that the call has set to the world's.
bool proto_services_keep_timers(services *self);

void proto_service_buffers_clear(service_buffers *self);
void proto_service_buffers_free(service_buffers *self);

#endif
