#include "waiting.h"

#include "session.h"

void waiting_join(waiting_line *line, proto_session *session) {
    waiting_leave(session);
    session->place = (waiting_place){.line = line, .ahead = line->last};
    *(line->last ? &line->last->place.behind : &line->first) = session;
    line->last = session;
}

void waiting_move_all(waiting_line *from, waiting_line *to) {
    while (from->first) waiting_join(to, from->first);
}

void waiting_leave(proto_session *session) {
    const waiting_place place = session->place;
    if (!place.line) return;
    *(place.ahead ? &place.ahead->place.behind : &place.line->first) = place.behind;
    *(place.behind ? &place.behind->place.ahead : &place.line->last) = place.ahead;
    session->place = (waiting_place){0};
}
