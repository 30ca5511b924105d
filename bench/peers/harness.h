/// The harness runs a scenario on another engine. It describes the scene in terms that every engine has, and measures
/// the quality of that engine's result. Only small programs use it, so each failure prints its cause and exits.
#ifndef ORRERY_BENCH_PEERS_HARNESS_H
#define ORRERY_BENCH_PEERS_HARNESS_H

#include "scenarios.h"

/// What an engine reports of one body.
typedef struct body_state {
    double x, y, angle, vx, vy, spin;
} body_state;

typedef struct harness {
    long ticks;
    orr_vec2 gravity;
    bool sleep;
    /// Friction and restitution are spelt out, for an engine that takes the geometric mean of two frictions and the
    /// larger restitution. A body's id is its index plus one. The walls are static boxes, and come after the
    /// `measured_count` bodies of the scene itself. Points and shapes are valid until the first harness_measure.
    orr_body_def *bodies;
    bool *asleep; ///< Whether each body starts asleep.
    uint32_t body_count, measured_count;
    orr_link_def *links;
    uint32_t link_count;
    body_state *states; ///< The engine fills `measured_count` of these before harness_measure.

    const scenario *scenario;
    uint32_t size;
    orr_world *world; ///< This world is never stepped. It holds the other engine's state for measuring.
    quality quality;
    double ms_a_tick;
    bool blew_up; ///< The engine gave a state that is not finite, or far out of range.
} harness;

/// Reads the arguments SCENE[:SIZE] [TICKS], and builds that scene.
harness harness_open(int argc, char **argv);

/// Fails unless the scene has only what every peer is given: circles, boxes and particles, and rods between them.
void harness_require_plain(const harness *run);

/// Counts the CPU seconds that a tick took.
void harness_time_tick(harness *run, long tick, double seconds);

/// Returns whether the states are measured after this tick, counted from 1.
bool harness_measures_tick(const harness *run, long tick);

void harness_measure(harness *run);

/// Prints the outcome as one line of JSON, like `orrery bench --json`, and frees the harness.
void harness_close(harness *run);

_Noreturn void harness_fail(const char *message);

static inline void require(bool holds, const char *message) {
    if (!holds) harness_fail(message);
}

#endif
