#include "cli/tokens.h"

#include "store/files.h"
#include "util/stderr_log.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define VARIABLE "ORRERY_TOKENS"

static uint64_t date_ms(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

static bool add_text(proto_tokens *tokens, const char *source, span text) {
    proto_failure failure;
    if (proto_tokens_add(tokens, text.bytes, text.size, &failure)) return true;
    stderr_log_error("%s:%" PRIu64 ": %s", source, failure.line, failure.message);
    return false;
}

static bool add_file(proto_tokens *tokens, const char *path) {
    buffer text = {0};
    const int error = file_read(AT_FDCWD, path, 0, &text);
    // The path is not printed, since a user may have given a token in its place.
    if (error) stderr_log_error("cannot read the file that --tokens names: %s", strerror(error));
    const bool ok = !error && add_text(tokens, path, buffer_unread(&text));
    buffer_free(&text);
    return ok;
}

// A variable that is set but empty is an error, so that a mistake in a script cannot leave a server open.
bool tokens_load(const char *path, proto_tokens **tokens) {
    const char *listed = getenv(VARIABLE);
    *tokens = NULL;
    if (!path && !listed) return true;
    *tokens = proto_tokens_create(date_ms);
    if (!*tokens) stderr_log_error("there is no memory for the tokens");
    if (*tokens && (!path || add_file(*tokens, path)) &&
        (!listed || add_text(*tokens, VARIABLE, (span){listed, strlen(listed)}))) {
        return true;
    }
    proto_tokens_destroy(*tokens);
    return false;
}
