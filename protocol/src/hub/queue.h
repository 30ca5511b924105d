/// A queue holds sessions or worlds, first come first served. Each member holds its own link, so joining cannot fail.
#ifndef ORRERY_PROTOCOL_HUB_QUEUE_H
#define ORRERY_PROTOCOL_HUB_QUEUE_H

typedef struct proto_queue {
    struct proto_queue_link *first, *last;
} proto_queue;

typedef struct proto_queue_link {
    proto_queue *queue; ///< It is NULL while the link is in no queue.
    struct proto_queue_link *ahead, *behind;
} proto_queue_link;

/// Moves a link to the end of `queue`, from whichever queue it was in.
void proto_queue_join(proto_queue *queue, proto_queue_link *link);
void proto_queue_leave(proto_queue_link *link);

void proto_queue_move_all(proto_queue *from, proto_queue *to);

#endif
