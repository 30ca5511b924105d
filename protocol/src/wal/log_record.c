#include "wal/log_record.h"

#include "simulation/base/text.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { CHECKSUM_DIGITS = 8, HEAD_SIZE = CHECKSUM_DIGITS + 1 };

static const char hex_digits[] = "0123456789abcdef";

static void write_checksum(char digits[CHECKSUM_DIGITS], const char *json, size_t size) {
    uLong checksum = crc32_z(0, (const Bytef *)json, size);
    for (int i = CHECKSUM_DIGITS; i-- > 0; checksum >>= 4) digits[i] = hex_digits[checksum & 15];
}

void proto_record_begin(proto_json *out) {
    out->size = 0;
    out->failed = false;
    out->is_file = true;
    proto_json_append(out, "00000000 {", HEAD_SIZE + 1);
}

bool proto_record_end(proto_json *out) {
    proto_json_append(out, "}\n", 2);
    if (!out->failed) write_checksum(out->bytes, out->bytes + HEAD_SIZE, out->size - HEAD_SIZE - 1);
    return !out->failed;
}

// In valid JSON a line can end only between two tokens.
void proto_record_write_command(proto_json *out, const char *key, const char *command) {
    proto_json_raw(out, key, "");
    while (*command) {
        const size_t plain = strcspn(command, "\r\n\xC0");
        proto_json_append(out, command, plain);
        command += plain;
        if (strncmp(command, PROTO_NUL, 2) == 0) {
            proto_json_append(out, "\\u0000", 6);
            command++;
        }
        if (*command) command++;
    }
}

record_condition proto_record_read(const char *bytes, size_t size, size_t *offset, proto_text *json) {
    const char *line = bytes + *offset;
    const char *end = memchr(line, '\n', size - *offset);
    *offset = end ? (size_t)(end + 1 - bytes) : size;
    json->line++;
    if (!end || end - line < HEAD_SIZE + 2) return RECORD_TORN;
    if (end[-1] == '\r') end--; // A recording may have been through an editor, or through git on Windows.
    json->bytes = line + HEAD_SIZE;
    json->size = (size_t)(end - json->bytes);

    char checksum[CHECKSUM_DIGITS];
    write_checksum(checksum, json->bytes, json->size);
    if (memcmp(checksum, line, CHECKSUM_DIGITS) == 0 && line[CHECKSUM_DIGITS] == ' ') return RECORD_VALID;
    return json->bytes[0] == '{' || end[-1] == '}' ? RECORD_DAMAGED : RECORD_TORN;
}

// It is an entry's first member, and follows a checkpoint's format and version.
uint64_t proto_record_sequence(const proto_text *json) {
    static const char key[] = "\"seq\":";
    char head[72] = "";
    memcpy(head, json->bytes, json->size < sizeof head ? json->size : sizeof head - 1);
    head[strcspn(head + 1, "{[") + 1] = '\0';
    const char *found = strstr(head, key);
    return found ? strtoull(found + strlen(key), NULL, 10) : 0;
}
