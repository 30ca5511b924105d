// The map uses open addressing with linear probing, and is at most half full. Removal shifts later items back, so there
// are no tombstones.
#include "simulation/base/hash_map.h"

#include <stdlib.h>

static size_t ideal_slot(const sim_map *self, uint64_t key) {
    return (size_t)((key * 0x9E3779B97F4A7C15U) >> 32) & (self->capacity - 1);
}

static size_t after(const sim_map *self, size_t index) {
    return (index + 1) & (self->capacity - 1);
}

bool sim_map_reserve(sim_map *self) {
    if (2 * (self->count + 1) <= self->capacity) return true;
    sim_map grown = {.capacity = self->capacity ? 2 * self->capacity : 4};
    grown.slots = calloc(grown.capacity, sizeof(sim_map_slot));
    if (!grown.slots) return false;
    for (size_t i = 0; i < self->capacity; i++) {
        if (self->slots[i].item) sim_map_insert(&grown, self->slots[i].key, self->slots[i].item);
    }
    free(self->slots);
    *self = grown;
    return true;
}

void sim_map_insert(sim_map *self, uint64_t key, void *item) {
    size_t index = ideal_slot(self, key);
    while (self->slots[index].item) index = after(self, index);
    self->slots[index] = (sim_map_slot){key, item};
    self->count++;
}

void *sim_map_find(const sim_map *self, uint64_t key, sim_map_match *match, const void *wanted) {
    if (self->count == 0) return NULL;
    for (size_t i = ideal_slot(self, key); self->slots[i].item; i = after(self, i)) {
        const sim_map_slot *slot = &self->slots[i];
        if (slot->key == key && (!match || match(slot->item, wanted))) return slot->item;
    }
    return NULL;
}

static size_t index_of(const sim_map *self, uint64_t key, const void *item) {
    size_t index = ideal_slot(self, key);
    while (self->slots[index].item != item) index = after(self, index);
    return index;
}

void sim_map_replace(sim_map *self, uint64_t key, const void *item, void *replacement) {
    self->slots[index_of(self, key, item)].item = replacement;
}

void sim_map_remove(sim_map *self, uint64_t key, const void *item) {
    const size_t mask = self->capacity - 1;
    size_t hole = index_of(self, key, item);
    for (size_t i = after(self, hole); self->slots[i].item; i = after(self, i)) {
        const bool probed_past_hole = ((i - ideal_slot(self, self->slots[i].key)) & mask) >= ((i - hole) & mask);
        if (probed_past_hole) {
            self->slots[hole] = self->slots[i];
            hole = i;
        }
    }
    self->slots[hole].item = NULL;
    self->count--;
}

void *sim_map_next(const sim_map *self, size_t *cursor) {
    while (*cursor < self->capacity) {
        void *item = self->slots[(*cursor)++].item;
        if (item) return item;
    }
    return NULL;
}

void sim_map_free(sim_map *self) {
    free(self->slots);
    *self = (sim_map){0};
}

void sim_map_free_items(sim_map *self) {
    for (size_t i = 0; i < self->capacity; i++) free(self->slots[i].item);
    sim_map_free(self);
}

// This is the FNV-1a hash.
uint64_t sim_map_key_of(const char *text) {
    uint64_t key = 0xCBF29CE484222325U;
    for (; *text; text++) key = (key ^ (unsigned char)*text) * 0x100000001B3U;
    return key;
}

// This is a step of SplitMix64.
uint64_t sim_hash_word(uint64_t so_far, uint64_t word) {
    uint64_t bits = (so_far ^ word) + 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

uint64_t sim_hash_text(uint64_t so_far, const char *text) {
    return sim_hash_word(so_far, text ? sim_map_key_of(text) : 0);
}
