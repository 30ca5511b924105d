/// A hub reports what it has counted in the Prometheus text format.
#ifndef ORRERY_PROTOCOL_METRICS_H
#define ORRERY_PROTOCOL_METRICS_H

#include <protocol/protocol.h>

/// A metric is one of the host's own figures. It is a counter if its name ends in _total, and otherwise a gauge.
typedef struct proto_metric {
    const char *name, *help;
    double value;
} proto_metric;

/// Gives the hub's metrics, then `count` of the host's. @return Text for free(), or NULL if memory ran out.
char *proto_hub_metrics(const proto_hub *hub, const proto_metric *more, size_t count);

#endif
