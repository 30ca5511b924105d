#include "hub/queue.h"

void waiting_join(waiting_line *line, waiting_place *place) {
    waiting_leave(place);
    *place = (waiting_place){.line = line, .ahead = line->last};
    *(line->last ? &line->last->behind : &line->first) = place;
    line->last = place;
}

void waiting_move_all(waiting_line *from, waiting_line *to) {
    while (from->first) waiting_join(to, from->first);
}

void waiting_leave(waiting_place *place) {
    if (!place->line) return;
    *(place->ahead ? &place->ahead->behind : &place->line->first) = place->behind;
    *(place->behind ? &place->behind->ahead : &place->line->last) = place->ahead;
    *place = (waiting_place){0};
}
