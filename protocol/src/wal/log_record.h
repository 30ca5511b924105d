/// Each record of a log is one line, with the CRC-32 of its JSON in 8 hex digits, a space, and the JSON.
#ifndef ORRERY_PROTOCOL_WAL_LOG_RECORD_H
#define ORRERY_PROTOCOL_WAL_LOG_RECORD_H

#include "json/json.h"

#include <protocol/protocol.h>

#define LOG_FORMAT "orrery-log"
#define CHECKPOINT_START "{\"format\":"
enum { LOG_VERSION = 3 };

/// Starts a record in `out`, in place of what was there, and opens its object.
void proto_record_begin(proto_json *out);

/// Closes the object and the line. @return False if memory ran out.
bool proto_record_end(proto_json *out);

/// Writes the text of a command that has been parsed, on one line.
void proto_record_write_command(proto_json *out, const char *key, const char *command);

typedef enum record_condition {
    RECORD_VALID,
    RECORD_DAMAGED, ///< It has the form of a record, and the wrong checksum.
    RECORD_TORN,    ///< It lacks even the form of a record, as when the end of the line is missing.
} record_condition;

/// Reads the line at `*offset`, which is below `size`, and moves past it. `json` gets the next line number, and the
/// record's JSON if it is valid.
record_condition proto_record_read(const char *bytes, size_t size, size_t *offset, proto_text *json);

/// Finds the `seq` of a valid record without parsing the rest. It gives 0 if it has none, as in version 1.
uint64_t proto_record_sequence(const proto_text *json);

#endif
