/// A scenario is a benchmark scene and the measurement of its quality. Quality is read from an Orrery world, so the
/// same code can measure any engine once its bodies have been copied into one.
#ifndef ORRERY_BENCH_SCENARIOS_H
#define ORRERY_BENCH_SCENARIOS_H

#include <orrery/orrery.h>

enum { SCENARIO_TICKS = 600, FIGURES_MAX = 3 };
#define SCENARIO_DT (1.0 / 60)

typedef struct quality {
    double figures[FIGURES_MAX];
    double starting_energy; ///< The kinetic energy in J, which the caller sets before the first tick.
} quality;

typedef struct scenario {
    const char *name;
    uint32_t size; ///< The default size.
    orr_status (*build)(orr_world *world, uint32_t size);
    /// Called after the last tick, or after each if `measured_every_tick`. `result` starts as zeros.
    orr_status (*measure)(orr_world *world, uint32_t size, quality *result);
    bool measured_every_tick;
    const char *figure_names[FIGURES_MAX]; ///< The figures' names, with units. Unused ones are NULL.
} scenario;

/// The list ends with an entry whose name is NULL.
extern const scenario scenarios[];

/// Reads NAME or NAME:SIZE. @return NULL if it is neither.
const scenario *find_scenario(const char *text, uint32_t *size);

/// Returns the CPU time that this process has used, in seconds.
double cpu_seconds(void);

#endif
