// This is what rules_module.c imports from the module that holds the worlds.
#include "host.h"

#include <rules/rules.h>
#include <stdlib.h>

/// A size of 0 frees the block.
EXPORT(reallocate) char *reallocate(char *block, size_t size) {
    if (size > 0) return realloc(block, size);
    free(block);
    return NULL;
}

EXPORT(serveRules) void serve_rules(rules_server *serve, void *context, rules_request *request) {
    serve(context, request);
}
