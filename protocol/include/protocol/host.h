/// A host lends a hub its lock and its clock, so that long work in one world holds up no other.
///
/// The hub is guarded by the host's lock, which is held during every call on it. Around any work whose cost grows with
/// a world or a command, the hub gives up that lock, having first claimed the world. The host may then let another
/// thread call the hub, and commands to the claimed world wait. These calls may give up the lock: proto_hub_work,
/// proto_hub_tick, proto_tick_finish, proto_session_submit and proto_session_end_input. All others take a short time,
/// and leave what is long to proto_hub_work.
#ifndef ORRERY_PROTOCOL_HOST_H
#define ORRERY_PROTOCOL_HOST_H

#include <protocol/protocol.h>

typedef enum proto_notice {
    PROTO_WORLD_EXPIRED,       ///< It was destroyed by proto_hub_expire.
    PROTO_WORLD_OUT_OF_MEMORY, ///< It was running, and has been paused because a tick could not get memory.
} proto_notice;

typedef struct proto_host {
    /// Pairs of these nest, on one thread. If other threads have called the hub meanwhile, `lock` tells it the time.
    void (*unlock)(void *context);
    void (*lock)(void *context);
    /// Gives the CPU time of the calling thread, which need not hold the lock.
    uint64_t (*cpu_time_ns)(void *context);
    /// Reports what has happened to a world with no command to cause it. It must not call the hub.
    void (*notice)(void *context, proto_notice what, const char *world);
    void *context;
} proto_host;

/// Give all the functions or none. The hub must be quiet.
void proto_hub_set_host(proto_hub *hub, proto_host host);

/// Tells whether no world is claimed and proto_hub_work has nothing to do.
bool proto_hub_is_quiet(const proto_hub *hub);

#endif
