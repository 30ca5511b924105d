#include "simulation/base/budget.h"

#include <stdlib.h>

bool sim_budget_claim(sim_budget *self, size_t size) {
    const uint64_t limit = self->overdrafts > 0 ? UINT64_MAX : self->limit;
    uint64_t used = self->used;
    do {
        if (used > limit || size > limit - used) return false;
    } while (!atomic_compare_exchange_weak(&self->used, &used, used + size));
    return true;
}

void sim_budget_force(sim_budget *self, size_t size) {
    self->used += size;
}

void sim_budget_refund(sim_budget *self, size_t size) {
    self->used -= size;
}

void *sim_budget_allocate(void *context, size_t size) {
    if (!sim_budget_claim(context, size)) return NULL;
    void *block = malloc(size);
    if (!block) sim_budget_refund(context, size);
    return block;
}

void sim_budget_release(void *context, void *block, size_t size) {
    if (block) sim_budget_refund(context, size);
    free(block);
}
