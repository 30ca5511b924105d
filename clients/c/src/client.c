#include <orrery/client.h>

#include "connection.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum { READ_SIZE = 1 << 16 };

static void drop_socket(orr_client *self) {
    if (self->socket >= 0) close(self->socket);
    self->socket = -1;
}

void orr_connection_end(orr_client *self, const char *cause) {
    const char *what = self->phase == CONNECTING ? "could not connect" : "lost the connection";
    if (cause && !self->error[0]) snprintf(self->error, sizeof self->error, "%s to %s: %s", what, self->server, cause);
    drop_socket(self);
    self->phase = ENDED;
}

// ---- Connecting

/// Tries the host's next address. `failure` is the errno of the last one.
static void dial(orr_client *self, int failure) {
    while (self->untried) {
        const struct addrinfo *address = self->untried;
        self->untried = address->ai_next;
        drop_socket(self);
        self->socket = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
        const bool done = self->socket >= 0 && connect(self->socket, address->ai_addr, address->ai_addrlen) == 0;
        if (done || errno == EINPROGRESS) return;
        failure = errno;
    }
    orr_connection_end(self, strerror(failure));
}

static void conclude_dial(orr_client *self) {
    int failure = 0;
    if (getsockopt(self->socket, SOL_SOCKET, SO_ERROR, &failure, &(socklen_t){sizeof failure}) != 0) failure = errno;
    if (failure != 0) {
        dial(self, failure);
        return;
    }
    setsockopt(self->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    self->phase = CONNECTED;
}

orr_client *orr_client_open(const char *host, uint16_t port) {
    orr_client *self = calloc(1, sizeof *self);
    if (!self) return NULL;
    self->socket = -1;
    char service[sizeof "65535"];
    snprintf(service, sizeof service, "%d", port);
    snprintf(self->server, sizeof self->server, "%.100s port %d", host ? host : "localhost", port);

    const int failure = getaddrinfo(host, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &self->addresses);
    self->untried = self->addresses;
    if (failure == 0) {
        dial(self, 0);
    } else {
        orr_connection_end(self, gai_strerror(failure));
    }
    return self;
}

void orr_client_close(orr_client *client) {
    if (!client) return;
    if (client->filter) client->filter->destroy(client);
    drop_socket(client);
    if (client->addresses) freeaddrinfo(client->addresses);
    free(client->outbox.bytes);
    free(client->inbox.queue.bytes);
    orr_views_free(client->views);
    free(client);
}

// ---- Sending

void orr_connection_transmit(orr_client *self) {
    if (self->phase != CONNECTED) return;
    byte_queue *outbox = &self->outbox;
    while (orr_bytes_held(outbox) > 0) {
        const ssize_t sent = send(self->socket, outbox->bytes + outbox->front, orr_bytes_held(outbox), MSG_NOSIGNAL);
        if (sent < 0) return;
        outbox->front += (size_t)sent;
    }
    if (self->half_closes) shutdown(self->socket, SHUT_WR);
}

/// @return Where to write a command of `size` bytes before send_line, or NULL.
static char *begin_line(orr_client *self, size_t size) {
    if (self->phase == ENDED || self->finished) return NULL;
    char *line = orr_bytes_reserve(&self->outbox, size + 1);
    if (!line) orr_connection_end(self, "out of memory");
    return line;
}

/// @return False if that ended the connection.
static bool send_line(orr_client *self, char *line, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if (line[i] == '\n' || line[i] == '\r') line[i] = ' ';
    }
    line[size] = '\0';
    const char *start = line + strspn(line, " \t");
    const bool server_skips_it = start == line + size || start[0] == '#' || strncmp(start, "//", 2) == 0;
    if (server_skips_it) return true;
    self->unanswered++;
    self->has_sent = true;
    if (self->filter) {
        self->filter->submit(self, line, size);
    } else {
        line[size] = '\n';
        self->outbox.back += size + 1;
        orr_connection_transmit(self);
    }
    return self->phase != ENDED;
}

bool orr_client_send(orr_client *client, const char *json, size_t size) {
    char *line = begin_line(client, size);
    if (!line) return false;
    memcpy(line, json, size);
    return send_line(client, line, size);
}

bool orr_client_sendf(orr_client *client, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const int size = vsnprintf(NULL, 0, format, values);
    va_end(values);
    char *line = size < 0 ? NULL : begin_line(client, (size_t)size);
    if (!line) return false;
    va_start(values, format);
    vsnprintf(line, (size_t)size + 1, format, values);
    va_end(values);
    return send_line(client, line, (size_t)size);
}

bool orr_client_hello(orr_client *client, const char *token) {
    static const char frame[] = "{\"cmd\":\"hello\",\"token\":\"";
    const size_t capacity = sizeof frame + strlen(token) * strlen("\\u0000") + strlen("\"}");
    char *line = begin_line(client, capacity);
    if (!line) return false;
    size_t size = (size_t)snprintf(line, capacity, "%s", frame);
    for (const unsigned char *each = (const unsigned char *)token; *each; each++) {
        const bool is_plain = *each >= ' ' && *each != '"' && *each != '\\';
        size += (size_t)snprintf(line + size, capacity - size, is_plain ? "%c" : "\\u%04x", *each);
    }
    size += (size_t)snprintf(line + size, capacity - size, "\"}");
    return send_line(client, line, size);
}

bool orr_client_subscribe(orr_client *client, const char *fields) {
    if (!fields) fields = "";
    return orr_client_sendf(client, "{\"cmd\":\"subscribe\",\"format\":\"binary\",\"delta\":true%s%s}",
                            fields[0] ? "," : "", fields);
}

void orr_client_finish(orr_client *client) {
    client->finished = true;
    if (client->filter) return;
    client->half_closes = true;
    orr_connection_transmit(client);
}

// ---- Receiving

static void receive(orr_client *self) {
    byte_queue *queue = &self->inbox.queue;
    char *space = orr_bytes_reserve(queue, READ_SIZE);
    const ssize_t got = space ? recv(self->socket, space, READ_SIZE, 0) : -1;
    if (got > 0) {
        queue->back += (size_t)got;
    } else if (got == 0) {
        orr_connection_end(self, NULL);
    } else if (errno != EAGAIN && errno != EINTR) {
        orr_connection_end(self, strerror(errno));
    }
}

bool orr_connection_pump(orr_client *self, int timeout_ms) {
    const bool writes = self->phase == CONNECTING || orr_bytes_held(&self->outbox) > 0;
    struct pollfd wanted = {.fd = self->socket, .events = writes ? POLLIN | POLLOUT : POLLIN};
    const int ready = poll(&wanted, 1, timeout_ms);
    if (ready < 0 && errno != EINTR) orr_connection_end(self, strerror(errno));
    if (ready <= 0) return ready < 0;
    if (self->phase == CONNECTING) conclude_dial(self);
    orr_connection_transmit(self);
    if (self->phase == CONNECTED) receive(self);
    return true;
}

static int64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void give_up_on(orr_client *self, inbox *from, const char *cause) {
    from->queue.front = from->queue.back;
    orr_connection_end(self, cause);
}

bool orr_connection_split(orr_client *self, inbox *from, orr_message *message) {
    const inbox_result result = orr_inbox_take(from, message);
    if (result == INBOX_FOREIGN) give_up_on(self, from, "what it sent is not Orrery's protocol");
    return result == INBOX_MESSAGE;
}

bool orr_connection_take(orr_client *self, inbox *from, orr_message *message) {
    if (!orr_connection_split(self, from, message)) return false;
    const char *error = orr_views_follow(&self->views, message);
    if (error) {
        give_up_on(self, from, error);
        return false;
    }
    if (message->kind == ORR_MESSAGE_REPLY && self->unanswered > 0) self->unanswered--;
    return true;
}

orr_client_status orr_connection_outcome(orr_client *self) {
    if (self->unanswered > 0 || orr_bytes_held(&self->inbox.queue) > 0)
        orr_connection_end(self, "it closed before it had answered");
    return self->error[0] ? ORR_CLIENT_FAILED : ORR_CLIENT_CLOSED;
}

orr_client_status orr_client_poll(orr_client *client, int timeout_ms, orr_message *message) {
    if (client->filter) return client->filter->poll(client, timeout_ms, message);
    const int64_t deadline = now_ms() + timeout_ms;
    while (!orr_connection_take(client, &client->inbox, message)) {
        if (client->phase == ENDED) return orr_connection_outcome(client);
        const int64_t left = deadline - now_ms();
        if (!orr_connection_pump(client, timeout_ms < 0 ? -1 : left > 0 ? (int)left : 0)) return ORR_CLIENT_IDLE;
    }
    return ORR_CLIENT_MESSAGE;
}

const orr_binary_view *orr_client_view(const orr_client *client, const char *world) {
    return orr_views_find(client->views, world);
}

const char *orr_client_error(const orr_client *client) {
    return client->error;
}

size_t orr_client_unanswered(const orr_client *client) {
    return client->unanswered;
}

int orr_client_socket(const orr_client *client) {
    return client->socket;
}
