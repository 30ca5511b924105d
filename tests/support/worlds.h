/// Helpers for tests of the engine. Each `must_` function fails the test unless the engine accepts the call.
#ifndef ORRERY_TESTS_WORLDS_H
#define ORRERY_TESTS_WORLDS_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <orrery/orrery.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define G 9.81
#define PI 3.14159265358979323846
#define DT (1.0 / 60)

// cmocka's own comparison of floats lets NaN pass.
#define assert_between(actual, low, high) check_between(#actual, actual, low, high, __FILE__, __LINE__)
#define assert_near(actual, expected, within) assert_between(actual, (expected) - (within), (expected) + (within))
#define assert_percent(actual, expected, percent)                                                                      \
    assert_near(actual, expected, fabs((double)(expected)) * (percent) / 100)
#define assert_below(actual, most) assert_between(actual, -INFINITY, most)
#define assert_above(actual, least) assert_between(actual, least, INFINITY)
void check_between(const char *what, double actual, double low, double high, const char *file, int line);

#define must(world, call)                                                                                              \
    do {                                                                                                               \
        orr_status must_status;                                                                                        \
        ORR_WITH_ROOM(must_status, world, call);                                                                       \
        assert_int_equal(must_status, ORR_OK);                                                                         \
    } while (0)

/// Runs `tests` once on each kernel that this machine has. Worlds are destroyed after each test.
#define RUN_ON_EVERY_KERNEL(tests) run_on_every_kernel(tests, COUNT(tests))
int run_on_every_kernel(const struct CMUnitTest *tests, size_t count);

/// Runs `tests` once, and gives each new world the next kernel in turn. So where a test compares two worlds, it
/// compares two kernels as well. Under ASan all take the fastest.
#define RUN_LONG_SUITE(tests) run_on_kernels_in_turn(tests, COUNT(tests))
int run_on_kernels_in_turn(const struct CMUnitTest *tests, size_t count);

/// The defaults, with the kernel whose turn it is.
orr_world_def test_def(void);
orr_world *world_from(orr_world_def def);

/// These make a world with gravity and no walls; with neither; and with gravity and a floor at y = 0.
orr_world *open_world(void);
orr_world *space_world(void);
orr_world *floor_world(void);

/// A new world from the saved state of another.
orr_world *rebuilt(const orr_world *world);

/// Changes the settings or a body: `settings` or `def` names them within `change`.
#define CONFIGURE(world, change)                                                                                       \
    do {                                                                                                               \
        orr_settings settings = orr_world_settings(world);                                                             \
        change;                                                                                                        \
        must(world, orr_world_configure(world, &settings));                                                            \
    } while (0)
#define EDIT(world, id, change)                                                                                        \
    do {                                                                                                               \
        orr_body_def def = body_of(world, id);                                                                         \
        change;                                                                                                        \
        must(world, orr_body_set(world, id, &def));                                                                    \
    } while (0)

/// A circle with no rolling resistance.
orr_body_def ball(double x, double y, double radius, double mass);

/// A circle that also has restitution 1 and no friction.
orr_body_def elastic_ball(double x, double y, double radius, double mass);
orr_body_def particle(double x, double y, double mass);
orr_body_def dynamic_box(double x, double y, double width, double height, double mass);
orr_body_def static_box(double x, double y, double width, double height);
orr_body_def static_points(orr_shape shape, const orr_vec2 *points, uint32_t count);
orr_body_def moving(orr_body_def def, double vx, double vy);
orr_link_def link_def(orr_link_kind kind, orr_body_id a, orr_body_id b);

orr_body_id must_add(orr_world *world, orr_body_def def);
orr_link_id must_link(orr_world *world, orr_link_def def);
orr_grab_id must_grab(orr_world *world, orr_body_id body, orr_pos to);

/// Fails the test unless the engine's own validator accepts the world.
void must_be_valid(orr_world *world);

/// These validate the world after each tick, unless it has thousands of bodies.
void must_step(orr_world *world, double dt);
void run_ticks(orr_world *world, int ticks);
void run_seconds(orr_world *world, double seconds);

orr_body_def body_of(const orr_world *world, orr_body_id id);
bool is_asleep(const orr_world *world, orr_body_id id);
double speed_of(const orr_world *world, orr_body_id id);
double distance_between(const orr_world *world, orr_body_id a, orr_body_id b);
double force_in(const orr_world *world, orr_link_id id);
double energy_of(const orr_world *world);

/// Counts the last call's events of a kind, and writes the last of them.
int count_events(const orr_world *world, orr_event_kind kind, orr_event *last);

/// Times the zero crossings of a signal, and notes its peaks between them.
typedef struct crossings {
    double last, first_time, last_time;
    double peaks[3];
    int count;
} crossings;

void observe(crossings *seen, double value, double time, double dt);
double period_of(const crossings *seen);

/// A floor of 60 tiles from the origin to the right: one chain for `kind` 0, segments for 1, boxes for 2.
void lay_tiles(orr_world *world, int kind, double width);

/// The ends and the middle of the ranges that the laws hold over.
extern const double test_masses[3], test_radii[3];
#define FOR_MASSES_AND_RADII(mass, radius)                                                                             \
    for (double mass, radius, case_ = 0;                                                                               \
         case_ < 9 && (mass = test_masses[(int)case_ / 3], radius = test_radii[(int)case_ % 3]); case_++)

/// Seeded random numbers.
typedef struct rng {
    uint64_t state;
} rng;

double random_in(rng *source, double low, double high);

/// Returns a number that is spread evenly over the orders of magnitude from `low` to `high`.
double random_scale(rng *source, double low, double high);
uint32_t random_below(rng *source, uint32_t count);

#endif
