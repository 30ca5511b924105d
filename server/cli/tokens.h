/// The tokens that `serve` is given.
#ifndef ORRERY_SERVER_TOKENS_H
#define ORRERY_SERVER_TOKENS_H

#include <protocol/tokens.h>

/// Reads the file at `path`, which may be NULL, and $ORRERY_TOKENS. With neither, `*tokens` is NULL.
/// @return False after printing the error.
bool tokens_load(const char *path, proto_tokens **tokens);

#endif
