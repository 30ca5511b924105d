/// A run of 32-bit words that is hashed, written or read.
#ifndef ORRERY_SAVE_STREAM_H
#define ORRERY_SAVE_STREAM_H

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

static inline uint64_t orr_hash_mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15u;
    return hash ^ hash >> 29;
}

static inline bool orr_has_bytes(const orr_stream *stream, size_t size) {
    return stream->used <= stream->size && size <= stream->size - stream->used;
}

/// Hashes or writes `size` bytes, a multiple of 4 with no padding in it. Past the end, or with no bytes, it
/// only counts.
static inline void orr_transfer(orr_stream *stream, const void *value, size_t size) {
    if (stream->mode == STREAM_HASH) {
#pragma GCC unroll 18
        for (size_t done = 0; done < size; done += 8) {
            uint64_t word = 0;
            memcpy(&word, (const char *)value + done, size - done < 8 ? 4 : 8);
            stream->hash = orr_hash_mix(stream->hash, word);
        }
    } else if (stream->bytes && orr_has_bytes(stream, size)) {
        memcpy(stream->bytes + stream->used, value, size);
    }
    stream->used += size;
}

/// Reads `size` bytes. Past the end, or with no bytes, it leaves `value` as it is and only counts.
static inline void orr_read(orr_stream *stream, void *value, size_t size) {
    if (stream->bytes && orr_has_bytes(stream, size)) memcpy(value, stream->bytes + stream->used, size);
    stream->used += size;
}

static inline size_t orr_bytes_left(const orr_stream *stream) {
    return stream->used < stream->size ? stream->size - stream->used : 0;
}

/// Skips the next `size` bytes, which must be there, and returns them as a stream of their own.
static inline orr_stream orr_substream(orr_stream *stream, size_t size) {
    const orr_stream part = {.mode = stream->mode, .bytes = stream->bytes + stream->used, .size = size};
    stream->used += size;
    return part;
}

#define ORR_TRANSFER(stream, value) orr_transfer(stream, &(value), sizeof(value))
#define ORR_READ(stream, value) orr_read(stream, &(value), sizeof(value))

#endif
