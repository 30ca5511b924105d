#include "auth/token_list.h"

#include "simulation/base/text.h"

#include <nettle/memops.h>
#include <protocol/nettle_digest.h>
#include <protocol/protocol.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r"

digest proto_digest_of(const char *text) {
    struct sha256_ctx hash;
    digest result;
    sha256_init(&hash);
    sha256_update(&hash, strlen(text), (const uint8_t *)text);
    WRITE_DIGEST(sha256_digest, &hash, result.bytes);
    return result;
}

const token_entry *proto_token_list_find(const proto_tokens *self, const char *token) {
    const digest shown = proto_digest_of(token);
    const token_entry *found = NULL;
    for (size_t i = 0; i < self->entries.count; i++) {
        const token_entry *each = &self->entries.items[i];
        if (memeql_sec(&each->secret, &shown, sizeof shown)) found = each;
    }
    return found;
}

// ---- Reading. Any word may be a token in the wrong place, so no error quotes one.

// Ends the text at the first of `marks`, and moves `*rest` past it.
static char *cut(char **rest, const char *marks) {
    char *part = *rest;
    *rest += strcspn(part, marks);
    if (**rest) *(*rest)++ = '\0';
    return part;
}

static char *next_word(char **rest) {
    *rest += strspn(*rest, BLANKS);
    return cut(rest, BLANKS);
}

proto_role proto_role_named(const char *name) {
    proto_role found = ROLE_ADMIN;
    while (found != ROLE_NONE && strcmp(name, proto_role_names[found]) != 0) found--;
    return found;
}

static bool is_fit(const char *token) {
    const size_t size = strlen(token);
    while (*token > ' ' && *token <= '~') token++;
    return *token == '\0' && size >= PROTO_TOKEN_MIN && size <= PROTO_TOKEN_MAX;
}

static bool read_worlds(token_entry *entry, char *rest, sim_error *error) {
    for (const char *name; *(name = next_word(&rest));) {
        if (!proto_world_name_valid(name)) {
            return FAIL(error, BAD_VALUE, NULL,
                        "after the token come worlds' names, of 1 to 64 letters, digits, _ or -");
        }
        char *copy = ARRAY_RESERVE(&entry->worlds, 1) ? sim_text_copy(name) : NULL;
        if (!copy) return FAIL(error, LIMIT, NULL, "out of memory");
        entry->worlds.items[entry->worlds.count++] = copy;
    }
    return true;
}

static bool read_entry(proto_tokens *self, char *rest, sim_error *error) {
    const char *role_name = next_word(&rest);
    const char *token = next_word(&rest);
    if (!*role_name) return true;
    const token_entry entry = {.secret = proto_digest_of(token), .role = proto_role_named(role_name)};
    if (entry.role == ROLE_NONE) {
        return FAIL(error, BAD_VALUE, NULL,
                    "an entry is ROLE TOKEN [WORLD...], where ROLE is watch, input, play or admin");
    }
    if (!is_fit(token)) {
        return FAIL(error, BAD_VALUE, NULL, "a token is %d to %d printable ASCII characters; try openssl rand -hex 16",
                    PROTO_TOKEN_MIN, PROTO_TOKEN_MAX);
    }
    if (proto_token_list_find(self, token)) return FAIL(error, EXISTS, NULL, "this token is listed already");
    if (!ARRAY_APPEND(&self->entries, entry)) return FAIL(error, LIMIT, NULL, "out of memory");
    return read_worlds(&self->entries.items[self->entries.count - 1], rest, error);
}

static bool read_lines(proto_tokens *self, char *rest, uint64_t *line_number, sim_error *error) {
    const size_t count_before = self->entries.count;
    for (*line_number = 1; *rest; ++*line_number) {
        char *line = cut(&rest, "\n");
        if (line[strspn(line, BLANKS)] == '#') continue;
        while (*line) {
            if (!read_entry(self, cut(&line, ";"), error)) return false;
        }
    }
    return self->entries.count > count_before || FAIL(error, BAD_VALUE, NULL, "no token is listed");
}

static bool read_text(proto_tokens *self, const char *text, size_t size, uint64_t *line_number, sim_error *error) {
    if (size > 0 && memchr(text, '\0', size)) return FAIL(error, BAD_VALUE, NULL, "this is not text");
    char *copy = calloc(size + 1, 1);
    if (!copy) return FAIL(error, LIMIT, NULL, "out of memory");
    if (size > 0) memcpy(copy, text, size);
    const bool ok = read_lines(self, copy, line_number, error);
    free(copy);
    return ok;
}

bool proto_tokens_add(proto_tokens *tokens, const char *text, size_t size, proto_failure *failure) {
    sim_error error;
    *failure = (proto_failure){.line = 1};
    if (read_text(tokens, text, size, &failure->line, &error)) return true;
    (void)snprintf(failure->message, sizeof failure->message, "%s", error.message);
    return false;
}

proto_tokens *proto_tokens_create(uint64_t (*date_ms)(void)) {
    proto_tokens *self = malloc(sizeof *self);
    if (self) *self = (proto_tokens){.date_ms = date_ms};
    return self;
}

void proto_tokens_destroy(proto_tokens *tokens) {
    if (!tokens) return;
    for (size_t i = 0; i < tokens->entries.count; i++) {
        const sim_pointer_array *worlds = &tokens->entries.items[i].worlds;
        for (size_t w = 0; w < worlds->count; w++) free(worlds->items[w]);
        free(worlds->items);
    }
    free(tokens->entries.items);
    free(tokens);
}
