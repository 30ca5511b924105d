/// Growable arrays. A zeroed list is empty; free its `items` when done.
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

/// Makes room for `extra` more items. False if memory ran out, with the list as it was.
#define ARRAY_RESERVE(list, extra)                                                                                     \
    ((list)->items =                                                                                                   \
         sim_array_grown((list)->items, &(list)->capacity, (list)->count + (extra), sizeof *(list)->items),            \
     (list)->capacity >= (list)->count + (extra))

#define ARRAY_APPEND(list, item) (ARRAY_RESERVE(list, 1) && ((list)->items[(list)->count++] = (item), true))

/// A list of pointers, in the order they were added.
typedef ARRAY_OF(void *) sim_pointer_array;

/// For LIST_RESERVE. Returns `items`, and leaves `room` alone, if they have room already or cannot grow.
void *sim_array_grown(void *items, size_t *capacity, size_t needed, size_t item_size);

bool sim_array_holds(const sim_pointer_array *list, const void *item);

/// Keeps the order of the rest. @return Whether it was there.
bool sim_array_remove(sim_pointer_array *list, const void *item);

/// Orders uint64_t values, for qsort and bsearch.
int sim_compare_ids(const void *left, const void *right);

#endif
