/// These are the tokens that the host has listed.
#ifndef ORRERY_PROTOCOL_AUTH_TOKEN_LIST_H
#define ORRERY_PROTOCOL_AUTH_TOKEN_LIST_H

#include "auth/credentials.h"

#include <nettle/sha2.h>

typedef struct digest {
    uint8_t bytes[SHA256_DIGEST_SIZE];
} digest;

typedef struct token_entry {
    digest secret; ///< The digest of the token.
    proto_role role;
    sim_pointer_array worlds; ///< The names of its worlds. It is empty if the token is for all.
} token_entry;

struct proto_tokens {
    ARRAY_OF(token_entry) entries;
    uint64_t (*date_ms)(void);
};

digest proto_digest_of(const char *text);

/// Looks at every entry, and compares in constant time. @return NULL if it is not listed.
const token_entry *proto_token_list_find(const proto_tokens *self, const char *token);

#endif
