#include "auth/acl.h"

#include "hub/hub.h"
#include "hub/session.h"

#include <inttypes.h>
#include <string.h>

// ---- Commands

// A `create` that finds its world there and uses it is no more than a `use`.
static bool only_joins(const call *self) {
    return self->may_join && self->world;
}

// A command that says nothing of itself is for admins.
static role role_needed(const call *self) {
    const unsigned flags = self->command->flags;
    if (self->later && (flags & FOR_WATCHERS)) return ROLE_PLAY; // It would be kept, and logged.
    if (flags & FOR_STRANGERS) return ROLE_NONE;
    if (flags & FOR_ADMINS) return ROLE_ADMIN;
    if ((flags & FOR_WATCHERS) || only_joins(self)) return ROLE_WATCH;
    if (flags & (FOR_PLAYERS | EDITS)) return ROLE_PLAY;
    return flags & IN_BATCH ? ROLE_WATCH : ROLE_ADMIN;
}

bool rights_to_command(const call *self) {
    if (!self->session) return true;
    const role held = self->session->pass.role;
    const role needed = role_needed(self);
    if (held >= needed) return true;
    if (held == ROLE_NONE) return FAIL(self->why, UNAUTHORIZED, NULL, NEEDS_TOKEN);
    return FAIL(self->why, FORBIDDEN, "cmd", "%s needs the role %s, and this connection's token has %s",
                self->command->name, role_names[needed], role_names[held]);
}

// ---- Worlds

bool rights_to_world(const proto_session *session, const char *name, const char *field_name, fault *why) {
    const char *pinned = session->path_name[0] ? session->path_name : MAIN_WORLD;
    if (session->hub->pins_worlds && (!name || strcmp(name, pinned) != 0)) {
        return FAIL(why, FORBIDDEN, field_name,
                    "this connection is held to the world \"%s\"; for another, connect to /ws/WORLD or /cmd/WORLD",
                    pinned);
    }
    if (pass_covers(&session->pass, name)) return true;
    if (!name) return FAIL(why, FORBIDDEN, field_name, "this token is only for certain worlds; name one of them");
    return FAIL(why, FORBIDDEN, field_name, "this token is not for the world \"%s\"; worlds lists those it is for",
                name);
}

// ---- Things

static bool rights_to_body(const world *home, sender who, orr_body_id id, const char *field_name, fault *why) {
    const traits body = labels_traits(&home->state.labels, BODY, id);
    if (body.player == who.player || (body.player == 0 && !body.locked)) return true;
    return FAIL(why, FORBIDDEN, field_name, "body %" PRIu64 " %s; a player acts on its own bodies, and on free ones",
                id, body.player != 0 ? "belongs to another player" : "is locked");
}

// A link is for whoever may act on its ends.
static bool rights_to_link(const world *home, sender who, orr_link_id id, const char *field_name, fault *why) {
    orr_link_def link;
    orr_link_get(home->state.engine, id, &link, NULL, NULL);
    return rights_to_body(home, who, link.a, field_name, why) && rights_to_body(home, who, link.b, field_name, why);
}

static bool rights_to_grab(const world *home, sender who, orr_grab_id id, const char *field_name, fault *why) {
    const uint64_t holder = labels_traits(&home->state.labels, GRAB, id).owner;
    if (holder != 0) {
        return holder == who.client || FAIL(why, FORBIDDEN, field_name, "grab %" PRIu64 " is another connection's", id);
    }
    orr_grab_def grab;
    orr_grab_get(home->state.engine, id, &grab);
    return rights_to_body(home, who, grab.body, field_name, why);
}

bool rights_to_thing(const world *home, sender who, thing kind, uint64_t id, const char *field_name, fault *why) {
    if (who.player == 0) return true;
    if (kind == BODY) return rights_to_body(home, who, id, field_name, why);
    return (kind == LINK ? rights_to_link : rights_to_grab)(home, who, id, field_name, why);
}

bool rights_to_lock(const call *self, orr_body_id id) {
    const world *home = self->world;
    if (self->player == 0 || !home->listed || labels_traits(&home->state.labels, BODY, id).player == self->player)
        return true;
    return FAIL(self->why, FORBIDDEN, "locked", "body %" PRIu64 " is nobody's; a player locks only its own bodies", id);
}
