/// This is a strict check of a command's text before cJSON sees it. cJSON accepts much that is not JSON, sets no
/// limits, and gives no reason when it refuses.
#ifndef ORRERY_PROTOCOL_JSON_VALIDATE_H
#define ORRERY_PROTOCOL_JSON_VALIDATE_H

#include "simulation/base/error.h"

#include <protocol/protocol.h>

/// Checks that `text`, a copy of `source` with a NUL after it, is one JSON value in UTF-8 within the limits. It
/// rewrites in place what cJSON would silently change or refuse: \u0000 becomes PROTO_NUL; an integer beyond 2^53
/// becomes infinite, which every field refuses; and a very long number becomes a short one of the same value.
bool proto_json_validate(char *text, const proto_text *source, const proto_limits *limits, sim_error *error);

#endif
