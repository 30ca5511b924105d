// Open addressing with linear probing, at most half full. Removal shifts later items back, so there are no tombstones.
#include "simulation/base/hash_map.h"

#include <stdlib.h>

static size_t home_of(const table *self, uint64_t key) {
    return (size_t)((key * 0x9E3779B97F4A7C15U) >> 32) & (self->room - 1);
}

static size_t after(const table *self, size_t index) {
    return (index + 1) & (self->room - 1);
}

bool table_reserve(table *self) {
    if (2 * (self->count + 1) <= self->room) return true;
    table grown = {.room = self->room ? 2 * self->room : 4};
    grown.slots = calloc(grown.room, sizeof(table_slot));
    if (!grown.slots) return false;
    for (size_t i = 0; i < self->room; i++) {
        if (self->slots[i].item) table_insert(&grown, self->slots[i].key, self->slots[i].item);
    }
    free(self->slots);
    *self = grown;
    return true;
}

void table_insert(table *self, uint64_t key, void *item) {
    size_t index = home_of(self, key);
    while (self->slots[index].item) index = after(self, index);
    self->slots[index] = (table_slot){key, item};
    self->count++;
}

void *table_find(const table *self, uint64_t key, table_match *match, const void *wanted) {
    if (self->count == 0) return NULL;
    for (size_t i = home_of(self, key); self->slots[i].item; i = after(self, i)) {
        const table_slot *slot = &self->slots[i];
        if (slot->key == key && (!match || match(slot->item, wanted))) return slot->item;
    }
    return NULL;
}

static size_t index_of(const table *self, uint64_t key, const void *item) {
    size_t index = home_of(self, key);
    while (self->slots[index].item != item) index = after(self, index);
    return index;
}

void table_replace(table *self, uint64_t key, const void *item, void *replacement) {
    self->slots[index_of(self, key, item)].item = replacement;
}

void table_remove(table *self, uint64_t key, const void *item) {
    const size_t mask = self->room - 1;
    size_t hole = index_of(self, key, item);
    for (size_t i = after(self, hole); self->slots[i].item; i = after(self, i)) {
        const bool probed_past_hole = ((i - home_of(self, self->slots[i].key)) & mask) >= ((i - hole) & mask);
        if (probed_past_hole) {
            self->slots[hole] = self->slots[i];
            hole = i;
        }
    }
    self->slots[hole].item = NULL;
    self->count--;
}

void *table_next(const table *self, size_t *cursor) {
    while (*cursor < self->room) {
        void *item = self->slots[(*cursor)++].item;
        if (item) return item;
    }
    return NULL;
}

void table_free(table *self) {
    free(self->slots);
    *self = (table){0};
}

void table_free_items(table *self) {
    for (size_t i = 0; i < self->room; i++) free(self->slots[i].item);
    table_free(self);
}

// FNV-1a.
uint64_t table_key_of(const char *text) {
    uint64_t key = 0xCBF29CE484222325U;
    for (; *text; text++) key = (key ^ (unsigned char)*text) * 0x100000001B3U;
    return key;
}
