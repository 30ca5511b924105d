/// The inbox splits what a server sends into messages: lines of JSON, and binary snapshots between them.
#ifndef ORRERY_CLIENT_INBOX_H
#define ORRERY_CLIENT_INBOX_H

#include <orrery/client.h>

#include "queue.h"

typedef struct inbox {
    byte_queue queue;
    size_t searched; ///< How many of the bytes held are known to have no line's end.
} inbox;

typedef enum inbox_result { INBOX_MESSAGE, INBOX_PARTIAL, INBOX_FOREIGN } inbox_result;

/// Takes the next message if all of it is there. INBOX_FOREIGN means that the peer is not an Orrery server.
inbox_result orr_inbox_take(inbox *self, orr_message *message);

#endif
