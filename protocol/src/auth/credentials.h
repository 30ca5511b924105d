/// Credentials say what a token allows.
#ifndef ORRERY_PROTOCOL_AUTH_CREDENTIALS_H
#define ORRERY_PROTOCOL_AUTH_CREDENTIALS_H

#include "simulation/state/state.h"

#include <protocol/tokens.h>

/// Each role may do all that those before it may.
typedef enum proto_role { ROLE_NONE, ROLE_WATCH, ROLE_INPUT, ROLE_PLAY, ROLE_ADMIN } proto_role;

extern const char *const proto_role_names[];

/// Zeroed credentials allow nothing.
typedef struct proto_credentials {
    proto_role role;
    /// This number stands for the player, and does not give the token away. It is 0 for an admin's token, and for a
    /// watch token that the host lists.
    uint64_t player;
    char name[PLAYER_NAME_MAX + 1]; ///< The player that it was issued for, if it was issued.
    /// This is the host's entry for the token, or for its issuer. It is NULL if there are no tokens.
    const struct token_entry *from;
    char world[WORLD_NAME_MAX + 1]; ///< The one world that it was issued for, if any.
} proto_credentials;

/// With no `tokens`, anyone is an admin. `token` may be NULL. One that has expired allows nothing.
proto_credentials proto_credentials_for(const proto_tokens *tokens, const char *token);

/// Tells whether they are valid for a world or, if the name is NULL, for every world.
bool proto_credentials_cover(const proto_credentials *self, const char *world_name);

/// Gives the role with this name, or ROLE_NONE.
proto_role proto_role_named(const char *name);

/// Gives the number of the player that tokens with this name are issued for.
uint64_t proto_player_number(const char *name);

/// A grant is what a token is issued for.
typedef struct proto_grant {
    const char *player;
    const char *world; ///< It is NULL for all of the issuer's worlds.
    proto_role role;
    double seconds; ///< How long it lasts, or 0 for ever.
} proto_grant;

void proto_credentials_issue(const proto_tokens *tokens, const proto_credentials *issuer, const proto_grant *grant,
                             char token[PROTO_TOKEN_MAX + 1]);

#endif
