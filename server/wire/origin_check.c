#include "wire/origin_check.h"

#include <arpa/inet.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"
#define NAME_CHARACTERS DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-_"

/// A DNS name or an address, without port or brackets. The text is empty if the name was malformed.
typedef struct host_name {
    char text[256];
} host_name;

static bool is_port_or_nothing(const char *text) {
    return !text[0] || (text[0] == ':' && text[1] && !text[1 + strspn(text + 1, DIGITS)]);
}

static host_name host_of(const char *authority) {
    host_name name = {{0}};
    const bool bracketed = authority[0] == '[';
    const char *start = authority + bracketed;
    const size_t length = strspn(start, bracketed ? NAME_CHARACTERS ":" : NAME_CHARACTERS);
    if (length >= sizeof name.text || (bracketed && start[length] != ']')) return name;
    if (is_port_or_nothing(start + length + bracketed)) memcpy(name.text, start, length);
    return name;
}

static const char *authority_of(const char *origin) {
    const size_t scheme = strspn(origin, NAME_CHARACTERS "+");
    return scheme > 0 && strncmp(origin + scheme, "://", 3) == 0 ? origin + scheme + 3 : "";
}

static bool is_loopback(host_name name) {
    struct in_addr v4;
    struct in6_addr v6;
    if (inet_pton(AF_INET, name.text, &v4) == 1) return ntohl(v4.s_addr) >> 24 == IN_LOOPBACKNET;
    if (inet_pton(AF_INET6, name.text, &v6) == 1) return IN6_IS_ADDR_LOOPBACK(&v6);
    const char *last_dot = strrchr(name.text, '.'); // RFC 6761 reserves every name under localhost too.
    return strcasecmp(last_dot ? last_dot + 1 : name.text, "localhost") == 0;
}

static bool is_address(host_name name) {
    struct in6_addr address;
    return inet_pton(AF_INET, name.text, &address) == 1 || inet_pton(AF_INET6, name.text, &address) == 1;
}

static bool names_origin(const origin_policy *self, const char *origin) {
    for (size_t i = 0; i < self->origin_count; i++) {
        if (strcmp(self->origins[i], "*") == 0 || strcasecmp(self->origins[i], origin) == 0) return true;
    }
    return false;
}

static bool knows_host(const origin_policy *self, host_name name) {
    if (is_loopback(name) || (self->exposed && is_address(name))) return true;
    for (size_t i = 0; i < self->origin_count; i++) {
        if (strcmp(self->origins[i], "*") == 0) return true;
        const host_name named = host_of(authority_of(self->origins[i]));
        if (name.text[0] && strcasecmp(named.text, name.text) == 0) return true;
    }
    return false;
}

bool origin_is_valid(const char *origin) {
    if (strcmp(origin, "*") == 0 || strcmp(origin, "null") == 0) return true;
    const host_name name = host_of(authority_of(origin));
    return name.text[0] != '\0';
}

bool origin_policy_allows(const origin_policy *self, const char *origin, const char *host) {
    const bool host_known = !host || knows_host(self, host_of(host));
    // A browser sends Origin with every request that can run a command, so this is some other program, or a plain GET.
    if (!origin) return host_known || self->exposed;
    if (names_origin(self, origin)) return true;

    const char *page = authority_of(origin);
    const bool own_page = host && is_address(host_of(host)) && strcasecmp(page, host) == 0;
    return host_known && (own_page || is_loopback(host_of(page)));
}
