/// A hash table of pointers under 64-bit keys. A zeroed table is empty. It never shrinks, so putting back what was
/// taken out needs no memory.
#ifndef ORRERY_PROTOCOL_TABLE_H
#define ORRERY_PROTOCOL_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct table_slot {
    uint64_t key;
    void *item; ///< NULL in an empty slot.
} table_slot;

typedef struct table {
    table_slot *slots;
    size_t count, room;
} table;

/// Tells apart the items that share a key, where the key is a digest.
typedef bool table_match(const void *item, const void *wanted);

/// Makes room for one more item. @return False if memory ran out.
bool table_reserve(table *self);

/// There must be room.
void table_insert(table *self, uint64_t key, void *item);

/// With no `match`, the key alone decides. @return NULL if there is none.
void *table_find(const table *self, uint64_t key, table_match *match, const void *wanted);

/// The item must be there.
void table_remove(table *self, uint64_t key, const void *item);

/// Puts another item in the place of one that is there. A walk may go on after it.
void table_replace(table *self, uint64_t key, const void *item, void *replacement);

/// Walks the items, from a `cursor` of 0 until it returns NULL. The table must not change meanwhile.
void *table_next(const table *self, size_t *cursor);

/// Leaves it empty. The items are the caller's.
void table_free(table *self);

/// The same, and gives each item to free().
void table_free_items(table *self);

uint64_t table_key_of(const char *text);

#endif
