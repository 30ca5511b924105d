/// The tokens that the host has listed.
#ifndef ORRERY_PROTOCOL_TOKEN_LIST_H
#define ORRERY_PROTOCOL_TOKEN_LIST_H

#include "auth/credentials.h"

#include <nettle/sha2.h>

typedef struct digest {
    uint8_t bytes[SHA256_DIGEST_SIZE];
} digest;

typedef struct token_entry {
    digest secret; ///< Of the token.
    role role;
    pointer_list worlds; ///< Their names. Empty for all.
} token_entry;

struct proto_tokens {
    LIST_OF(token_entry) entries;
};

digest digest_of(const char *text);

/// Looks at every entry, and compares in constant time. @return NULL if it is not listed.
const token_entry *token_list_find(const proto_tokens *self, const char *token);

#endif
