/// A budget counts memory against a limit. Any thread may use one.
#ifndef ORRERY_SIMULATION_BASE_BUDGET_H
#define ORRERY_SIMULATION_BASE_BUDGET_H

#include <orrery/orrery.h>

#include <stdatomic.h>

typedef struct sim_budget {
    _Atomic uint64_t used;
    uint64_t limit;
    atomic_uint overdrafts; ///< While this is above 0, the limit does not apply.
} sim_budget;

/// Counts memory that was taken some other way. @return False if it does not fit.
bool sim_budget_claim(sim_budget *self, size_t size);

/// Counts it even if it does not fit.
void sim_budget_force(sim_budget *self, size_t size);

void sim_budget_refund(sim_budget *self, size_t size);

/// These have the form that orr_allocator wants; `context` is the budget.
void *sim_budget_allocate(void *context, size_t size);
void sim_budget_release(void *context, void *block, size_t size);

#endif
