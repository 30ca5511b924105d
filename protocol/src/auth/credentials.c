// An issued token is PLAYER.WORLD.SIGNATURE, signed with its issuer's token. Nothing of it is stored, so it holds on
// any server that lists the issuer, and for as long as it does so.
#include "auth/credentials.h"

#include "auth/token_list.h"

#include <nettle/base16.h>
#include <nettle/hmac.h>
#include <nettle/memops.h>
#include <protocol/nettle_digest.h>
#include <stdio.h>
#include <string.h>

enum { SIGNATURE_BYTES = 16, SIGNATURE_LENGTH = 2 * SIGNATURE_BYTES, PLAYER_BITS = 52 };

const char *const proto_role_names[] = {"none", "watch", "play", "admin"};

static digest sign(const token_entry *signer, const char *text, size_t size) {
    struct hmac_sha256_ctx mac;
    digest result;
    hmac_sha256_set_key(&mac, sizeof signer->secret.bytes, signer->secret.bytes);
    hmac_sha256_update(&mac, size, (const uint8_t *)text);
    WRITE_DIGEST(hmac_sha256_digest, &mac, result.bytes);
    return result;
}

static void write_signature(char out[SIGNATURE_LENGTH], const token_entry *signer, const char *claim, size_t size) {
    const digest signature = sign(signer, claim, size);
    base16_encode_update(out, SIGNATURE_BYTES, signature.bytes);
}

// Gives a number from 1 to 2^52, which JSON carries exactly.
static uint64_t player_number(digest source) {
    uint64_t bits = 0;
    for (size_t i = 0; i < sizeof bits; i++) bits = bits << 8 | source.bytes[i];
    return 1 + (bits >> (64 - PLAYER_BITS));
}

uint64_t proto_credentials_issue(const proto_credentials *issuer, const char *player, const char *world_name,
                                 char token[PROTO_TOKEN_MAX + 1]) {
    const size_t size = (size_t)snprintf(token, PROTO_TOKEN_MAX + 1, "%s.%s.", player, world_name ? world_name : "");
    write_signature(token + size, issuer->from, token, size);
    token[size + SIGNATURE_LENGTH] = '\0';
    return player_number(proto_digest_of(player));
}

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

static proto_credentials issued_credentials(const proto_tokens *tokens, const char *token) {
    proto_credentials issued = {.role = ROLE_PLAY, .from = issuer_of(tokens, token)};
    char player[WORLD_NAME_MAX + 1];
    if (!issued.from || sscanf(token, "%64[^.].%64[^.]", player, issued.world) < 1) return (proto_credentials){0};
    issued.player = player_number(proto_digest_of(player));
    return issued;
}

proto_credentials proto_credentials_for(const proto_tokens *tokens, const char *token) {
    if (!tokens) return (proto_credentials){.role = ROLE_ADMIN};
    if (!token || strlen(token) > PROTO_TOKEN_MAX) return (proto_credentials){0};
    const token_entry *entry = proto_token_list_find(tokens, token);
    if (!entry) return issued_credentials(tokens, token);
    const uint64_t player = entry->role == ROLE_PLAY ? player_number(sign(entry, "player", strlen("player"))) : 0;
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
