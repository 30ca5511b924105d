/// A hub is the worlds and sessions of one server.
#ifndef ORRERY_PROTOCOL_HUB_HUB_H
#define ORRERY_PROTOCOL_HUB_HUB_H

#include "auth/accounts.h"
#include "hub/parse_pool.h"
#include "hub/recovery.h"
#include "hub/world.h"

#define MAIN_WORLD "main"

struct proto_hub {
    proto_runtime runtime;
    proto_limits limits;
    const char *version;
    const struct proto_command *const *commands; ///< The sections of the command table, up to a NULL.
    const proto_tokens *tokens;
    bool pins_worlds;
    proto_accounts accounts;

    void (*trace)(void *context, const char *world, uint64_t epoch, orr_world *engine);
    void *trace_context;
    void (*rules_said)(void *context, const char *world, bool is_error, const char *text);
    void *rules_context;

    sim_map worlds;   ///< They are keyed by name.
    sim_map sessions; ///< They are keyed by client number.
    uint64_t last_made_up_name;

    proto_tick_pool tick_pool; ///< It is all zeros while ticks run on this thread.
    uint64_t now_ns;
    deadline_heap deadlines;
    proto_world *timed; ///< The world whose ticks have run since the host last told the time, or NULL.
    uint64_t timed_ticks, timed_since_ns;

    size_t claims;         ///< How many worlds are claimed.
    proto_queue ready;     ///< The sessions that have work.
    proto_queue running;   ///< The sessions whose turn it is.
    proto_queue unsettled; ///< The worlds that wait to be settled.
    unsigned turn;         ///< It rotates proto_hub_work among the kinds of work.
    parse_pool parsing;
    recovery_state recovery;
};

/// These call proto_unlock and proto_lock on the hub's runtime.
static inline void hub_unlock(const proto_hub *hub) {
    proto_unlock(&hub->runtime);
}

static inline void hub_lock(const proto_hub *hub) {
    proto_lock(&hub->runtime);
}

static inline void hub_notice(const proto_world *world, proto_notice what) {
    const proto_host *host = &world->hub->runtime.host;
    if (host->notice) host->notice(host->context, what, world->sim.name);
}

/// These two give NULL if there is none.
proto_world *proto_hub_find_world(const proto_hub *hub, const char *name);

static inline proto_session *proto_hub_find_session(const proto_hub *hub, uint64_t client) {
    return sim_map_find(&hub->sessions, client, NULL, NULL);
}

/// Refuses one more world than the limit.
bool proto_hub_check_world_limit(const proto_hub *hub, sim_error *error);

/// Gives a new world its name among the hub's, and claims it. With no `name`, one is made up. Commands to the world
/// wait while it is built, and settling destroys it unless it has been registered. @return NULL if memory ran out.
proto_world *proto_hub_reserve_world(proto_hub *hub, const char *name);

/// Registers a reserved world that has been built and marked, and begins its log.
bool proto_hub_register_world(proto_world *added, sim_error *error);

/// Counts so many events of this length (metrics.c).
void proto_histogram_add(histogram *self, double seconds, uint64_t times);

/// Ends the log of a claimed world that has expired. @return Whether the world is to be destroyed now.
bool proto_expiry_ends(proto_world *world);

#endif
