#include "auth/accounts.h"

#include <stdlib.h>

enum { SWEEP_COUNT_MIN = 64 };

typedef struct keyed_account {
    sim_budget budget;
    uint64_t key;
} keyed_account;

// A removal may move an account into a slot that the walk has passed. The next sweep finds that one.
static void sweep(proto_accounts *self) {
    size_t cursor = 0;
    for (keyed_account *each; (each = sim_map_next(&self->by_key, &cursor));) {
        if (each->budget.used > 0) continue;
        sim_map_remove(&self->by_key, each->key, each);
        free(each);
    }
    self->sweep_at = SWEEP_COUNT_MIN + 2 * self->by_key.count;
}

sim_budget *proto_accounts_open(proto_accounts *self, uint64_t key, uint64_t limit) {
    keyed_account *found = sim_map_find(&self->by_key, key, NULL, NULL);
    if (!found) {
        if (self->by_key.count >= self->sweep_at) sweep(self);
        found = sim_map_reserve(&self->by_key) ? malloc(sizeof *found) : NULL;
        if (!found) return NULL;
        *found = (keyed_account){.budget.limit = limit, .key = key};
        sim_map_insert(&self->by_key, key, found);
    }
    sim_account_pin(&found->budget);
    return &found->budget;
}

void proto_accounts_free(proto_accounts *self) {
    sim_map_free_items(&self->by_key);
}
