#include "wire/accept_key.h"

#include <nettle/base64.h>
#include <nettle/sha1.h>
#include <protocol/nettle_digest.h>
#include <string.h>

enum { NONCE_SIZE = 16, KEY_LENGTH = BASE64_ENCODE_RAW_LENGTH(NONCE_SIZE) };

_Static_assert(ACCEPT_KEY_SIZE == BASE64_ENCODE_RAW_LENGTH(SHA1_DIGEST_SIZE) + 1, "a digest in base64, and a NUL");

static bool is_nonce(const char *key) {
    uint8_t nonce[BASE64_DECODE_LENGTH(KEY_LENGTH)];
    size_t size = sizeof nonce; // Nettle 4 reads the buffer's capacity from it.
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    return strlen(key) == KEY_LENGTH && base64_decode_update(&decoder, &size, nonce, KEY_LENGTH, key) &&
           base64_decode_final(&decoder) && size == NONCE_SIZE;
}

bool accept_key(const char *key, char accept[ACCEPT_KEY_SIZE]) {
    static const uint8_t guid[] = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
    if (!is_nonce(key)) return false;

    uint8_t digest[SHA1_DIGEST_SIZE];
    struct sha1_ctx hash;
    sha1_init(&hash);
    sha1_update(&hash, KEY_LENGTH, (const uint8_t *)key);
    sha1_update(&hash, sizeof guid - 1, guid);
    WRITE_DIGEST(sha1_digest, &hash, digest);

    base64_encode_raw(accept, sizeof digest, digest);
    accept[ACCEPT_KEY_SIZE - 1] = '\0';
    return true;
}
