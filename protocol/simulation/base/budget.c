#include "simulation/base/budget.h"

#include <stdlib.h>

bool budget_claim(budget *self, size_t size) {
    const uint64_t limit = self->overdrafts > 0 ? UINT64_MAX : self->limit;
    uint64_t used = self->used;
    do {
        if (used > limit || size > limit - used) return false;
    } while (!atomic_compare_exchange_weak(&self->used, &used, used + size));
    return true;
}

void budget_force(budget *self, size_t size) {
    self->used += size;
}

void budget_refund(budget *self, size_t size) {
    self->used -= size;
}

void *budget_allocate(void *context, size_t size) {
    if (!budget_claim(context, size)) return NULL;
    void *block = malloc(size);
    if (!block) budget_refund(context, size);
    return block;
}

void budget_release(void *context, void *block, size_t size) {
    if (block) budget_refund(context, size);
    free(block);
}
