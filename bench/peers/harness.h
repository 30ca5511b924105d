/// One of the benchmark's trials, set for another engine: the scene in terms that every engine has, and the judging
/// of what that engine makes of it. These serve small programs, so each failure prints its cause and exits.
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
    /// Circles, boxes and particles, with friction and restitution spelt out. A body's id is its index plus one.
    /// The walls are static boxes, and come after the `measured_count` bodies of the scene itself.
    orr_body_def *bodies;
    uint32_t body_count, measured_count;
    orr_link_def *rods;
    uint32_t rod_count;
    body_state *states; ///< `measured_count` of them, for the engine to fill before harness_measure.

    const scenario *scenario;
    uint32_t size;
    orr_world *world; ///< Never stepped: it holds the other engine's state for the judge.
    quality quality;
    bool blew_up; ///< The engine gave a state that is not finite, or far out of range.
} harness;

/// Reads the arguments SCENE[:SIZE] TICKS, and builds that scene.
harness harness_open(int argc, char **argv);

/// Whether the judge wants the states after this tick, counted from 1.
bool harness_measures_tick(const harness *run, long tick);

void harness_measure(harness *run);

/// Prints the outcome as one line of JSON, like `orrery bench --json`, and frees the contest.
void harness_close(harness *run, double cpu_seconds_stepping);

_Noreturn void harness_fail(const char *message);

static inline void require(bool holds, const char *message) {
    if (!holds) harness_fail(message);
}

#endif
