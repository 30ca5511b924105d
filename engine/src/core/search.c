// A binary search over records that are ordered by a 64-bit key.
#include "core/sort.h"

uint32_t orr_search_ids(const void *records, size_t size, uint32_t count, uint64_t id) {
    // Ids rise by at least one, so they bound the place from both ends: with no removals there is nothing to search.
    if (count == 0) return 0;
    const uint64_t first = *(const uint64_t *)records;
    const uint64_t last = *(const uint64_t *)((const char *)records + (count - 1) * size);
    if (id <= first || id > last) return id <= first ? 0 : count;
    uint32_t low = last - id < count ? count - 1 - (uint32_t)(last - id) : 0;
    uint32_t high = id - first < count ? (uint32_t)(id - first) : count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (*(const uint64_t *)((const char *)records + middle * size) < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}
