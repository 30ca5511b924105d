/// What a token stands for.
#ifndef ORRERY_PROTOCOL_AUTH_CREDENTIALS_H
#define ORRERY_PROTOCOL_AUTH_CREDENTIALS_H

#include "simulation/state/state.h"

#include <protocol/tokens.h>

/// Each may do all that those before it may.
typedef enum proto_role { ROLE_NONE, ROLE_WATCH, ROLE_PLAY, ROLE_ADMIN } proto_role;

extern const char *const proto_role_names[];

/// All zeros allows nothing.
typedef struct proto_credentials {
    proto_role role;
    uint64_t player;                ///< For ROLE_PLAY, a number that stands for the token and does not give it away.
    const struct token_entry *from; ///< The listed token that it is, or that issued it. NULL if there are no tokens.
    char world[WORLD_NAME_MAX + 1]; ///< The one world that it was issued for, if any.
} proto_credentials;

/// With no `tokens`, anyone is an admin. `token` may be NULL.
proto_credentials proto_credentials_for(const proto_tokens *tokens, const char *token);

/// With a NULL name: whether it is for every world.
bool proto_credentials_cover(const proto_credentials *self, const char *world_name);

/// Writes a token for the player with this name: for one world, or with NULL for all of the issuer's.
/// @return The player's number.
uint64_t proto_credentials_issue(const proto_credentials *issuer, const char *player, const char *world_name,
                                 char token[PROTO_TOKEN_MAX + 1]);

#endif
