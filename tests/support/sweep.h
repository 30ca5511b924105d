/// Runs a law over many seeded cases, and reports the cases that break it with the values that they drew.
///
/// ORRERY_TEST=PATTERN picks tests by name, with * as a wildcard. ORRERY_SEEDS=N tries N cases of each.
/// ORRERY_CASE=N tries only that case, and prints its bodies as they are added and after each tick.
#ifndef ORRERY_TESTS_SWEEP_H
#define ORRERY_TESTS_SWEEP_H

#include "worlds.h"

typedef struct law {
    const char *name;
    void (*try_case)(void);
    int cases;
    double share_missed; ///< The share of the cases that may fail. Above 0, it is a limit that docs/physics.md states.
} law;

#define LAW(try_case, cases) LAW_BUT_FOR(0, try_case, cases)
#define LAW_BUT_FOR(share_missed, try_case, cases)                                                                     \
    { #try_case, try_case, cases, share_missed }

/// Makes a cmocka test of each law, which tries all its cases before it fails.
#define SWEEP_LAWS(laws) sweep_laws(laws, COUNT(laws))
int sweep_laws(const law *laws, size_t count);

// Each of these ends the case if it does not hold, and the sweep goes on to the next.
#define require_between(actual, low, high) require_range(#actual, actual, low, high, __LINE__)
#define require_near(actual, expected, within) require_between(actual, (expected) - (within), (expected) + (within))
#define require_below(actual, most) require_between(actual, -INFINITY, most)
#define require_above(actual, least) require_between(actual, least, INFINITY)
#define require_true(condition) require_between(condition, 1, 1)
void require_range(const char *what, double actual, double low, double high, int line);

// A draw is noted under its name for the report. Use one to a statement, since C leaves the order of arguments open.

/// These two give each end of the range one time in ten. The second is even over the orders of magnitude.
double draw_in(const char *name, double low, double high);
double draw_scale(const char *name, double low, double high);

/// Returns 0 half of the time, and otherwise draws as draw_in does.
double draw_or_zero(const char *name, double low, double high);
int draw_count(const char *name, int low, int high);
bool draw_flag(const char *name);

/// Returns 1 or -1.
double draw_sign(const char *name);

/// Returns the index of one of the `choices` whose bit is in `allowed`.
int draw_choice(const char *name, const char *const *choices, uint32_t allowed);

/// Returns the numbers below `count`: rising, falling or shuffled.
const int *draw_order(const char *name, int count);

/// Puts the case's frame at the origin or 50 km from it, turned by `tilt`. Gravity does not turn with it.
void draw_frame(double tilt);
double frame_tilt(void);
orr_pos frame_origin(void);
orr_pos frame_gravity(void);

/// Turns a vector of the case's frame into one of the world.
orr_vec2 to_world(double x, double y);
orr_pos turned(orr_pos vector, double angle);

/// The worlds and the zeroed memory last until the case ends. The worlds are validated then.
orr_world *case_world(bool gravity);
void *case_memory(size_t count, size_t size);

/// Adds a body whose place, angle and velocity are given in the case's frame.
orr_body_id place(orr_world *world, orr_body_def def);

/// Places bodies in a drawn order, and writes their ids in the order of `defs`.
void place_all(orr_world *world, const orr_body_def *defs, int count, orr_body_id *ids);
void advance(orr_world *world, int ticks);

/// Advances until the world sleeps, for at most `seconds`.
void advance_to_sleep(orr_world *world, double seconds);

/// Where a body is and how it moves, in the case's frame.
typedef struct pose {
    double x, y, angle, vx, vy, spin;
} pose;

pose pose_of(const orr_world *world, orr_body_id id);

/// Gives a body a velocity in the case's frame.
void set_velocity(orr_world *world, orr_body_id id, double vx, double vy);

#endif
