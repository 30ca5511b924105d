/// The hub has one account for each player, and one for each watch token.
#ifndef ORRERY_PROTOCOL_AUTH_ACCOUNTS_H
#define ORRERY_PROTOCOL_AUTH_ACCOUNTS_H

#include "simulation/base/account.h"
#include "simulation/base/hash_map.h"

typedef struct proto_accounts {
    sim_map by_key;
    size_t sweep_at; ///< When there are this many, the empty ones are freed.
} proto_accounts;

/// Finds or makes an account, and pins it. @return NULL if memory ran out.
sim_budget *proto_accounts_open(proto_accounts *self, uint64_t key, uint64_t limit);
void proto_accounts_free(proto_accounts *self);

#endif
