// Destroys the worlds that nobody uses.
#include "hub/hub.h"

#include <string.h>

static bool is_in_use(const world *home) {
    return home->users > 0 || home->holders > 0 || watch_subscriber_count(home) > 0 || home->step;
}

// A temporary world goes by a rule of its own.
static bool is_kept(const world *home) {
    return !home->listed || is_in_use(home) || home->temporary || strcmp(home->name, MAIN_WORLD) == 0;
}

// A world whose log cannot be ended is found again by the next proto_hub_expire.
bool expiry_ends(world *home) {
    const bool expired = home->expired && !is_kept(home);
    home->expired = false;
    if (!expired) return false;
    fault why;
    pace_catch_up(home);
    if (!chronicle_end(home, &why)) return false;
    hub_notice(home, PROTO_WORLD_EXPIRED);
    return true;
}

void proto_hub_expire(proto_hub *hub, uint64_t idle_ns) {
    size_t cursor = 0;
    for (world *each; (each = table_next(&hub->worlds, &cursor));) {
        if (is_kept(each)) each->used_ns = hub->now_ns;
        each->expired = hub->now_ns - each->used_ns > idle_ns;
        if (each->expired) world_queue_settle(each);
    }
}
