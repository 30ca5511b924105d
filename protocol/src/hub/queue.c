#include "hub/queue.h"

void proto_queue_join(proto_queue *line, proto_queue_link *place) {
    proto_queue_leave(place);
    *place = (proto_queue_link){.line = line, .ahead = line->last};
    *(line->last ? &line->last->behind : &line->first) = place;
    line->last = place;
}

void proto_queue_move_all(proto_queue *from, proto_queue *to) {
    while (from->first) proto_queue_join(to, from->first);
}

void proto_queue_leave(proto_queue_link *place) {
    if (!place->line) return;
    *(place->ahead ? &place->ahead->behind : &place->line->first) = place->behind;
    *(place->behind ? &place->behind->ahead : &place->line->last) = place->ahead;
    *place = (proto_queue_link){0};
}
