/// The worlds and sessions of one server.
#ifndef ORRERY_PROTOCOL_HUB_HUB_H
#define ORRERY_PROTOCOL_HUB_HUB_H

#include "auth/accounts.h"
#include "hub/metrics.h"
#include "hub/parse_pool.h"
#include "hub/recovery.h"
#include "hub/world.h"

#include <protocol/host.h>
#include <protocol/log.h>

#define MAIN_WORLD "main"

struct proto_hub {
    proto_limits limits;
    const char *version, *kernel;
    const proto_tokens *tokens;
    bool clockless, pins_worlds;
    hub_metrics metrics;
    sim_budget memory;
    proto_accounts accounts;

    void (*trace)(void *context, const char *world, uint64_t epoch, orr_world *engine);
    void *trace_context;
    proto_log_sink sink; ///< All zero while no logs are kept.
    proto_json record;   ///< A spare buffer for the next record.

    sim_map worlds;   ///< By name.
    sim_map sessions; ///< By client number.
    uint64_t last_client, last_made_up_name;

    proto_host host;           ///< All zero while one thread has the hub to itself.
    proto_tick_pool tick_pool; ///< All zero while ticks run on this thread.
    uint64_t now_ns;
    deadline_heap deadlines;
    proto_world *timed; ///< The one whose ticks have run since the host last told the time, or NULL.
    uint64_t timed_ticks, timed_since_ns;

    size_t claims;         ///< How many worlds are claimed.
    proto_queue ready;     ///< The sessions that have work.
    proto_queue running;   ///< The sessions whose turn it is.
    proto_queue unsettled; ///< The worlds that wait for world_settle.
    unsigned turn;         ///< Rotates proto_hub_work among the kinds of work.
    parse_pool parsing;
    recovery_state recovery;
};

/// Between these two, another thread may have the hub. The caller may use only the worlds that it has claimed or is
/// building, the budgets, and what never changes in the hub.
static inline void hub_unlock(const proto_hub *hub) {
    if (hub->host.unlock) hub->host.unlock(hub->host.context);
}

static inline void hub_lock(const proto_hub *hub) {
    if (hub->host.lock) hub->host.lock(hub->host.context);
}

static inline void hub_notice(const proto_world *world, proto_notice what) {
    const proto_host *host = &world->hub->host;
    if (host->notice) host->notice(host->context, what, world->name);
}

/// These two give NULL if there is none.
proto_world *proto_hub_find_world(const proto_hub *hub, const char *name);
proto_session *proto_hub_find_session(const proto_hub *hub, uint64_t client);

/// Keeps a number that a log has used from being given to a new client.
void proto_hub_reserve_client(proto_hub *hub, uint64_t client);

/// Refuses one more world than the limit.
bool proto_hub_has_room(const proto_hub *hub, sim_error *error);

/// Gives a new world its name among the hub's, and claims it. Commands to it wait while it is built, and world_settle
/// destroys it unless it has been listed by then. @return NULL if memory ran out.
proto_world *proto_hub_reserve_world(proto_hub *hub, const char *name);

/// Lists a reserved world that has been built and marked, and begins its log.
bool proto_hub_register_world(proto_world *added, sim_error *error);

/// Ends a claimed world's step, its subscriptions and its waiting commands, tells their clients, and frees it.
void proto_hub_destroy_world(proto_world *world);

/// Ends the log of a claimed world that has expired. @return Whether the world is to be destroyed now.
bool proto_expiry_ends(proto_world *world);

#endif
