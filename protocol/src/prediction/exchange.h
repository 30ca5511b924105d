/// The exchange pairs commands with their replies. The server answers in the order in which it was asked, and the
/// client must be answered in the order in which it asked, but a predictor adds commands of its own, holds some back
/// and answers others itself.
#ifndef ORRERY_PROTOCOL_PREDICTION_EXCHANGE_H
#define ORRERY_PROTOCOL_PREDICTION_EXCHANGE_H

#include "output/outbox.h"

typedef enum errand_kind {
    ERRAND_PLAIN,
    ERRAND_HELLO,
    ERRAND_JOIN,
    ERRAND_LEAVE,
    ERRAND_INPUT,
    ERRAND_COMMAND, ///< It is predicted, and is no input.
    ERRAND_SUBSCRIBE,
    ERRAND_PING,    ///< This and the rest are the predictor's own.
    ERRAND_BARRIER, ///< It is a ping that holds back the client's later replies until a subscription has begun.
} errand_kind;

/// An errand is a command that awaits its reply, or whose reply awaits its turn.
typedef struct errand {
    errand_kind kind;
    uint64_t serial;
    double sent;
    bool is_owed;   ///< Whether it has a place among the client's replies.
    unsigned asked; ///< How many replies to it the server has yet to send.
    bool is_done;   ///< Whether `reply`, which may be NULL, is what the client gets.
    proto_message *reply;
    cJSON *command; ///< An input that is held back, or NULL.
} errand;

typedef struct errand_queue {
    sim_pointer_array errands;
    size_t first;
} errand_queue;

/// Zero it, and then call proto_exchange_init.
typedef struct exchange {
    errand_queue owed, asked;
    uint64_t last_serial;
    proto_outbox commands, messages; ///< These are for the server, and for the client.
    bool failed;                     ///< Whether memory has run out.
} exchange;

void proto_exchange_init(exchange *self);

/// Makes an errand. One that is not owed must be asked at once. @return NULL if memory ran out.
errand *proto_exchange_open(exchange *self, errand_kind kind, bool is_owed);

/// Sends the server a command, and takes over its text.
void proto_exchange_ask(exchange *self, errand *asked, proto_json *command, double now);

/// Gives the errand that the server's next reply is to, or NULL. Follow it with proto_exchange_finish, or ask again.
errand *proto_exchange_next_asked(exchange *self);

/// Takes over the reply that the client is to get, or NULL for none, and sends all whose turn has come. The errand may
/// be freed.
void proto_exchange_finish(exchange *self, errand *done, proto_message *reply);

/// Gives a message with this text, or NULL.
proto_message *proto_exchange_copy(exchange *self, const char *text, size_t size, message_kind kind);

/// Sends the client an event, and takes it over.
void proto_exchange_tell(exchange *self, proto_message *event);

void proto_exchange_free(exchange *self);

#endif
