/// The IPv4 or IPv6 address that the server listens on.
#ifndef ORRERY_SERVER_ADDRESS_H
#define ORRERY_SERVER_ADDRESS_H

#include <netinet/in.h>
#include <stdbool.h>
#include <sys/socket.h>

typedef union address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} address;

typedef struct address_text {
    char text[INET6_ADDRSTRLEN + sizeof "[]:65535"];
} address_text;

/// Parses a numeric address, or "localhost" for 127.0.0.1. @return False if `host` is neither.
bool address_parse(const char *host, uint16_t port, address *parsed);

bool address_is_loopback(const address *self);

/// Formats the address as HOST:PORT, as in a URL.
address_text address_format(const address *self);

#endif
