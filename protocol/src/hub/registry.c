// Keeps the hub's worlds by name.
#include "hub/hub.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static bool has_name(const void *item, const void *name) {
    return strcmp(((const proto_world *)item)->sim.name, name) == 0;
}

proto_world *proto_hub_find_world(const proto_hub *hub, const char *name) {
    return sim_map_find(&hub->worlds, sim_map_key_of(name), has_name, name);
}

orr_world *proto_hub_engine(proto_hub *hub, const char *name) {
    proto_world *found = proto_hub_find_world(hub, name);
    if (!found) return NULL;
    assert(!found->claim.held);
    proto_clock_catch_up(found);
    return found->sim.state.engine;
}

const char *proto_hub_body_name(const proto_hub *hub, const char *name, orr_body_id body) {
    const proto_world *found = proto_hub_find_world(hub, name);
    return found ? sim_metadata_of(&found->sim.state.metadata, BODY, body).name : NULL;
}

bool proto_hub_check_world_limit(const proto_hub *hub, sim_error *error) {
    return hub->worlds.count <= hub->limits.worlds ||
           FAIL(error, LIMIT, NULL, "there are %" PRIu64 " worlds besides main, the limit; destroy one first",
                hub->limits.worlds);
}

proto_world *proto_hub_reserve_world(proto_hub *hub, const char *name) {
    char made_up[WORLD_NAME_MAX + 1];
    while (!name) {
        (void)snprintf(made_up, sizeof made_up, "world-%" PRIu64, ++hub->last_made_up_name);
        if (!proto_hub_find_world(hub, made_up)) name = made_up;
    }
    const size_t unscheduled = hub->worlds.count + 1 - hub->deadlines.count;
    const bool reserved = sim_map_reserve(&hub->worlds) && ARRAY_RESERVE(&hub->deadlines, unscheduled);
    proto_world *added = reserved ? proto_world_create(hub, name) : NULL;
    if (!added) return NULL;
    sim_map_insert(&hub->worlds, sim_map_key_of(added->sim.name), added);
    proto_world_claim(added);
    return added;
}

bool proto_hub_register_world(proto_world *added, sim_error *error) {
    if (!added->temporary && !proto_log_state(&added->log, &added->sim, error)) return false;
    proto_world_update_summary(added);
    proto_world_set_registered(added, true);
    added->used_ns = added->hub->now_ns;
    return true;
}
