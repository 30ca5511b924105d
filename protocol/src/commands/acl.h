/// Access control decides who may run which command, and in which world. The simulation decides on which entities.
#ifndef ORRERY_PROTOCOL_COMMANDS_ACL_H
#define ORRERY_PROTOCOL_COMMANDS_ACL_H

#include "commands/commands.h"

#define NEEDS_TOKEN "this server needs a token; send {\"cmd\":\"hello\",\"token\":...} first"

/// Refuses a command that is above its session's role. A call with no session was allowed when it was accepted.
bool proto_acl_check_command(const proto_call *self);

/// Refuses a world that the session's token is not for, or that it is not pinned to. NULL stands for a made-up name.
bool proto_acl_check_world(const proto_session *session, const char *name, const char *field, sim_error *error);

#endif
