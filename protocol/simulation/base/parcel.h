/// A parcel is bytes that never change once they are written, so that a world, its journal and its images share them.
/// NULL stands for a parcel with none.
#ifndef ORRERY_SIMULATION_BASE_PARCEL_H
#define ORRERY_SIMULATION_BASE_PARCEL_H

#include "simulation/base/budget.h"

typedef struct sim_parcel {
    atomic_size_t references;
    _Atomic uint64_t hash; ///< It is 0 until it is first asked for.
    size_t size;
    char bytes[]; ///< A NUL follows them.
} sim_parcel;

/// Copies `bytes`, or leaves the caller to write them if that is NULL. @return A parcel with one reference, or NULL.
sim_parcel *sim_parcel_create(sim_budget *memory, const char *bytes, size_t size);

sim_parcel *sim_parcel_share(sim_parcel *self);

/// Any thread may release a parcel.
void sim_parcel_release(sim_budget *memory, sim_parcel *self);

static inline size_t sim_parcel_size(const sim_parcel *self) {
    return self ? self->size : 0;
}

bool sim_parcels_are_equal(const sim_parcel *left, const sim_parcel *right);

/// Adds a parcel to a world's hash.
uint64_t sim_parcel_hash(sim_parcel *self, uint64_t so_far);

#endif
