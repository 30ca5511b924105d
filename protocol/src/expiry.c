// Destroys the worlds that nobody uses.
#include "hub.h"

#include <stdlib.h>
#include <string.h>

// A temporary world goes by a rule of its own.
static bool is_kept(const world *home) {
    return home->users > 0 || home->holders > 0 || home->audience.subscriptions.count > 0 || home->step ||
           home->temporary || strcmp(home->name, MAIN_WORLD) == 0;
}

static bool expire(world *home) {
    fault why;
    flight_await(home);
    pace_catch_up(home);
    if (!chronicle_end(home, &why)) return false;
    hub_destroy_world(home);
    return true;
}

// Whatever is missed for lack of memory or disk is found again by the next call.
size_t proto_hub_expire(proto_hub *hub, uint64_t idle_ns) {
    pointer_list idle = {0};
    size_t cursor = 0;
    for (world *each; (each = table_next(&hub->worlds, &cursor));) {
        if (is_kept(each)) each->used_ns = hub->now_ns;
        if (hub->now_ns - each->used_ns > idle_ns && !LIST_APPEND(&idle, each)) break;
    }
    size_t count = 0;
    for (size_t i = 0; i < idle.count; i++) count += expire(idle.items[i]);
    free(idle.items);
    return count;
}
