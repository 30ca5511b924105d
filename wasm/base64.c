// Stands in for nettle's base64 (RFC 4648). Nettle is under the LGPL, which would bind every page that has the module.
#include <nettle/base64.h>
#include <string.h>

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void base64_encode_raw(char *dst, size_t length, const uint8_t *src) {
    for (size_t at = 0; at < length; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++) group = group << 8 | (at + i < length ? src[at + i] : 0);
        for (size_t i = 0; i < 4; i++) *dst++ = (char)(at + i <= length ? digits[group >> (18 - 6 * i) & 63] : '=');
    }
}

void base64_decode_init(struct base64_decode_ctx *ctx) {
    *ctx = (struct base64_decode_ctx){0};
}

int base64_decode_update(struct base64_decode_ctx *ctx, size_t *dst_length, uint8_t *dst, size_t src_length,
                         const char *src) {
    *dst_length = 0;
    for (size_t i = 0; i < src_length; i++) {
        const char *digit = memchr(digits, src[i], sizeof digits - 1);
        if (!digit) {
            ctx->padding |= src[i] == '=';
            if (!strchr("= \t\n\v\f\r", src[i])) return 0;
            continue;
        }
        if (ctx->padding) return 0;
        ctx->word = (unsigned short)(ctx->word << 6 | (digit - digits));
        ctx->bits += 6;
        if (ctx->bits < 8) continue;
        ctx->bits -= 8;
        dst[(*dst_length)++] = (uint8_t)(ctx->word >> ctx->bits);
    }
    return 1;
}
