/// An intrusive, circular, doubly linked list. Adding and removing never allocate, and so cannot fail.
#ifndef ORRERY_SERVER_LIST_H
#define ORRERY_SERVER_LIST_H

#include "util/util.h"

#include <stdbool.h>

/// This type serves as both a list's head and a member's link.
typedef struct list {
    struct list *previous, *next;
} list;

static inline void list_init(list *self) {
    self->previous = self->next = self;
}

/// Returns whether a head's list is empty, or whether a link is in no list.
static inline bool list_alone(const list *self) {
    return self->next == self;
}

static inline void list_append(list *head, list *link) {
    *link = (list){.previous = head->previous, .next = head};
    head->previous->next = link;
    head->previous = link;
}

/// Removes a link from its list. A link that is in no list is left as it is.
static inline void list_remove(list *link) {
    link->previous->next = link->next;
    link->next->previous = link->previous;
    list_init(link);
}

#endif
