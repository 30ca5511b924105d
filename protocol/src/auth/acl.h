/// Who may run which command, in which world, and on which things.
#ifndef ORRERY_PROTOCOL_RIGHTS_H
#define ORRERY_PROTOCOL_RIGHTS_H

#include "commands/commands.h"

#define NEEDS_TOKEN "this server needs a token; send {\"cmd\":\"hello\",\"token\":...} first"

/// Refuses a command that is above its session's role. A call with no session was allowed when it was accepted.
bool rights_to_command(const call *self);

/// Refuses a world that the session's token is not for, or that it is not pinned to. NULL stands for a made-up name.
bool rights_to_world(const proto_session *session, const char *name, const char *field_name, fault *why);

/// Refuses a thing that a player may not act on. It must exist. Anyone who is no player may act on all.
bool rights_to_thing(const world *home, sender who, thing kind, uint64_t id, const char *field_name, fault *why);

/// Refuses a player's locking of a body that is nobody's, which no player could undo. Logs may hold such a command, so
/// it is let pass in a world that is being replayed.
bool rights_to_lock(const call *self, orr_body_id id);

#endif
