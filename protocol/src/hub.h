/// The worlds and sessions of one server.
#ifndef ORRERY_PROTOCOL_HUB_H
#define ORRERY_PROTOCOL_HUB_H

#include "world.h"

#define MAIN_WORLD "main"

struct proto_hub {
    proto_limits limits;
    const char *version, *kernel;
    bool clockless;
    budget memory;

    table worlds;   ///< By name.
    table sessions; ///< By client number.
    uint64_t last_client, last_made_up_name;

    uint64_t now_ns;
    pointer_list deadlines; ///< Worlds, as a heap.
    waiting_line ready;     ///< Sessions that have work.
};

/// These two give NULL if there is none.
world *hub_find_world(const proto_hub *hub, const char *name);
proto_session *hub_find_session(const proto_hub *hub, uint64_t client);

/// @return False if memory ran out.
bool hub_add_world(world *added);

/// Ends its step, its subscriptions and its waiting commands, tells their clients, and frees it.
void hub_destroy_world(world *home);

#endif
