/// A run of 32-bit words that is hashed, written or read. One walk over the state serves to hash and to write, so the
/// two cannot disagree about what the state is.
#ifndef ORRERY_STREAM_H
#define ORRERY_STREAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "States and hashes are defined on little-endian words."
#endif

typedef struct orr_stream {
    enum { STREAM_HASH, STREAM_WRITE, STREAM_READ } mode;
    unsigned char *bytes;
    size_t size, used; ///< `used` goes past `size` when the bytes run out.
    uint64_t hash;
} orr_stream;

static inline uint64_t orr_stir(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15u;
    return hash ^ hash >> 29;
}

/// Passes `size` bytes, a multiple of 4 with no padding in it. Past the end, nothing is read or written.
static inline void orr_pass(orr_stream *stream, void *value, size_t size) {
    const bool fits = stream->used <= stream->size && size <= stream->size - stream->used;
    if (stream->mode == STREAM_HASH) {
        for (size_t done = 0; done < size; done += 8) {
            uint64_t word = 0;
            memcpy(&word, (const char *)value + done, size - done < 8 ? 4 : 8);
            stream->hash = orr_stir(stream->hash, word);
        }
    } else if (stream->mode == STREAM_WRITE) {
        if (fits) memcpy(stream->bytes + stream->used, value, size);
    } else if (fits) {
        memcpy(value, stream->bytes + stream->used, size);
    }
    stream->used += size;
}

#define ORR_PASS(stream, value) orr_pass(stream, &(value), sizeof(value))

#endif
