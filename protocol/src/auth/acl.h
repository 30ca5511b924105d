/// Who may run which command, in which world, and on which things.
#ifndef ORRERY_PROTOCOL_AUTH_ACL_H
#define ORRERY_PROTOCOL_AUTH_ACL_H

#include "commands/commands.h"

#define NEEDS_TOKEN "this server needs a token; send {\"cmd\":\"hello\",\"token\":...} first"

/// Refuses a command that is above its session's role. A call with no session was allowed when it was accepted.
bool proto_acl_check_command(const proto_call *self);

/// Refuses a world that the session's token is not for, or that it is not pinned to. NULL stands for a made-up name.
bool proto_acl_check_world(const proto_session *session, const char *name, const char *field_name, sim_error *error);

/// Refuses a thing that a player may not act on. It must exist. Anyone who is no player may act on all.
bool proto_acl_check_thing(const proto_world *world, sim_actor actor, sim_entity_kind kind, uint64_t id,
                           const char *field_name, sim_error *error);

/// Refuses a player's locking of a body that is nobody's, which no player could undo. Logs may hold such a command, so
/// it is let pass in a world that is being replayed.
bool proto_acl_check_lock(const proto_call *self, orr_body_id id);

#endif
