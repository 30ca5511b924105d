/// Credentials say what a token allows.
#ifndef ORRERY_PROTOCOL_AUTH_CREDENTIALS_H
#define ORRERY_PROTOCOL_AUTH_CREDENTIALS_H

#include "simulation/state/state.h"

#include <protocol/tokens.h>

/// Each role may do all that those before it may.
typedef enum proto_role { ROLE_NONE, ROLE_WATCH, ROLE_PLAY, ROLE_ADMIN } proto_role;

extern const char *const proto_role_names[];

/// Zeroed credentials allow nothing.
typedef struct proto_credentials {
    proto_role role;
    uint64_t player; ///< For ROLE_PLAY, this number stands for the token and does not give it away.
    /// This is the host's entry for the token, or for its issuer. It is NULL if there are no tokens.
    const struct token_entry *from;
    char world[WORLD_NAME_MAX + 1]; ///< The one world that it was issued for, if any.
} proto_credentials;

/// With no `tokens`, anyone is an admin. `token` may be NULL.
proto_credentials proto_credentials_for(const proto_tokens *tokens, const char *token);

/// Tells whether they are valid for a world or, if the name is NULL, for every world.
bool proto_credentials_cover(const proto_credentials *self, const char *world_name);

/// Writes a token for the player with this name: for one world, or with NULL for all of the issuer's.
/// @return The player's number.
uint64_t proto_credentials_issue(const proto_credentials *issuer, const char *player, const char *world_name,
                                 char token[PROTO_TOKEN_MAX + 1]);

#endif
