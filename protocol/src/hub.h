/// The worlds and sessions of one server.
#ifndef ORRERY_PROTOCOL_HUB_H
#define ORRERY_PROTOCOL_HUB_H

#include "metrics.h"
#include "world.h"

#include <protocol/log.h>

#define MAIN_WORLD "main"

struct proto_hub {
    proto_limits limits;
    const char *version, *kernel;
    const proto_tokens *tokens;
    bool clockless, pins_worlds;
    metrics metrics;
    budget memory;

    void (*trace)(void *context, const char *world, uint64_t epoch, orr_world *engine);
    void *trace_context;
    proto_scribe scribe; ///< All zero while no logs are kept.
    json_out record;     ///< The one being written.

    table worlds;   ///< By name.
    table sessions; ///< By client number.
    uint64_t last_client, last_made_up_name;

    proto_crew crew; ///< All zero while ticks run on this thread.
    uint64_t now_ns;
    deadline_heap deadlines;
    world *timed; ///< The one whose ticks have run since the host last told the time, or NULL.
    uint64_t timed_ticks;
    waiting_line ready; ///< Sessions that have work.
};

/// These two give NULL if there is none.
world *hub_find_world(const proto_hub *hub, const char *name);
proto_session *hub_find_session(const proto_hub *hub, uint64_t client);

/// Keeps a number that a log has used from being given to a new client.
void hub_reserve_client(proto_hub *hub, uint64_t client);

/// Refuses one more world than the limit.
bool hub_has_room(const proto_hub *hub, fault *why);

/// Lists a world that has been built and marked, and begins its log.
bool hub_add_world(world *added, fault *why);

/// Ends its step, its subscriptions and its waiting commands, tells their clients, and frees it.
void hub_destroy_world(world *home);

#endif
