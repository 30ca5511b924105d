#include "hub/queue.h"

void proto_queue_join(proto_queue *queue, proto_queue_link *link) {
    proto_queue_leave(link);
    *link = (proto_queue_link){.queue = queue, .ahead = queue->last};
    *(queue->last ? &queue->last->behind : &queue->first) = link;
    queue->last = link;
}

void proto_queue_move_all(proto_queue *from, proto_queue *to) {
    while (from->first) proto_queue_join(to, from->first);
}

void proto_queue_leave(proto_queue_link *link) {
    if (!link->queue) return;
    *(link->ahead ? &link->ahead->behind : &link->queue->first) = link->behind;
    *(link->behind ? &link->behind->ahead : &link->queue->last) = link->ahead;
    *link = (proto_queue_link){0};
}
