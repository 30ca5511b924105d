/// Growable arrays. A zeroed list is empty; free its `items` when done.
#ifndef ORRERY_PROTOCOL_LIST_H
#define ORRERY_PROTOCOL_LIST_H

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define LIST_OF(type)                                                                                                  \
    struct {                                                                                                           \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                                          \
        size_t count, room;                                                                                            \
    }

/// Makes room for `extra` more items. False if memory ran out, with the list as it was.
#define LIST_RESERVE(list, extra)                                                                                      \
    ((list)->items = list_grown((list)->items, &(list)->room, (list)->count + (extra), sizeof *(list)->items),         \
     (list)->room >= (list)->count + (extra))

#define LIST_APPEND(list, item) (LIST_RESERVE(list, 1) && ((list)->items[(list)->count++] = (item), true))

/// A list of pointers, in the order they were added.
typedef LIST_OF(void *) pointer_list;

/// For LIST_RESERVE. Returns `items`, and leaves `room` alone, if they have room already or cannot grow.
void *list_grown(void *items, size_t *room, size_t needed, size_t item_size);

bool list_holds(const pointer_list *list, const void *item);

/// Keeps the order of the rest. @return Whether it was there.
bool list_remove(pointer_list *list, const void *item);

/// Orders uint64_t values, for qsort and bsearch.
int compare_ids(const void *left, const void *right);

#endif
