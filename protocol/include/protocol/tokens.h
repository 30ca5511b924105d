/// These are the tokens that a server accepts, and what each allows. Only their digests are kept.
#ifndef ORRERY_PROTOCOL_TOKENS_H
#define ORRERY_PROTOCOL_TOKENS_H

#include <protocol/protocol.h>

enum { PROTO_TOKEN_MIN = 16, PROTO_TOKEN_MAX = 256 };

/// `date_ms` gives the milliseconds since 1970, by which issued tokens expire.
/// @return An empty set, or NULL if memory ran out.
proto_tokens *proto_tokens_create(uint64_t (*date_ms)(void));
void proto_tokens_destroy(proto_tokens *tokens);

/// Adds entries of the form `ROLE TOKEN [WORLD...]`, each ended by a newline or a semicolon. A line that starts with #
/// is skipped. There must be at least one. @return False, with `failure` filled in; it never quotes the text.
bool proto_tokens_add(proto_tokens *tokens, const char *text, size_t size, proto_failure *failure);

typedef enum proto_token_scope { PROTO_NO_WORLD, PROTO_SOME_WORLDS, PROTO_ALL_WORLDS } proto_token_scope;

/// Tells how much a token may at least watch. The time that this takes does not depend on how nearly it matches.
proto_token_scope proto_tokens_scope(const proto_tokens *tokens, const char *token);

#endif
