// Destroys the worlds that nobody uses.
#include "hub/hub.h"

#include <string.h>

static bool is_in_use(const proto_world *world) {
    return world->users > 0 || world->owner_count > 0 || proto_publisher_subscriber_count(&world->publisher) > 0 ||
           world->step;
}

// A temporary world does not expire, because it is destroyed as soon as it is unused.
static bool is_kept(const proto_world *world) {
    return !world->registered || is_in_use(world) || world->temporary || strcmp(world->sim.name, MAIN_WORLD) == 0;
}

// A world whose log cannot be ended is found again by the next proto_hub_expire.
bool proto_expiry_ends(proto_world *world) {
    const bool expired = world->expired && !is_kept(world);
    world->expired = false;
    if (!expired) return false;
    sim_error error;
    proto_clock_catch_up(world);
    if (!proto_log_end(&world->log, &error)) return false;
    hub_notice(world, PROTO_WORLD_EXPIRED);
    return true;
}

void proto_hub_expire(proto_hub *hub, uint64_t idle_ns) {
    size_t cursor = 0;
    for (proto_world *each; (each = sim_map_next(&hub->worlds, &cursor));) {
        if (is_kept(each)) each->used_ns = hub->now_ns;
        each->expired = hub->now_ns - each->used_ns > idle_ns;
        if (each->expired) proto_world_queue_settle(each);
    }
}
