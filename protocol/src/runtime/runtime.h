/// The runtime is what the worlds of one hub share, and all that their observers know of that hub: the host's lock, the
/// budget for memory, the sink for logs and the counters.
#ifndef ORRERY_PROTOCOL_RUNTIME_RUNTIME_H
#define ORRERY_PROTOCOL_RUNTIME_RUNTIME_H

#include "runtime/metrics.h"
#include "simulation/state/state.h"
#include "json/json.h"

#include <protocol/host.h>
#include <protocol/log.h>

typedef struct proto_runtime {
    proto_host host; ///< It is all zeros while one thread has the hub to itself.
    bool clockless;  ///< Whether worlds move only when they are stepped.
    sim_budget memory;
    sim_config config;
    proto_counters metrics;
    proto_log_sink sink;  ///< It is all zeros while no logs are kept.
    proto_json record;    ///< A spare buffer for the next record of a log.
    uint64_t last_client; ///< The highest number that a client has been given.
} proto_runtime;

/// Whether a clock moves the world.
static inline bool proto_runtime_runs(const proto_runtime *self, const sim_world *world) {
    return !world->options.paused && !self->clockless;
}

/// Between these two, another thread may have the hub. The caller may use only the worlds that it has claimed or is
/// building, the budgets, and what never changes. Pairs may nest, and only the outermost gives up the lock.
///
/// The simulation is called between them, exactly one pair deep if its world has observers. An observer that needs the
/// hub therefore calls proto_lock first and proto_unlock last.
static inline void proto_unlock(const proto_runtime *self) {
    if (self->host.unlock) self->host.unlock(self->host.context);
}

static inline void proto_lock(const proto_runtime *self) {
    if (self->host.lock) self->host.lock(self->host.context);
}

#endif
