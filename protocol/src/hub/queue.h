/// Queues of sessions or of worlds, first come first served. Each member holds its own link, so joining cannot fail.
#ifndef ORRERY_PROTOCOL_WAITING_H
#define ORRERY_PROTOCOL_WAITING_H

#include <stddef.h>

/// The struct that has `place` as its `member`.
#define WAITER(place, type, member) ((type *)(void *)((char *)(place)-offsetof(type, member)))

typedef struct waiting_line {
    struct waiting_place *first, *last;
} waiting_line;

typedef struct waiting_place {
    waiting_line *line; ///< NULL while it is in none.
    struct waiting_place *ahead, *behind;
} waiting_place;

/// Goes to the end of `line`, from whichever it was in.
void waiting_join(waiting_line *line, waiting_place *place);
void waiting_leave(waiting_place *place);

void waiting_move_all(waiting_line *from, waiting_line *to);

#endif
