#include "commands/acl.h"

#include "hub/hub.h"
#include "hub/session.h"

#include <string.h>

// ---- Commands

// A `create` that finds its world there and uses it is no more than a `use`.
static bool only_joins(const proto_call *self) {
    return self->may_join && self->world;
}

// A command that says nothing of itself is for admins.
static proto_role role_needed(const proto_call *self) {
    const unsigned flags = self->command->flags;
    if (self->later && (flags & FOR_WATCHERS)) return ROLE_PLAY; // It would be kept, and logged.
    if (flags & FOR_STRANGERS) return ROLE_NONE;
    if (flags & FOR_ADMINS) return ROLE_ADMIN;
    if ((flags & FOR_WATCHERS) || only_joins(self)) return ROLE_WATCH;
    if (flags & FOR_INPUT) return ROLE_INPUT;
    if (flags & (FOR_PLAYERS | EDITS)) return ROLE_PLAY;
    return flags & IN_BATCH ? ROLE_WATCH : ROLE_ADMIN;
}

bool proto_acl_check_command(const proto_call *self) {
    if (!self->session) return true;
    const proto_role held = self->session->credentials.role;
    const proto_role needed = role_needed(self);
    if (held >= needed) return true;
    if (held == ROLE_NONE) return FAIL(self->error, UNAUTHORIZED, NULL, NEEDS_TOKEN);
    return FAIL(self->error, FORBIDDEN, "cmd", "%s needs the role %s, and this connection's token has %s",
                self->command->name, proto_role_names[needed], proto_role_names[held]);
}

// ---- Worlds

bool proto_acl_check_world(const proto_session *session, const char *name, const char *field, sim_error *error) {
    const char *pinned = session->path_name[0] ? session->path_name : MAIN_WORLD;
    if (session->hub->pins_worlds && (!name || strcmp(name, pinned) != 0)) {
        return FAIL(error, FORBIDDEN, field,
                    "this connection is held to the world \"%s\"; for another, connect to /ws/WORLD or /cmd/WORLD",
                    pinned);
    }
    if (proto_credentials_cover(&session->credentials, name)) return true;
    if (!name) return FAIL(error, FORBIDDEN, field, "this token is only for certain worlds; name one of them");
    return FAIL(error, FORBIDDEN, field, "this token is not for the world \"%s\"; worlds lists those it is for", name);
}
