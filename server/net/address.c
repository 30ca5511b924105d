#include "net/address.h"

#include <stdio.h>
#include <string.h>
#include <uv.h>

bool address_parse(const char *host, uint16_t port, address *parsed) {
    if (strcmp(host, "localhost") == 0) host = "127.0.0.1";
    return uv_ip4_addr(host, port, &parsed->v4) == 0 || uv_ip6_addr(host, port, &parsed->v6) == 0;
}

bool address_is_loopback(const address *self) {
    if (self->any.sa_family == AF_INET6) return IN6_IS_ADDR_LOOPBACK(&self->v6.sin6_addr);
    return ntohl(self->v4.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
}

address_text address_format(const address *self) {
    address_text formatted;
    char host[INET6_ADDRSTRLEN] = "";
    if (self->any.sa_family == AF_INET6) {
        uv_ip6_name(&self->v6, host, sizeof host);
        snprintf(formatted.text, sizeof formatted.text, "[%s]:%u", host, ntohs(self->v6.sin6_port));
    } else {
        uv_ip4_name(&self->v4, host, sizeof host);
        snprintf(formatted.text, sizeof formatted.text, "%s:%u", host, ntohs(self->v4.sin_port));
    }
    return formatted;
}
