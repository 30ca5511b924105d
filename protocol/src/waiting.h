/// Sessions that wait their turn, first come first served. A session is in one line at most.
#ifndef ORRERY_PROTOCOL_WAITING_H
#define ORRERY_PROTOCOL_WAITING_H

#include <protocol/protocol.h>

typedef struct waiting_line {
    proto_session *first, *last;
} waiting_line;

typedef struct waiting_place {
    waiting_line *line; ///< NULL while it is in none.
    proto_session *ahead, *behind;
} waiting_place;

/// Goes to the end of `line`, from whichever it was in.
void waiting_join(waiting_line *line, proto_session *session);
void waiting_leave(proto_session *session);

void waiting_move_all(waiting_line *from, waiting_line *to);

#endif
