/// Dispatch takes a client's command to its world, through the command table, and back as a reply.
#ifndef ORRERY_PROTOCOL_DISPATCH_DISPATCH_H
#define ORRERY_PROTOCOL_DISPATCH_DISPATCH_H

#include <protocol/protocol.h>

/// Answers the session's first request, or starts its step, or puts the session in the inbox of a world that is busy.
void proto_dispatch(proto_session *session, proto_request *request);

#endif
