// Writes the hub's metrics in the text format of Prometheus.
#include "hub/hub.h"

#include <inttypes.h>
#include <protocol/metrics.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The bounds are in seconds. The last bucket has no bound.
static const double bounds[HISTOGRAM_BUCKETS - 1] = {25e-6, 1e-4,  25e-5, 5e-4,  0.001, 0.002,
                                                     0.004, 0.008, 0.016, 0.064, 0.25};

void proto_histogram_add(histogram *self, double seconds, uint64_t times) {
    size_t bucket = 0;
    while (bucket < COUNT_OF(bounds) && seconds > bounds[bucket]) bucket++;
    self->counts[bucket] += times;
    self->sum += seconds * (double)times;
}

__attribute__((format(printf, 2, 3))) static void print(proto_json *out, const char *format, ...) {
    char line[256];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(line, sizeof line, format, values); // NOLINT(clang-analyzer-valist.*)
    va_end(values);
    proto_json_append(out, line, strlen(line));
}

static void introduce(proto_json *out, const char *name, const char *type, const char *help) {
    print(out, "# HELP orrery_%s %s\n# TYPE orrery_%s %s\n", name, help, name, type);
}

static void write_metrics(proto_json *out, const proto_metric *list, size_t count) {
    for (size_t i = 0; i < count; i++) {
        introduce(out, list[i].name, strstr(list[i].name, "_total") ? "counter" : "gauge", list[i].help);
        print(out, "orrery_%s %.15g\n", list[i].name, list[i].value);
    }
}

static void write_histogram(proto_json *out, const char *name, const char *help, const histogram *self) {
    introduce(out, name, "histogram", help);
    uint64_t count = 0;
    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
        count += self->counts[i];
        print(out, "orrery_%s_bucket{le=\"%g\"} %" PRIu64 "\n", name, bounds[i], count);
    }
    count += self->counts[COUNT_OF(bounds)];
    print(out, "orrery_%s_bucket{le=\"+Inf\"} %" PRIu64 "\n", name, count);
    print(out, "orrery_%s_sum %.15g\norrery_%s_count %" PRIu64 "\n", name, self->sum, name, count);
}

static void write_errors(proto_json *out, const proto_counters *self) {
    introduce(out, "errors_total", "counter", "Commands that were answered with an error.");
    for (size_t i = 0; i < ERROR_CODES; i++) {
        print(out, "orrery_errors_total{code=\"%s\"} %" PRIu64 "\n", sim_error_code_names[i], self->errors[i]);
    }
}

char *proto_hub_metrics(const proto_hub *hub, const proto_metric *more, size_t count) {
    const proto_counters *self = &hub->runtime.metrics;
    const proto_metric own[] = {
        {"worlds", "Worlds, with main.", (double)hub->worlds.count},
        {"world_memory_bytes", "Memory that all worlds hold.", (double)hub->runtime.memory.used},
        {"dropped_seconds_total", "World time that was dropped because ticks were too late.", self->dropped_seconds},
        {"snapshots_sent_total", "Snapshots, counted for each subscriber.", (double)self->snapshots_sent},
        {"snapshots_skipped_total", "Snapshots that a slow subscriber was not sent.", (double)self->snapshots_skipped},
        {"commands_total", "Commands, good or bad.", (double)self->commands},
    };
    proto_json out = {0};
    write_histogram(&out, "tick_cost_seconds", "How long a running world's tick took.", &self->tick_cost);
    write_histogram(&out, "tick_lateness_seconds", "How long after its time a tick began.", &self->tick_lateness);
    write_errors(&out, self);
    write_metrics(&out, own, COUNT_OF(own));
    write_metrics(&out, more, count);
    proto_json_append(&out, "", 1);
    if (!out.failed) return out.bytes;
    free(out.bytes);
    return NULL;
}
