/// A hash map holds pointers under 64-bit keys. A zeroed map is empty. It never shrinks, so putting back what was taken
/// out needs no memory.
#ifndef ORRERY_SIMULATION_BASE_HASH_MAP_H
#define ORRERY_SIMULATION_BASE_HASH_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct sim_map_slot {
    uint64_t key;
    void *item; ///< It is NULL in an empty slot.
} sim_map_slot;

typedef struct sim_map {
    sim_map_slot *slots;
    size_t count, capacity;
} sim_map;

/// Tells apart the items that share a key, where the key is a digest.
typedef bool sim_map_match(const void *item, const void *wanted);

/// Makes space for one more item. @return False if memory ran out.
bool sim_map_reserve(sim_map *self);

/// sim_map_reserve must have made space for the item.
void sim_map_insert(sim_map *self, uint64_t key, void *item);

/// With no `match`, the key alone decides. @return NULL if there is none.
void *sim_map_find(const sim_map *self, uint64_t key, sim_map_match *match, const void *wanted);

/// The item must be there.
void sim_map_remove(sim_map *self, uint64_t key, const void *item);

/// Puts another item in the place of one that is there. A walk may go on after it.
void sim_map_replace(sim_map *self, uint64_t key, const void *item, void *replacement);

/// Walks the items, from a `cursor` of 0 until it returns NULL. The map must not change meanwhile.
void *sim_map_next(const sim_map *self, size_t *cursor);

/// Leaves the map empty. The items are the caller's.
void sim_map_free(sim_map *self);

/// Does the same, and gives each item to free().
void sim_map_free_items(sim_map *self);

uint64_t sim_map_key_of(const char *text);

/// These add a word, or a text that may be NULL, to a world's hash. They give the same on every platform.
uint64_t sim_hash_word(uint64_t so_far, uint64_t word);
uint64_t sim_hash_text(uint64_t so_far, const char *text);

#endif
