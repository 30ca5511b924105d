#include "box2d_scenarios.h"

#include <string.h>

#include "box2d_scenes.h"
#include "overlap.h"
#include "ragdoll.h"
#include "shape_list.h"

enum { SAMPLE_TICKS = 20 };

/// The indices in quality.figures.
enum {
    MEAN_OVERLAP,
    WORST_OVERLAP,
    RUN_MEAN_OVERLAP,
    RUN_WORST_OVERLAP,
    DRIFT,
    SAG,
    MEAN_GAP,
    RUN_MEAN_GAP,
    WORST_GAP,
    ESCAPED,
    RMS_SPEED,
};

static orr_body_def body_of(const orr_world *world, orr_body_id id) {
    orr_body_def def = orr_body_def_default();
    orr_body_get(world, id, &def, NULL);
    return def;
}

static double rms_speed(const orr_world *world) {
    double squares = 0.0;
    double count = 0.0;
    for (orr_body_id id = 1; id <= orr_world_progress(world).last_body; id++) {
        const orr_body_def body = body_of(world, id);
        if (body.type != ORR_DYNAMIC) continue;
        squares += (double)body.vel.x * body.vel.x + (double)body.vel.y * body.vel.y;
        count++;
    }
    return sqrt(squares / count);
}

/// Measures overlap and speed, which the other measures build on.
static orr_status measure_bodies(orr_world *world, uint32_t size, quality *result) {
    (void)size;
    overlap found = {0};
    const orr_status status = measure_overlap(world, &found);
    double *figures = result->figures;
    result->samples++;
    figures[MEAN_OVERLAP] = 1e3 * found.mean;
    figures[WORST_OVERLAP] = 1e3 * found.worst;
    figures[RUN_MEAN_OVERLAP] += (figures[MEAN_OVERLAP] - figures[RUN_MEAN_OVERLAP]) / result->samples;
    figures[RUN_WORST_OVERLAP] += (figures[WORST_OVERLAP] - figures[RUN_WORST_OVERLAP]) / result->samples;
    figures[RMS_SPEED] = rms_speed(world);
    return status;
}

/// Returns whether a body is in its container, given its origin in the container's frame.
typedef bool containment(orr_body_id id, orr_pos at);

/// Also counts the bodies that are outside the first. One that has left the world altogether is outside too.
static orr_status measure_contained(orr_world *world, containment *inside, quality *result) {
    const orr_body_def container = body_of(world, 1);
    result->figures[ESCAPED] = 0;
    for (orr_body_id id = 2; id <= orr_world_progress(world).last_body; id++) {
        orr_body_def body;
        if (orr_body_get(world, id, &body, NULL) != ORR_OK) {
            result->figures[ESCAPED]++;
        } else if (body.type == ORR_DYNAMIC) {
            const orr_pos offset = {body.pos.x - container.pos.x, body.pos.y - container.pos.y};
            if (!inside(id, placed((orr_pos){0}, -container.angle, offset))) result->figures[ESCAPED]++;
        }
    }
    return measure_bodies(world, 0, result);
}

/// Defines measure_NAME, for a scene whose bodies are inside when `test` holds of `id` and `at`.
#define MEASURE_CONTAINED(name, test)                                                                                  \
    static bool inside_##name(orr_body_id id, orr_pos at) {                                                            \
        (void)id;                                                                                                      \
        return test;                                                                                                   \
    }                                                                                                                  \
    static orr_status measure_##name(orr_world *world, uint32_t size, quality *result) {                               \
        (void)size;                                                                                                    \
        return measure_contained(world, inside_##name, result);                                                        \
    }

static double rain_floor_of(orr_body_id id) {
    const uint64_t storey = (id - 2) / (RAGDOLLS_A_FLOOR * RAGDOLL_BONES);
    return (double)storey * RAIN_FLOOR_PITCH;
}

MEASURE_CONTAINED(tumbler, fmax(fabs(at.x), fabs(at.y)) < TUMBLER_HALF_SIDE)
MEASURE_CONTAINED(washer, hypot(at.x, at.y) < WASHER_RADIUS)
MEASURE_CONTAINED(spinner, hypot(at.x, at.y) < SPINNER_RADIUS)
MEASURE_CONTAINED(junkyard, fabs(at.x) < JUNKYARD_HALF_WIDTH && at.y > 0)
MEASURE_CONTAINED(compounds, fabs(at.x) < COMPOUNDS_HALF_WIDTH && at.y > 0)
MEASURE_CONTAINED(floors, at.y > rain_floor_of(id) || fabs(at.x) > RAIN_HALF_WIDTH) // A fall off the end is fair.

/// Keeps the largest drift and sag of the top boxes. The pyramid's boxes follow the ground and `before` pyramids.
static void measure_top(const orr_world *world, orr_pos foot, uint32_t base, uint32_t before, quality *result) {
    const orr_pos top = body_of(world, 1 + (before + 1) * (base * (base + 1) / 2)).pos;
    result->figures[DRIFT] = fmax(result->figures[DRIFT], 1e3 * fabs(top.x - foot.x));
    result->figures[SAG] = fmax(result->figures[SAG], 1e3 * fabs(foot.y + base - 0.5 - top.y));
}

static orr_status measure_large_pyramid(orr_world *world, uint32_t size, quality *result) {
    measure_top(world, (orr_pos){0}, LARGE_PYRAMID_BASE, 0, result);
    return measure_bodies(world, size, result);
}

static orr_status measure_many_pyramids(orr_world *world, uint32_t size, quality *result) {
    for (uint32_t i = 0; i < PYRAMIDS_A_SIDE * PYRAMIDS_A_SIDE; i++) {
        measure_top(world, small_pyramid_foot(i), SMALL_PYRAMID_BASE, i, result);
    }
    return measure_bodies(world, size, result);
}

static orr_pos point_on(const orr_world *world, orr_body_id id, orr_vec2 local) {
    const orr_body_def body = body_of(world, id);
    return placed(body.pos, body.angle, (orr_pos){local.x, local.y});
}

/// Measures how far the two points of each hinge are apart: the mean now and over the run, and the worst of any sample.
static void measure_gaps(const orr_world *world, quality *result) {
    result->figures[MEAN_GAP] = 0.0;
    for (orr_link_id id = orr_link_next(world, 0); id != 0; id = orr_link_next(world, id)) {
        orr_link_def link = orr_link_def_default();
        orr_link_get(world, id, &link, NULL, NULL);
        const orr_pos a = point_on(world, link.a, link.at_a);
        const orr_pos b = point_on(world, link.b, link.at_b);
        const double gap = 1e3 * hypot(b.x - a.x, b.y - a.y);
        result->figures[MEAN_GAP] += gap / orr_world_counts(world).links;
        result->figures[WORST_GAP] = fmax(result->figures[WORST_GAP], gap);
    }
    result->figures[RUN_MEAN_GAP] += (result->figures[MEAN_GAP] - result->figures[RUN_MEAN_GAP]) / result->samples;
}

static orr_status measure_rain(orr_world *world, uint32_t size, quality *result) {
    const orr_status status = measure_floors(world, size, result);
    measure_gaps(world, result);
    return status;
}

static orr_status measure_joint_grid(orr_world *world, uint32_t size, quality *result) {
    double lowest = 0.0;
    for (orr_body_id id = 1; id <= size; id++) lowest = fmin(lowest, body_of(world, id).pos.y);
    result->figures[SAG] = 1 - JOINT_GRID_SIDE - lowest;
    result->figures[RMS_SPEED] = rms_speed(world);
    result->samples++;
    measure_gaps(world, result);
    return ORR_OK;
}

#define SPEED [RMS_SPEED] = "rms speed, m/s"
#define AT_END [MEAN_OVERLAP] = "mean overlap, mm", [WORST_OVERLAP] = "worst overlap, mm", SPEED
#define IN_RUN AT_END, [RUN_MEAN_OVERLAP] = "run's mean overlap, mm", [RUN_WORST_OVERLAP] = "run's worst overlap, mm"
#define CONTAINED IN_RUN, [ESCAPED] = "escaped"
#define STACKED AT_END, [DRIFT] = "top drift, mm", [SAG] = "top sag, mm"
#define GAPS                                                                                                           \
    [MEAN_GAP] = "mean joint gap, mm", [RUN_MEAN_GAP] = "run's mean joint gap, mm", [WORST_GAP] = "worst joint gap, mm"

// Box2D's benchmark leaves the first tick untimed, and so do these.
#define SCENE(name, bodies, measure, ticks) #name, bodies, build_##name, measure, ticks, .skips_first_tick = true
#define SAMPLED(...) .sample_ticks = SAMPLE_TICKS, .figure_names = {__VA_ARGS__}

const scenario box2d_scenarios[] = {
    {SCENE(tumbler, 2025, measure_tumbler, 500), SAMPLED(CONTAINED)},
    {SCENE(large_pyramid, 5050, measure_large_pyramid, 300), .figure_names = {STACKED}},
    {SCENE(many_pyramids, 22000, measure_many_pyramids, 100), .figure_names = {STACKED}},
    {SCENE(washer, 8100, measure_washer, 300), SAMPLED(CONTAINED)},
    {SCENE(compounds, 3000, measure_compounds, 500), SAMPLED(CONTAINED)},
    {SCENE(smash, 9600, measure_bodies, 300), SAMPLED(IN_RUN)},
    {SCENE(junkyard, 8000, measure_junkyard, 500), SAMPLED(CONTAINED), .path = junkyard_pusher_path},
    {SCENE(spinner, 6076, measure_spinner, 300), SAMPLED(CONTAINED)},
    {SCENE(rain, 11000, measure_rain, 400), SAMPLED(CONTAINED, GAPS), .sleep_speed = 0.1f},
    {SCENE(joint_grid, 10000, measure_joint_grid, 200), SAMPLED(GAPS, SPEED, [SAG] = "sag, m")},
    {0},
};

const scenario *find_any_scenario(const char *text, uint32_t *size) {
    for (const scenario *found = box2d_scenarios; found->name; found++) {
        *size = found->size;
        if (strcmp(text, found->name) == 0) return found;
    }
    return find_scenario(text, size);
}
