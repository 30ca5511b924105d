/// These are growable arrays. A zeroed array is empty; free its `items` when done.
#ifndef ORRERY_SIMULATION_BASE_ARRAY_H
#define ORRERY_SIMULATION_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/// Gives the struct that has `pointer` as its `member`.
#define CONTAINER_OF(pointer, type, member) ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

#define ARRAY_OF(type)                                                                                                 \
    struct {                                                                                                           \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                                          \
        size_t count, capacity;                                                                                        \
    }

/// Makes space for `extra` more items. It gives false if memory ran out, with the array as it was.
#define ARRAY_RESERVE(array, extra)                                                                                    \
    ((array)->items =                                                                                                  \
         sim_array_grown((array)->items, &(array)->capacity, (array)->count + (extra), sizeof *(array)->items),        \
     (array)->capacity >= (array)->count + (extra))

#define ARRAY_APPEND(array, item) (ARRAY_RESERVE(array, 1) && ((array)->items[(array)->count++] = (item), true))

/// This array keeps pointers in the order in which they were added.
typedef ARRAY_OF(void *) sim_pointer_array;

/// ARRAY_RESERVE calls this. It returns `items`, and leaves `capacity` alone, if the array is large enough already or
/// cannot grow.
void *sim_array_grown(void *items, size_t *capacity, size_t needed, size_t item_size);

bool sim_array_holds(const sim_pointer_array *array, const void *item);

/// Removes an item and keeps the order of the rest. @return Whether it was there.
bool sim_array_remove(sim_pointer_array *array, const void *item);

/// Orders uint64_t values, for qsort and bsearch.
int sim_compare_ids(const void *left, const void *right);

#endif
