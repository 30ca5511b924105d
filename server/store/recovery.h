#ifndef ORRERY_SERVER_RECOVERY_H
#define ORRERY_SERVER_RECOVERY_H

#include "store/store.h"

#include <protocol/protocol.h>

/// Brings back every world that has a file. One that cannot be read is named in the log and left as it is.
/// @return False, having said why, if it is not known which files there are.
bool recover_worlds(store *from, proto_hub *hub);

#endif
