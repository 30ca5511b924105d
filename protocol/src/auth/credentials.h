/// What a token stands for.
#ifndef ORRERY_PROTOCOL_PASS_H
#define ORRERY_PROTOCOL_PASS_H

#include "hub/world.h"

#include <protocol/tokens.h>

/// Each may do all that those before it may.
typedef enum role { ROLE_NONE, ROLE_WATCH, ROLE_PLAY, ROLE_ADMIN } role;

extern const char *const role_names[];

/// All zeros allows nothing.
typedef struct pass {
    role role;
    uint64_t player;                ///< For ROLE_PLAY, a number that stands for the token and does not give it away.
    const struct token_entry *from; ///< The listed token that it is, or that issued it. NULL if there are no tokens.
    char world[WORLD_NAME_MAX + 1]; ///< The one world that it was issued for, if any.
} pass;

/// With no `tokens`, anyone is an admin. `token` may be NULL.
pass pass_for(const proto_tokens *tokens, const char *token);

/// With a NULL name: whether it is for every world.
bool pass_covers(const pass *self, const char *world_name);

/// Writes a token for the player with this name: for one world, or with NULL for all of the issuer's.
/// @return The player's number.
uint64_t pass_issue(const pass *issuer, const char *player, const char *world_name, char token[PROTO_TOKEN_MAX + 1]);

#endif
