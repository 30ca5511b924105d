/// This is all that a client holds, and what client.c lends to a filter. A filter stands between the program and the
/// socket. The client reaches it only through pointers, so a program that has none links none of its code.
#ifndef ORRERY_CLIENT_CONNECTION_H
#define ORRERY_CLIENT_CONNECTION_H

#include "inbox.h"
#include "views.h"

typedef struct client_filter {
    /// Takes a command in place of the socket. Its text lasts until the outbox is next written to.
    void (*submit)(orr_client *client, const char *command, size_t size);
    orr_client_status (*poll)(orr_client *client, int timeout_ms, orr_message *message);
    void (*destroy)(orr_client *client);
} client_filter;

typedef enum phase { CONNECTING, CONNECTED, ENDED } phase;

struct orr_client {
    phase phase;
    int socket;
    struct addrinfo *addresses, *untried;
    byte_queue outbox;
    inbox inbox;
    named_view *views;
    size_t unanswered;
    bool has_sent, finished; ///< Whether the program has sent a command, and has said that it will send no more.
    bool half_closes;        ///< Whether the server is told so once the outbox is empty. A filter chooses when.
    client_filter *filter;   ///< It may be NULL.
    char server[128];        ///< The server's address, for error messages.
    char error[256];
};

/// Ends the connection. `cause` is NULL for an orderly end.
void orr_connection_end(orr_client *self, const char *cause);

/// Sends queued bytes. A failure is left for orr_connection_pump to find, after the server's last messages.
void orr_connection_transmit(orr_client *self);

/// Waits for the socket, and does what it is ready for. @return False if it was ready for nothing.
bool orr_connection_pump(orr_client *self, int timeout_ms);

/// Takes an inbox's next message, if all of it is there.
bool orr_connection_split(orr_client *self, inbox *from, orr_message *message);

/// Does the same for a message that the program gets, and so updates the views and counts a reply.
bool orr_connection_take(orr_client *self, inbox *from, orr_message *message);

/// Tells how a connection has ended, once the program has had all its messages.
orr_client_status orr_connection_outcome(orr_client *self);

#endif
