#ifndef ORRERY_CORE_SORT_H
#define ORRERY_CORE_SORT_H

#include <stddef.h>
#include <stdint.h>

/// Sorts keys by their bits from `low` up to `high`, keeping the order of equals. `spare` holds `count` keys.
void orr_sort(uint64_t *keys, uint64_t *spare, uint32_t count, unsigned low, unsigned high);

/// Sorts keys of the form `a << 32 | b`, where a and b are at most `most`.
void orr_sort_pairs(uint64_t *keys, uint64_t *spare, uint32_t count, uint32_t most);

/// Leaves one of each run of equal keys. @return The new count.
uint32_t orr_unique(uint64_t *keys, uint32_t count);

/// Returns the index of the first record whose key is `id` or more. Each record is `size` bytes and starts with its
/// key, and the keys rise strictly.
uint32_t orr_search_ids(const void *records, size_t size, uint32_t count, uint64_t id);

#endif
