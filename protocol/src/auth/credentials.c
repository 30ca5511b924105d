// An issued token is signed with its issuer's token. Nothing of it is stored, so it holds on any server that lists the
// issuer, and for as long as it does so. It is PLAYER.WORLD.SIGNATURE if it has the role play for ever, and otherwise
// PLAYER.WORLD.ROLE.EXPIRY.SIGNATURE, where EXPIRY is in milliseconds since 1970, or is 0 for never.
#include "auth/credentials.h"

#include "auth/token_list.h"

#include <inttypes.h>
#include <math.h>
#include <nettle/base16.h>
#include <nettle/hmac.h>
#include <nettle/memops.h>
#include <protocol/nettle_digest.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIGNATURE_BYTES = 16, SIGNATURE_LENGTH = 2 * SIGNATURE_BYTES, PLAYER_BITS = 52, MS_PER_SECOND = 1000 };

const char *const proto_role_names[] = {"none", "watch", "input", "play", "admin"};

// ---- Signatures

static bool is_restricted(const char *claim, size_t size) {
    size_t dots = 0;
    for (size_t i = 0; i < size; i++) dots += claim[i] == '.';
    return dots > 2;
}

// A release that knows no restrictions would pass over them. So such a claim is signed with a zero byte before it,
// which no token can hold, and that release refuses it.
static digest sign(const token_entry *signer, const char *text, size_t size) {
    struct hmac_sha256_ctx mac;
    digest result;
    hmac_sha256_set_key(&mac, sizeof signer->secret.bytes, signer->secret.bytes);
    if (is_restricted(text, size)) hmac_sha256_update(&mac, 1, &(uint8_t){0});
    hmac_sha256_update(&mac, size, (const uint8_t *)text);
    WRITE_DIGEST(hmac_sha256_digest, &mac, result.bytes);
    return result;
}

static void write_signature(char out[SIGNATURE_LENGTH], const token_entry *signer, const char *claim, size_t size) {
    const digest signature = sign(signer, claim, size);
    base16_encode_update(out, SIGNATURE_BYTES, signature.bytes);
}

// ---- Issuing

// Gives a number from 1 to 2^52, which JSON carries exactly.
static uint64_t player_number(digest source) {
    uint64_t bits = 0;
    for (size_t i = 0; i < sizeof bits; i++) bits = bits << 8 | source.bytes[i];
    return 1 + (bits >> (64 - PLAYER_BITS));
}

uint64_t proto_player_number(const char *name) {
    return player_number(proto_digest_of(name));
}

void proto_credentials_issue(const proto_tokens *tokens, const proto_credentials *issuer, const proto_grant *grant,
                             char token[PROTO_TOKEN_MAX + 1]) {
    size_t size =
        (size_t)snprintf(token, PROTO_TOKEN_MAX + 1, "%s.%s.", grant->player, grant->world ? grant->world : "");
    if (grant->role != ROLE_PLAY || grant->seconds > 0) {
        const uint64_t expiry_ms =
            grant->seconds > 0 ? tokens->date_ms() + (uint64_t)ceil(grant->seconds * MS_PER_SECOND) : 0;
        size += (size_t)snprintf(token + size, PROTO_TOKEN_MAX + 1 - size, "%s.%" PRIu64 ".",
                                 proto_role_names[grant->role], expiry_ms);
    }
    write_signature(token + size, issuer->from, token, size);
    token[size + SIGNATURE_LENGTH] = '\0';
}

// ---- Reading

static const token_entry *issuer_of(const proto_tokens *tokens, const char *token) {
    if (strlen(token) <= SIGNATURE_LENGTH) return NULL;
    const size_t claim_size = strlen(token) - SIGNATURE_LENGTH;
    const token_entry *found = NULL;
    for (size_t i = 0; i < tokens->entries.count; i++) {
        const token_entry *each = &tokens->entries.items[i];
        if (each->role != ROLE_ADMIN) continue;
        char expected[SIGNATURE_LENGTH];
        write_signature(expected, each, token, claim_size);
        if (memeql_sec(expected, token + claim_size, sizeof expected)) found = each;
    }
    return found;
}

// Copies the next part of a claim, and moves `*rest` past its dot.
static void take_part(const char **rest, char part[WORLD_NAME_MAX + 1]) {
    const size_t size = strcspn(*rest, ".");
    (void)snprintf(part, WORLD_NAME_MAX + 1, "%.*s", (int)size, *rest);
    *rest += size + ((*rest)[size] == '.');
}

static proto_credentials issued_credentials(const proto_tokens *tokens, const char *token) {
    proto_credentials issued = {.role = ROLE_PLAY, .from = issuer_of(tokens, token)};
    if (!issued.from) return (proto_credentials){0};
    const char *rest = token;
    take_part(&rest, issued.name);
    take_part(&rest, issued.world);
    issued.player = proto_player_number(issued.name);
    if (!is_restricted(token, strlen(token))) return issued;

    char role[WORLD_NAME_MAX + 1];
    take_part(&rest, role);
    issued.role = proto_role_named(role);
    const uint64_t expiry_ms = strtoull(rest, NULL, 10);
    return expiry_ms == 0 || tokens->date_ms() < expiry_ms ? issued : (proto_credentials){0};
}

proto_credentials proto_credentials_for(const proto_tokens *tokens, const char *token) {
    if (!tokens) return (proto_credentials){.role = ROLE_ADMIN};
    if (!token || strlen(token) > PROTO_TOKEN_MAX) return (proto_credentials){0};
    const token_entry *entry = proto_token_list_find(tokens, token);
    if (!entry) return issued_credentials(tokens, token);
    const bool plays = entry->role == ROLE_INPUT || entry->role == ROLE_PLAY;
    const uint64_t player = plays ? player_number(sign(entry, "player", strlen("player"))) : 0;
    return (proto_credentials){.role = entry->role, .player = player, .from = entry};
}

static bool contains_name(const sim_pointer_array *names, const char *name) {
    for (size_t i = 0; name && i < names->count; i++) {
        if (strcmp(names->items[i], name) == 0) return true;
    }
    return false;
}

bool proto_credentials_cover(const proto_credentials *self, const char *world_name) {
    if (self->role == ROLE_NONE) return false;
    if (self->world[0] && (!world_name || strcmp(self->world, world_name) != 0)) return false;
    return !self->from || self->from->worlds.count == 0 || contains_name(&self->from->worlds, world_name);
}

proto_token_scope proto_tokens_scope(const proto_tokens *tokens, const char *token) {
    const proto_credentials shown = proto_credentials_for(tokens, token);
    if (shown.role == ROLE_NONE) return PROTO_NO_WORLD;
    return proto_credentials_cover(&shown, NULL) ? PROTO_ALL_WORLDS : PROTO_SOME_WORLDS;
}
