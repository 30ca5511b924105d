#include "formats/tile_data.h"

#include "formats/document.h"
#include "json/base64.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum { GID_BYTES = 4 };

static bool check_count(level_job *job, uint64_t found, uint64_t count) {
    if (found > count)
        return LEVEL_FAIL(job, "the data has more than the %" PRIu64 " tiles of its width and height", count);
    return found == count ||
           LEVEL_FAIL(job, "the data has %" PRIu64 " tiles, but its width and height make %" PRIu64, found, count);
}

static bool check_size(level_job *job, size_t found, size_t size) {
    return check_count(job, found / GID_BYTES + (found > size), size / GID_BYTES);
}

static const char *skip_space(const char *text) {
    while (*text == ' ' || *text == '\n' || *text == '\r' || *text == '\t') text++;
    return text;
}

static bool read_list(level_job *job, const char *text, uint32_t *gids, uint64_t count) {
    uint64_t found = 0;
    for (text = skip_space(text); *text && found <= count; found++) {
        const char *start = text;
        uint64_t gid = 0;
        for (; *text >= '0' && *text <= '9' && gid <= UINT32_MAX; text++) gid = 10 * gid + (uint64_t)(*text - '0');
        const bool is_number = text > start && gid <= UINT32_MAX;
        if (*text == '.') text += 1 + strspn(text + 1, "0"); // A script may write a whole number as 1.0.
        text = skip_space(text);
        if (!is_number || (*text && *text != ','))
            return LEVEL_FAIL(job, "entry %" PRIu64 " of the data is not a tile's number: \"%.12s\"", found + 1, start);
        if (found < count) gids[found] = (uint32_t)gid;
        if (*text) text = skip_space(text + 1);
    }
    return check_count(job, found, count);
}

// `bytes` has room for one more than `size`, which tells too much data from data that is cut short.
static bool inflate_zlib(level_job *job, const proto_json *packed, uint8_t *bytes, size_t size) {
    enum { ZLIB_OR_GZIP = 32 + MAX_WBITS };
    z_stream stream = {.next_in = (Bytef *)packed->bytes, .avail_in = (uInt)packed->size};
    stream.next_out = bytes;
    stream.avail_out = (uInt)size + 1;
    if (inflateInit2(&stream, ZLIB_OR_GZIP) != Z_OK) return LEVEL_FAIL_FOR_MEMORY(job);
    if (inflate(&stream, Z_FINISH) == Z_STREAM_END || stream.total_out > size) {
        check_size(job, stream.total_out, size);
    } else {
        level_set_failure(job, "the compressed data is damaged: %s", stream.msg ? stream.msg : "it ends too soon");
    }
    inflateEnd(&stream);
    return !job->failed;
}

static bool inflate_zstd(level_job *job, const proto_json *packed, uint8_t *bytes, size_t size) {
    const size_t found = ZSTD_decompress(bytes, size, packed->bytes, packed->size);
    if (!ZSTD_isError(found)) return check_size(job, found, size);
    if (ZSTD_getErrorCode(found) == ZSTD_error_dstSize_tooSmall) return check_size(job, size + 1, size);
    return LEVEL_FAIL(job, "the compressed data is damaged: %s", ZSTD_getErrorName(found));
}

static bool unpack(level_job *job, const char *compression, const proto_json *packed, uint8_t *bytes, size_t size) {
    if (strcmp(compression, "zlib") == 0 || strcmp(compression, "gzip") == 0)
        return inflate_zlib(job, packed, bytes, size);
    if (strcmp(compression, "zstd") == 0) return inflate_zstd(job, packed, bytes, size);
    if (*compression) return LEVEL_FAIL(job, "the compression \"%.64s\" is not zlib, gzip or zstd", compression);
    if (!check_size(job, packed->size, size)) return false;
    memcpy(bytes, packed->bytes, size);
    return true;
}

static bool read_base64(level_job *job, const char *text, const char *compression, uint32_t *gids, uint64_t count) {
    proto_json packed = {0};
    uint8_t *bytes = (uint8_t *)gids;
    if (proto_base64_decode(&packed, text)) {
        unpack(job, compression, &packed, bytes, count * GID_BYTES);
    } else {
        level_set_failure(job, packed.failed ? "out of memory" : "the data is not base64");
    }
    free(packed.bytes);
    for (uint64_t i = 0; i < count && !job->failed; i++, bytes += GID_BYTES)
        gids[i] = bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
    return !job->failed;
}

const uint32_t *level_tile_data_read(level_job *job, const cJSON *layer, const cJSON *holder, uint64_t count) {
    job->tiles += count;
    if (job->tiles > job->def->size_max)
        level_set_failure(job, "the map's layers have more than the limit of %" PRIu64 " tiles", job->def->size_max);
    const cJSON *data = level_member(holder, "data");
    if (data && data->child) level_set_failure(job, "the data must be a list of tiles' numbers");
    uint32_t *gids = job->failed ? NULL : level_allocate(job, count + 1, sizeof *gids);
    if (!gids) return NULL;

    const char *encoding = level_text(layer, "encoding");
    if (strcmp(encoding, "base64") == 0) {
        read_base64(job, level_text(holder, "data"), level_text(layer, "compression"), gids, count);
    } else if (!*encoding || strcmp(encoding, "csv") == 0) {
        read_list(job, level_text(holder, "data"), gids, count);
    } else {
        level_set_failure(job, "the encoding \"%.64s\" is not csv or base64", encoding);
    }
    return job->failed ? NULL : gids;
}
