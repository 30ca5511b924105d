/// The memory that each player and each watch token has caused, over all worlds. An account is a budget whose limit is
/// `token_bytes`. It lasts for as long as anything is charged to it, so whatever points to one holds a charge.
/// Admins have none, and NULL stands for that.
#ifndef ORRERY_PROTOCOL_ACCOUNTS_H
#define ORRERY_PROTOCOL_ACCOUNTS_H

#include "simulation/base/budget.h"
#include "simulation/base/error.h"
#include "simulation/base/hash_map.h"

typedef struct accounts {
    table by_key;
    size_t sweep_at; ///< When there are this many, the empty ones are freed.
} accounts;

/// Finds or makes an account, and pins it. @return NULL if memory ran out.
budget *accounts_open(accounts *self, uint64_t key, uint64_t limit);
void accounts_free(accounts *self);

/// A pin is a charge that only keeps an account from being freed. NULL is allowed.
void account_pin(budget *account);
void account_unpin(budget *account);

/// Counts memory against both the worlds' budget and an account, or against neither.
bool account_claim(budget *account, budget *memory, size_t size, fault *why);
void account_refund(budget *account, budget *memory, size_t size);

/// Says that an account is full. @return False.
bool account_refuse(const budget *account, fault *why);

#endif
