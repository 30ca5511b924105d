#ifndef ORRERY_CORE_SORT_H
#define ORRERY_CORE_SORT_H

#include <stdint.h>

/// Sorts keys by their bits from `low` up to `high`, keeping the order of equals. `spare` holds `count` keys.
void orr_sort(uint64_t *keys, uint64_t *spare, uint32_t count, unsigned low, unsigned high);

/// Sorts keys of the form `a << 32 | b`, where a and b are at most `most`.
void orr_sort_pairs(uint64_t *keys, uint64_t *spare, uint32_t count, uint32_t most);

/// Leaves one of each run of equal keys. @return The new count.
uint32_t orr_unique(uint64_t *keys, uint32_t count);

#endif
