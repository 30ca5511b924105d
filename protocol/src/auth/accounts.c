#include "auth/accounts.h"

#include <inttypes.h>
#include <stdlib.h>

enum { PIN_BYTES = 1, SWEEP_COUNT_MIN = 64 };

typedef struct keyed_account {
    budget budget;
    uint64_t key;
} keyed_account;

// A removal may move an account into a slot that the walk has passed. The next sweep finds that one.
static void sweep(accounts *self) {
    size_t cursor = 0;
    for (keyed_account *each; (each = table_next(&self->by_key, &cursor));) {
        if (each->budget.used > 0) continue;
        table_remove(&self->by_key, each->key, each);
        free(each);
    }
    self->sweep_at = SWEEP_COUNT_MIN + 2 * self->by_key.count;
}

budget *accounts_open(accounts *self, uint64_t key, uint64_t limit) {
    keyed_account *found = table_find(&self->by_key, key, NULL, NULL);
    if (!found) {
        if (self->by_key.count >= self->sweep_at) sweep(self);
        found = table_reserve(&self->by_key) ? malloc(sizeof *found) : NULL;
        if (!found) return NULL;
        *found = (keyed_account){.budget.limit = limit, .key = key};
        table_insert(&self->by_key, key, found);
    }
    account_pin(&found->budget);
    return &found->budget;
}

void accounts_free(accounts *self) {
    table_free_items(&self->by_key);
}

void account_pin(budget *account) {
    if (account) budget_force(account, PIN_BYTES);
}

void account_unpin(budget *account) {
    if (account) budget_refund(account, PIN_BYTES);
}

bool account_claim(budget *account, budget *memory, size_t size, fault *why) {
    if (account && !budget_claim(account, size)) return account_refuse(account, why);
    if (budget_claim(memory, size)) return true;
    if (account) budget_refund(account, size);
    return FAIL_FOR_MEMORY(why);
}

void account_refund(budget *account, budget *memory, size_t size) {
    if (account) budget_refund(account, size);
    budget_refund(memory, size);
}

bool account_refuse(const budget *account, fault *why) {
    return FAIL(why, LIMIT, NULL,
                "one token's bodies, links, waiting commands and subscriptions may take %" PRIu64
                " bytes (token_bytes); remove or cancel some, or ask for less",
                account->limit);
}
