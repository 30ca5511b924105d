/// Queues of sessions or of worlds, first come first served. Each member holds its own link, so joining cannot fail.
#ifndef ORRERY_PROTOCOL_HUB_QUEUE_H
#define ORRERY_PROTOCOL_HUB_QUEUE_H

typedef struct proto_queue {
    struct proto_queue_link *first, *last;
} proto_queue;

typedef struct proto_queue_link {
    proto_queue *queue; ///< NULL while it is in none.
    struct proto_queue_link *ahead, *behind;
} proto_queue_link;

/// Goes to the end of `queue`, from whichever it was in.
void proto_queue_join(proto_queue *queue, proto_queue_link *link);
void proto_queue_leave(proto_queue_link *link);

void proto_queue_move_all(proto_queue *from, proto_queue *to);

#endif
