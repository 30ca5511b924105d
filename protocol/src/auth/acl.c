#include "auth/acl.h"

#include "hub/hub.h"
#include "hub/session.h"

#include <inttypes.h>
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

bool proto_acl_check_world(const proto_session *session, const char *name, const char *field_name, sim_error *error) {
    const char *pinned = session->path_name[0] ? session->path_name : MAIN_WORLD;
    if (session->hub->pins_worlds && (!name || strcmp(name, pinned) != 0)) {
        return FAIL(error, FORBIDDEN, field_name,
                    "this connection is held to the world \"%s\"; for another, connect to /ws/WORLD or /cmd/WORLD",
                    pinned);
    }
    if (proto_credentials_cover(&session->credentials, name)) return true;
    if (!name) return FAIL(error, FORBIDDEN, field_name, "this token is only for certain worlds; name one of them");
    return FAIL(error, FORBIDDEN, field_name, "this token is not for the world \"%s\"; worlds lists those it is for",
                name);
}

// ---- Things

static bool rights_to_body(const proto_world *world, sim_actor actor, orr_body_id id, const char *field_name,
                           sim_error *error) {
    const sim_metadata body = sim_metadata_of(&world->state.metadata, BODY, id);
    if (body.player == actor.player || (body.player == 0 && !body.locked)) return true;
    return FAIL(error, FORBIDDEN, field_name, "body %" PRIu64 " %s; a player acts on its own bodies, and on free ones",
                id, body.player != 0 ? "belongs to another player" : "is locked");
}

// A link is for whoever may act on its ends.
static bool rights_to_link(const proto_world *world, sim_actor actor, orr_link_id id, const char *field_name,
                           sim_error *error) {
    orr_link_def link;
    orr_link_get(world->state.engine, id, &link, NULL, NULL);
    return rights_to_body(world, actor, link.a, field_name, error) &&
           rights_to_body(world, actor, link.b, field_name, error);
}

static bool rights_to_grab(const proto_world *world, sim_actor actor, orr_grab_id id, const char *field_name,
                           sim_error *error) {
    const uint64_t holder = sim_metadata_of(&world->state.metadata, GRAB, id).owner;
    if (holder != 0) {
        return holder == actor.client ||
               FAIL(error, FORBIDDEN, field_name, "grab %" PRIu64 " is another connection's", id);
    }
    orr_grab_def grab;
    orr_grab_get(world->state.engine, id, &grab);
    return rights_to_body(world, actor, grab.body, field_name, error);
}

bool proto_acl_check_thing(const proto_world *world, sim_actor actor, sim_entity_kind kind, uint64_t id,
                           const char *field_name, sim_error *error) {
    if (actor.player == 0) return true;
    if (kind == BODY) return rights_to_body(world, actor, id, field_name, error);
    return (kind == LINK ? rights_to_link : rights_to_grab)(world, actor, id, field_name, error);
}

bool proto_acl_check_lock(const proto_call *self, orr_body_id id) {
    const proto_world *world = self->world;
    if (self->player == 0 || !world->registered ||
        sim_metadata_of(&world->state.metadata, BODY, id).player == self->player)
        return true;
    return FAIL(self->error, FORBIDDEN, "locked", "body %" PRIu64 " is nobody's; a player locks only its own bodies",
                id);
}
