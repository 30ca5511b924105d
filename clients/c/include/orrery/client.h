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
/// "127.0.0.1" needs no looking up. A failure to connect is reported by orr_client_poll.
/// @return NULL if memory ran out.
orr_client *orr_client_open(const char *host, uint16_t port);

/// Closes the connection and frees the client, dropping whatever is unsent or unread. NULL is allowed.
void orr_client_close(orr_client *client);

/// Sends one command: a JSON object, which may hold line breaks. What the socket cannot take now is kept for
/// orr_client_poll to send. @return False if the connection has ended, or after orr_client_finish.
bool orr_client_send(orr_client *client, const char *json, size_t size);

/// Sends one command that is formatted as by printf. Strings are not escaped, and numbers follow the locale's
/// LC_NUMERIC.
__attribute__((format(printf, 2, 3))) bool orr_client_sendf(orr_client *client, const char *format, ...);

/// Sends `hello` with a token. A server that has tokens needs this before any other command.
/// @return The same as orr_client_send.
bool orr_client_hello(orr_client *client, const char *token);

/// Subscribes to binary deltas, which orr_client_poll decodes. `fields` is NULL, or more of the command's fields, such
/// as "\"rate\":20" or "\"lean\":true".
/// @return The same as orr_client_send.
bool orr_client_subscribe(orr_client *client, const char *fields);

/// Says that no more commands will come. The server answers the rest and then closes, unless this client subscribes
/// to a running world.
void orr_client_finish(orr_client *client);

typedef enum orr_message_kind {
    ORR_MESSAGE_REPLY,  ///< A reply. Each command gets one, in the order sent.
    ORR_MESSAGE_EVENT,  ///< An event, such as a JSON snapshot.
    ORR_MESSAGE_BINARY, ///< A snapshot in the binary format. orr_client_view shows it.
} orr_message_kind;

typedef struct orr_message {
    orr_message_kind kind;
    bool is_error;     ///< A reply with "ok":false, or the event `failed` or `closing`.
    const char *bytes; ///< JSON, or a binary snapshot's payload. A NUL follows. Valid until the next poll.
    size_t size;
} orr_message;

typedef enum orr_client_status {
    ORR_CLIENT_MESSAGE, ///< The next message has been written to `message`.
    ORR_CLIENT_IDLE,    ///< No message has come yet.
    ORR_CLIENT_CLOSED,  ///< The server closed the connection, having answered every command.
    ORR_CLIENT_FAILED,  ///< The connection could not be made, or was lost. See orr_client_error.
} orr_client_status;

/// Sends what is waiting and takes the next message. Waits up to `timeout_ms` for one: 0 never waits, and -1 has no
/// limit. Messages that came before the connection ended are given first.
orr_client_status orr_client_poll(orr_client *client, int timeout_ms, orr_message *message);

/// Returns a world's moving bodies as of the last binary snapshot polled. A NULL `world` means that snapshot's world.
/// The result is never NULL: it is empty until a snapshot follows the `world` event. It is valid until the next poll.
const orr_binary_view *orr_client_view(const orr_client *client, const char *world);

/// Returns why the connection failed, or "".
const char *orr_client_error(const orr_client *client);

/// Returns how many commands await their reply. Use it for backpressure when the server falls behind.
size_t orr_client_unanswered(const orr_client *client);

/// Returns the socket, for an event loop. Once orr_client_poll is idle and nothing is unanswered, the socket turns
/// readable when there is more. It may change while connecting, and is -1 once the connection has ended.
int orr_client_socket(const orr_client *client);

#ifdef __cplusplus
}
#endif

#endif
