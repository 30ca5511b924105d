#include "simulation/base/account.h"

#include <inttypes.h>

enum { PIN_BYTES = 1 };

void sim_account_pin(sim_budget *account) {
    if (account) sim_budget_force(account, PIN_BYTES);
}

void sim_account_unpin(sim_budget *account) {
    if (account) sim_budget_refund(account, PIN_BYTES);
}

bool sim_account_claim(sim_budget *account, sim_budget *memory, size_t size, sim_error *error) {
    if (account && !sim_budget_claim(account, size)) return sim_account_refuse(account, error);
    if (sim_budget_claim(memory, size)) return true;
    if (account) sim_budget_refund(account, size);
    return FAIL_FOR_MEMORY(error);
}

void sim_account_refund(sim_budget *account, sim_budget *memory, size_t size) {
    if (account) sim_budget_refund(account, size);
    sim_budget_refund(memory, size);
}

bool sim_account_refuse(const sim_budget *account, sim_error *error) {
    return FAIL(error, LIMIT, NULL,
                "one token's bodies, links, waiting commands and subscriptions may take %" PRIu64
                " bytes (token_bytes); remove or cancel some, or ask for less",
                account->limit);
}
