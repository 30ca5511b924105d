/// These are the figures that a hub counts. No client's text is among them.
#ifndef ORRERY_PROTOCOL_RUNTIME_METRICS_H
#define ORRERY_PROTOCOL_RUNTIME_METRICS_H

#include "simulation/base/error.h"

#include <stdint.h>

enum { HISTOGRAM_BUCKETS = 12 };

typedef struct histogram {
    uint64_t counts[HISTOGRAM_BUCKETS];
    double sum;
} histogram;

typedef struct proto_counters {
    histogram tick_cost, tick_lateness;
    double dropped_seconds;
    uint64_t snapshots_sent, snapshots_skipped;
    uint64_t commands, errors[ERROR_CODES];
} proto_counters;

#endif
