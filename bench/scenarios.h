/// A scenario is a benchmark scene and the measurement of its quality. Quality is read from an Orrery world, so the
/// same code can measure any engine once its bodies have been copied into one.
#ifndef ORRERY_BENCH_SCENARIOS_H
#define ORRERY_BENCH_SCENARIOS_H

#include <orrery/orrery.h>

enum { SCENARIO_TICKS = 600, FIGURES_MAX = 12 };
#define SCENARIO_DT (1.0 / 60)

typedef struct quality {
    double figures[FIGURES_MAX];
    double starting_energy; ///< The kinetic energy in J, which the caller sets before the first tick.
    uint32_t samples;       ///< How many times it has been measured, for the figures that are means over a run.
} quality;

typedef struct scenario {
    const char *name;
    uint32_t size; ///< The default size.
    orr_status (*build)(orr_world *world, uint32_t size);
    /// Called after each tick that scenario_measures_tick names. `result` starts as zeros.
    orr_status (*measure)(orr_world *world, uint32_t size, quality *result);
    long ticks;        ///< The default length of a run.
    long sample_ticks; ///< It is measured after every so many ticks, as well as after the last. 0 for the last alone.
    const char *figure_names[FIGURES_MAX]; ///< The figures' names, with units. Unused ones are NULL.
    bool skips_first_tick;                 ///< Whether the first tick, which finds every pair anew, is left untimed.
    /// Returns where the last body, a kinematic one, is to be after a tick. NULL if nothing is steered.
    orr_pos (*path)(long tick);
    float sleep_speed; ///< m/s, below which a peer lets a body sleep. 0 for the peer's default.
} scenario;

/// The scenes that can be run at any size. The list ends with an entry whose name is NULL.
extern const scenario scenarios[];

/// Reads NAME or NAME:SIZE, of one of `scenarios`. @return NULL if it is neither.
const scenario *find_scenario(const char *text, uint32_t *size);

/// Sends the last body along the scene's path, if it has one, for the coming tick, counted from 1.
orr_status scenario_steer(const scenario *scene, orr_world *world, long tick);

/// Returns whether quality is measured after a tick, counted from 1, of a run of `ticks`.
bool scenario_measures_tick(const scenario *scene, long tick, long ticks);

/// Returns the weight of a tick's time in the mean over a run of `ticks`.
double scenario_tick_weight(const scenario *scene, long tick, long ticks);

/// Returns the CPU time that this process has used, in seconds.
double cpu_seconds(void);

#endif
