/// The worlds and sessions of one server.
#ifndef ORRERY_PROTOCOL_HUB_H
#define ORRERY_PROTOCOL_HUB_H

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
    metrics metrics;
    budget memory;
    accounts accounts;

    void (*trace)(void *context, const char *world, uint64_t epoch, orr_world *engine);
    void *trace_context;
    proto_scribe scribe; ///< All zero while no logs are kept.
    json_out record;     ///< A spare buffer for the next record.

    table worlds;   ///< By name.
    table sessions; ///< By client number.
    uint64_t last_client, last_made_up_name;

    proto_host host; ///< All zero while one thread has the hub to itself.
    proto_crew crew; ///< All zero while ticks run on this thread.
    uint64_t now_ns;
    deadline_heap deadlines;
    world *timed; ///< The one whose ticks have run since the host last told the time, or NULL.
    uint64_t timed_ticks, timed_since_ns;

    size_t claims;          ///< How many worlds are claimed.
    waiting_line ready;     ///< The sessions that have work.
    waiting_line running;   ///< The sessions whose turn it is.
    waiting_line unsettled; ///< The worlds that wait for world_settle.
    unsigned turn;          ///< Rotates proto_hub_work among the kinds of work.
    parse_pool parsing;
    recovery recovery;
};

/// Between these two, another thread may have the hub. The caller may use only the worlds that it has claimed or is
/// building, the budgets, and what never changes in the hub.
static inline void hub_unlock(const proto_hub *hub) {
    if (hub->host.unlock) hub->host.unlock(hub->host.context);
}

static inline void hub_lock(const proto_hub *hub) {
    if (hub->host.lock) hub->host.lock(hub->host.context);
}

static inline void hub_notice(const world *home, proto_notice what) {
    const proto_host *host = &home->hub->host;
    if (host->notice) host->notice(host->context, what, home->name);
}

/// These two give NULL if there is none.
world *hub_find_world(const proto_hub *hub, const char *name);
proto_session *hub_find_session(const proto_hub *hub, uint64_t client);

/// Keeps a number that a log has used from being given to a new client.
void hub_reserve_client(proto_hub *hub, uint64_t client);

/// Refuses one more world than the limit.
bool hub_has_room(const proto_hub *hub, fault *why);

/// Gives a new world its name among the hub's, and claims it. Commands to it wait while it is built, and world_settle
/// destroys it unless it has been listed by then. @return NULL if memory ran out.
world *hub_reserve_world(proto_hub *hub, const char *name);

/// Lists a reserved world that has been built and marked, and begins its log.
bool hub_list_world(world *added, fault *why);

/// Ends a claimed world's step, its subscriptions and its waiting commands, tells their clients, and frees it.
void hub_destroy_world(world *home);

/// Ends the log of a claimed world that has expired. @return Whether the world is to be destroyed now.
bool expiry_ends(world *home);

#endif
