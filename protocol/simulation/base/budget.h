/// Counts memory against a limit. Any thread may use a budget.
#ifndef ORRERY_PROTOCOL_BUDGET_H
#define ORRERY_PROTOCOL_BUDGET_H

#include <orrery/orrery.h>

#include <stdatomic.h>

typedef struct budget {
    _Atomic uint64_t used;
    uint64_t limit;
    atomic_uint overdrafts; ///< While this is above 0, the limit does not apply.
} budget;

/// Counts memory that was taken some other way. @return False if it does not fit.
bool budget_claim(budget *self, size_t size);

/// Counts it even if it does not fit.
void budget_force(budget *self, size_t size);

void budget_refund(budget *self, size_t size);

/// These have the form that orr_allocator wants; `context` is the budget.
void *budget_allocate(void *context, size_t size);
void budget_release(void *context, void *block, size_t size);

#endif
