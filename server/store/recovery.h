/// Brings back the worlds of a data directory.
#ifndef ORRERY_SERVER_RECOVERY_H
#define ORRERY_SERVER_RECOVERY_H

#include "store/write_ahead_log.h"

#include <protocol/protocol.h>

/// Tells the hub of every world that has a file. @return False, having said why.
bool recovery_find_worlds(const wal *from, proto_hub *hub);

/// As proto_scribe's `recover`. A file that cannot be read is named in the log and left as it is.
void recovery_read_world(wal *from, proto_hub *hub, const char *world);

#endif
