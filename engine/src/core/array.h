/// Growable arrays. They never allocate by themselves: see world/memory.h.
#ifndef ORRERY_CORE_ARRAY_H
#define ORRERY_CORE_ARRAY_H

#include <stdint.h>

typedef struct orr_array {
    void *at;
    uint32_t count, capacity, wanted;
    uint32_t peak; ///< The most that the array was asked to hold since the last trim. It is never above `capacity`.
} orr_array;

/// Declares a growable array. Each one in a world must be listed in storage/capacity.c.
#define ORR_ARRAY(type)                                                                                                \
    union {                                                                                                            \
        struct {                                                                                                       \
            type *at;                                                                                                  \
            uint32_t count, capacity;                                                                                  \
        };                                                                                                             \
        orr_array raw;                                                                                                 \
    }

typedef ORR_ARRAY(uint64_t) orr_keys;
typedef ORR_ARRAY(uint32_t) orr_indices;

#endif
