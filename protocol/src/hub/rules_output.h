/// This is what a world's rules have said: messages, printed lines and errors. Rules run without the hub's lock, and on
/// any thread, so what is for subscribers waits here until the world's observers are next told.
#ifndef ORRERY_PROTOCOL_HUB_RULES_OUTPUT_H
#define ORRERY_PROTOCOL_HUB_RULES_OUTPUT_H

#include "output/message.h"
#include "simulation/state/state.h"

struct proto_recipients;
struct proto_world;

typedef struct rules_saying {
    proto_message *event; ///< The `rules` event of a printed line or an error, or NULL for a message.
    char *data;           ///< A message's JSON, and after it the names of its recipients.
    bool is_for_all;
    size_t recipient_count;
} rules_saying;

/// A zeroed output is empty.
typedef struct proto_rules_output {
    ARRAY_OF(rules_saying) waiting;
    bool is_read;     ///< Whether messages are kept even with no subscriber, for proto_rules_output_take.
    char *last_error; ///< It is JSON text, or NULL.
    struct {
        int line;
        uint64_t until;
    } logged[HANDLER_COUNT]; ///< A handler's error on that line is not given to the host again until that tick.
} proto_rules_output;

void proto_rules_output_print(struct proto_world *world, const char *text, size_t size);
void proto_rules_output_error(struct proto_world *world, sim_handler handler, const sim_error *error);

/// `to` is NULL for all subscribers. @return False if memory ran out.
bool proto_rules_output_emit(struct proto_world *world, const struct proto_recipients *to, const char *data);

static inline size_t proto_rules_output_count(const proto_rules_output *self) {
    return self->waiting.count;
}

/// Takes back the messages since there were `count` sayings. Printed lines stay, since they help to find the error.
void proto_rules_output_withdraw_messages(proto_rules_output *self, size_t count);

/// Sends all that waits, after the `state` event if that is due. It is called as an observer is, without the lock.
void proto_rules_output_send(struct proto_world *world, bool changed_state);

/// A taker returns false if memory ran out.
typedef bool proto_message_taker(struct proto_world *world, const struct proto_recipients *to, const char *data);

/// Gives each message that waits to `take`, in place of sending it.
void proto_rules_output_take(struct proto_world *world, proto_message_taker *take);

/// Writes the member `last_error`, if there has been one.
void proto_rules_output_write_last_error(proto_json *out, const proto_rules_output *self);

void proto_rules_output_forget_errors(proto_rules_output *self);
void proto_rules_output_free(proto_rules_output *self);

#endif
