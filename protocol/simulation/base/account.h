/// An account is the budget of one player or watch token, over all worlds. The host frees an account once nothing is
/// charged to it, so whatever points to one holds a charge. NULL stands for an actor with no account, and so no limit.
#ifndef ORRERY_SIMULATION_BASE_ACCOUNT_H
#define ORRERY_SIMULATION_BASE_ACCOUNT_H

#include "simulation/base/budget.h"
#include "simulation/base/error.h"

/// A pin is a charge that only keeps an account from being freed.
void sim_account_pin(sim_budget *account);
void sim_account_unpin(sim_budget *account);

/// Counts memory against both the worlds' budget and an account, or against neither.
bool sim_account_claim(sim_budget *account, sim_budget *memory, size_t size, sim_error *error);
void sim_account_refund(sim_budget *account, sim_budget *memory, size_t size);

/// Says that an account is full. @return False.
bool sim_account_refuse(const sim_budget *account, sim_error *error);

#endif
