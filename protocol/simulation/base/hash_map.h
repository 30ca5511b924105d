/// A hash table of pointers under 64-bit keys. A zeroed table is empty. It never shrinks, so putting back what was
/// taken out needs no memory.
#ifndef ORRERY_SIMULATION_BASE_HASH_MAP_H
#define ORRERY_SIMULATION_BASE_HASH_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct sim_map_slot {
    uint64_t key;
    void *item; ///< NULL in an empty slot.
} sim_map_slot;

typedef struct sim_map {
    sim_map_slot *slots;
    size_t count, capacity;
} sim_map;

/// Tells apart the items that share a key, where the key is a digest.
typedef bool sim_map_match(const void *item, const void *wanted);

/// Makes room for one more item. @return False if memory ran out.
bool sim_map_reserve(sim_map *self);

/// There must be room.
void sim_map_insert(sim_map *self, uint64_t key, void *item);

/// With no `match`, the key alone decides. @return NULL if there is none.
void *sim_map_find(const sim_map *self, uint64_t key, sim_map_match *match, const void *wanted);

/// The item must be there.
void sim_map_remove(sim_map *self, uint64_t key, const void *item);

/// Puts another item in the place of one that is there. A walk may go on after it.
void sim_map_replace(sim_map *self, uint64_t key, const void *item, void *replacement);

/// Walks the items, from a `cursor` of 0 until it returns NULL. The table must not change meanwhile.
void *sim_map_next(const sim_map *self, size_t *cursor);

/// Leaves it empty. The items are the caller's.
void sim_map_free(sim_map *self);

/// The same, and gives each item to free().
void sim_map_free_items(sim_map *self);

uint64_t sim_map_key_of(const char *text);

#endif
