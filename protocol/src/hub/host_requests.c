// These functions take a host's requests about the hub's worlds. Each is met when its world is next settled.
#include "hub/hub.h"
#include "hub/settle.h"

void proto_hub_set_host(proto_hub *hub, proto_host host) {
    hub->runtime.host = host;
}

void proto_hub_pause(proto_hub *hub, const char *name) {
    proto_world *world = proto_hub_find_world(hub, name);
    if (!world) return;
    sim_set_paused(&world->sim, true);
    proto_world_settle_soon(world);
}

void proto_hub_request_checkpoint(proto_hub *hub, const char *name) {
    proto_world *world = proto_hub_find_world(hub, name);
    if (!world) return;
    world->log.wants_checkpoint = true;
    proto_world_settle_soon(world);
}

void proto_hub_start_logs(proto_hub *hub, proto_log_sink sink) {
    hub->runtime.sink = sink;
    proto_hub_flush_logs(hub);
}

void proto_hub_flush_logs(proto_hub *hub) {
    size_t cursor = 0;
    for (proto_world *each; hub->runtime.sink.append && (each = sim_map_next(&hub->worlds, &cursor));) {
        if (!each->log.wanted) continue;
        each->log.wants_flush = true;
        proto_world_settle_soon(each);
    }
}
