/// What a hub counts. No client's text is among it.
#ifndef ORRERY_PROTOCOL_HUB_METRICS_H
#define ORRERY_PROTOCOL_HUB_METRICS_H

#include "simulation/base/error.h"

enum { HISTOGRAM_BUCKETS = 12 };

typedef struct histogram {
    uint64_t counts[HISTOGRAM_BUCKETS];
    double sum;
} histogram;

typedef struct hub_metrics {
    histogram tick_cost, tick_lateness;
    double dropped_seconds;
    uint64_t snapshots_sent, snapshots_skipped;
    uint64_t commands, errors[ERROR_CODES];
} hub_metrics;

void proto_histogram_add(histogram *self, double seconds, uint64_t times);

#endif
