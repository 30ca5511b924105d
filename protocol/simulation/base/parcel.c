#include "simulation/base/parcel.h"

#include "simulation/base/hash_map.h"

#include <string.h>

sim_parcel *sim_parcel_create(sim_budget *memory, const char *bytes, size_t size) {
    sim_parcel *self = sim_budget_allocate(memory, sizeof *self + size + 1);
    if (!self) return NULL;
    *self = (sim_parcel){.references = 1, .size = size};
    if (bytes) memcpy(self->bytes, bytes, size);
    self->bytes[size] = '\0';
    return self;
}

sim_parcel *sim_parcel_share(sim_parcel *self) {
    if (self) self->references++;
    return self;
}

void sim_parcel_release(sim_budget *memory, sim_parcel *self) {
    if (self && --self->references == 0) sim_budget_release(memory, self, sizeof *self + self->size + 1);
}

bool sim_parcels_are_equal(const sim_parcel *left, const sim_parcel *right) {
    return left == right ||
           (left && right && left->size == right->size && memcmp(left->bytes, right->bytes, left->size) == 0);
}

static uint64_t hash_of(const sim_parcel *self) {
    uint64_t hash = self->size;
    for (size_t at = 0; at < self->size; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, self->bytes + at, self->size - at < sizeof word ? self->size - at : sizeof word);
        hash = sim_hash_word(hash, word);
    }
    return hash;
}

uint64_t sim_parcel_hash(sim_parcel *self, uint64_t so_far) {
    if (self && self->hash == 0) self->hash = hash_of(self);
    return sim_hash_word(so_far, self ? self->hash : 0);
}
