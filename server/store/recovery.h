/// Recovery rebuilds the worlds of a data directory from their write-ahead logs.
#ifndef ORRERY_SERVER_RECOVERY_H
#define ORRERY_SERVER_RECOVERY_H

#include "store/write_ahead_log.h"

#include <protocol/protocol.h>

/// Tells the hub of every world that has a file. @return False after printing the error.
bool recovery_find_worlds(const wal *from, proto_hub *hub);

/// Recovers one world. This implements `recover` of proto_log_sink. A file that cannot be read is reported on stderr
/// and left as it is.
void recovery_read_world(wal *from, proto_hub *hub, const char *world);

#endif
