/// The memory that each player and each watch token has caused, over all worlds. An account is a budget whose limit is
/// `token_bytes`. It lasts for as long as anything is charged to it, so whatever points to one holds a charge.
/// Admins have none, and NULL stands for that.
#ifndef ORRERY_PROTOCOL_AUTH_ACCOUNTS_H
#define ORRERY_PROTOCOL_AUTH_ACCOUNTS_H

#include "simulation/base/budget.h"
#include "simulation/base/error.h"
#include "simulation/base/hash_map.h"

typedef struct proto_accounts {
    sim_map by_key;
    size_t sweep_at; ///< When there are this many, the empty ones are freed.
} proto_accounts;

/// Finds or makes an account, and pins it. @return NULL if memory ran out.
sim_budget *proto_accounts_open(proto_accounts *self, uint64_t key, uint64_t limit);
void proto_accounts_free(proto_accounts *self);

/// A pin is a charge that only keeps an account from being freed. NULL is allowed.
void sim_account_pin(sim_budget *account);
void sim_account_unpin(sim_budget *account);

/// Counts memory against both the worlds' budget and an account, or against neither.
bool sim_account_claim(sim_budget *account, sim_budget *memory, size_t size, sim_error *error);
void sim_account_refund(sim_budget *account, sim_budget *memory, size_t size);

/// Says that an account is full. @return False.
bool sim_account_refuse(const sim_budget *account, sim_error *error);

#endif
