/// A connection to an Orrery server, for a game loop to poll. It needs only libc and POSIX sockets, starts no thread,
/// and waits only when it is asked to. One client is not thread-safe; different clients are independent.
#ifndef ORRERY_CLIENT_H
#define ORRERY_CLIENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#include <orrery/binary.h>

typedef struct orr_client orr_client;

/// Begins to connect; commands may be sent at once. Only looking up a host's name can block, and an address such as
/// "127.0.0.1" needs no looking up. A failure to connect is told by orr_client_poll. @return NULL if memory ran out.
orr_client *orr_client_open(const char *host, uint16_t port);

/// Drops whatever is unsent or unread. NULL is allowed.
void orr_client_close(orr_client *client);

/// Sends one command: a JSON object, which may hold line breaks. What the socket cannot take now is kept for
/// orr_client_poll to send. @return False if the connection has ended, or after orr_client_finish.
bool orr_client_send(orr_client *client, const char *json, size_t size);

/// The same, formatted as by printf: so strings are not escaped, and numbers follow the locale's LC_NUMERIC.
__attribute__((format(printf, 2, 3))) bool orr_client_sendf(orr_client *client, const char *format, ...);

/// Sends `hello` with a token, which a server that has tokens wants before any other command. @return As
/// orr_client_send.
bool orr_client_hello(orr_client *client, const char *token);

/// Sends `subscribe`, for binary deltas, which orr_client_poll decodes. `fields` is NULL, or more of the command's
/// fields, such as "\"rate\":20". @return As orr_client_send.
bool orr_client_subscribe(orr_client *client, const char *fields);

/// Says that no more commands will come. The server answers the rest and then closes, unless this client subscribes
/// to a running world.
void orr_client_finish(orr_client *client);

typedef enum orr_message_kind {
    ORR_MESSAGE_REPLY,  ///< Each command gets one, in the order sent.
    ORR_MESSAGE_EVENT,  ///< Such as a snapshot in JSON.
    ORR_MESSAGE_BINARY, ///< A snapshot in the binary format. orr_client_view shows it.
} orr_message_kind;

typedef struct orr_message {
    orr_message_kind kind;
    bool is_error;     ///< A reply with "ok":false, or the event `failed` or `closing`.
    const char *bytes; ///< JSON, or a binary snapshot's payload. A NUL follows. Valid until the next poll.
    size_t size;
} orr_message;

typedef enum orr_client_status {
    ORR_CLIENT_MESSAGE, ///< Here is the next message.
    ORR_CLIENT_IDLE,    ///< None has come yet.
    ORR_CLIENT_CLOSED,  ///< The server closed the connection, having answered every command.
    ORR_CLIENT_FAILED,  ///< The connection could not be made, or was lost. See orr_client_error.
} orr_client_status;

/// Sends what is waiting and takes the next message. Waits up to `timeout_ms` for one: 0 never waits, and -1 has no
/// limit. Messages that came before the connection ended are given first.
orr_client_status orr_client_poll(orr_client *client, int timeout_ms, orr_message *message);

/// A world's moving bodies as of the last binary snapshot polled; with a NULL `world`, those of that snapshot's world.
/// Never NULL: it is empty until a snapshot follows the `world` event. Valid until the next poll.
const orr_binary_view *orr_client_view(const orr_client *client, const char *world);

/// Why the connection failed, or "".
const char *orr_client_error(const orr_client *client);

/// How many commands have not had their reply taken. Use it to hold back when the server falls behind.
size_t orr_client_unanswered(const orr_client *client);

/// For an event loop: once orr_client_poll is idle, and nothing is unanswered, this turns readable when there is more.
/// It may change while connecting, and is -1 after the end.
int orr_client_socket(const orr_client *client);

#ifdef __cplusplus
}
#endif

#endif
