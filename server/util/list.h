/// A circular list whose links live inside the things listed, so joining and leaving cannot fail.
#ifndef ORRERY_SERVER_LIST_H
#define ORRERY_SERVER_LIST_H

#include <stdbool.h>
#include <stddef.h>

/// Both a list's head and a member's link.
typedef struct list {
    struct list *previous, *next;
} list;

/// The struct that has `pointer` as its `member`.
#define CONTAINER_OF(pointer, type, member) ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

static inline void list_init(list *self) {
    self->previous = self->next = self;
}

/// For a head: the list is empty. For a link: it is in no list.
static inline bool list_alone(const list *self) {
    return self->next == self;
}

static inline void list_append(list *head, list *link) {
    *link = (list){.previous = head->previous, .next = head};
    head->previous->next = link;
    head->previous = link;
}

/// Harmless for a link that is in no list.
static inline void list_remove(list *link) {
    link->previous->next = link->next;
    link->next->previous = link->previous;
    list_init(link);
}

#endif
