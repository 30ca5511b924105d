#include "scenarios.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cart_pole.h"
#include "generated.h"

double cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static orr_body_def body_of(const orr_world *world, orr_body_id id) {
    orr_body_def def = orr_body_def_default();
    orr_body_get(world, id, &def, NULL);
    return def;
}

static double distance_between(const orr_world *world, orr_body_id a, orr_body_id b) {
    const orr_pos from = body_of(world, a).pos;
    const orr_pos to = body_of(world, b).pos;
    return hypot(to.x - from.x, to.y - from.y);
}

/// Measures the mean and the worst overlap of the pairs of balls that overlap, and the rms speed.
static orr_status measure_pile(orr_world *world, uint32_t size, quality *result) {
    (void)size;
    const uint32_t count = orr_world_counts(world).bodies;
    orr_body_id *near = malloc(count * sizeof *near);
    if (!near) return ORR_NO_MEMORY;
    double sum = 0.0;
    double pairs = 0.0;
    double squares = 0.0;
    for (orr_body_id id = 1; id <= count; id++) {
        const orr_body_def ball = body_of(world, id);
        squares += (double)(ball.vel.x * ball.vel.x + ball.vel.y * ball.vel.y);
        uint32_t found = 0;
        orr_world_query(world, &(orr_query){.kind = ORR_QUERY_TOUCHING, .mask = UINT32_MAX, .body = id}, near, count,
                        &found);
        for (uint32_t i = 0; i < found; i++) {
            const double overlap =
                (double)(ball.radius + body_of(world, near[i]).radius) - distance_between(world, id, near[i]);
            if (near[i] < id || overlap <= 0.0) continue;
            sum += overlap;
            pairs++;
            result->figures[1] = fmax(result->figures[1], 1e3 * overlap);
        }
    }
    free(near);
    result->figures[0] = 1e3 * sum / fmax(pairs, 1.0);
    result->figures[2] = sqrt(squares / count);
    return ORR_OK;
}

static orr_status measure_swarm(orr_world *world, uint32_t size, quality *result) {
    (void)size;
    result->figures[0] = orr_world_totals(world).kinetic / result->starting_energy;
    return ORR_OK;
}

/// Returns the stretch, in percent, of `rods` rods of 0.1 m that join every `stride`-th body from `first` on.
static double stretch_of(const orr_world *world, orr_body_id first, uint32_t stride, uint32_t rods) {
    double length = 0.0;
    for (uint64_t i = 0; i < rods; i++) length += distance_between(world, first + i * stride, first + (i + 1) * stride);
    return 100 * (length / (0.1 * rods) - 1);
}

static orr_status measure_cloth(orr_world *world, uint32_t side, quality *result) {
    for (uint32_t column = 0; column < side; column++) {
        result->figures[0] = fmax(result->figures[0], stretch_of(world, 1 + column, side, side - 1));
    }
    return ORR_OK;
}

static orr_status measure_rope(orr_world *world, uint32_t load, quality *result) {
    (void)load;
    result->figures[0] = fmax(result->figures[0], stretch_of(world, 1, 1, orr_world_counts(world).links));
    return ORR_OK;
}

static orr_status measure_pyramid(orr_world *world, uint32_t base, quality *result) {
    const orr_pos top = body_of(world, orr_world_counts(world).bodies).pos;
    result->figures[0] = 1e3 * fabs(top.x - (10 + base / 2.0));
    result->figures[1] = 1e3 * (base - 0.5 - top.y);
    return ORR_OK;
}

#define PILE_FIGURES                                                                                                   \
    { "mean overlap, mm", "worst overlap, mm", "rms speed, m/s" }

const scenario scenarios[] = {
    {"pile", 10000, generate_pile, measure_pile, SCENARIO_TICKS, .figure_names = PILE_FIGURES},
    {"swarm", 10000, generate_swarm, measure_swarm, SCENARIO_TICKS, .figure_names = {"energy left"}},
    {"mixed", 10000, generate_mixed, measure_pile, SCENARIO_TICKS, .figure_names = PILE_FIGURES},
    {"cloth", 100, generate_cloth, measure_cloth, SCENARIO_TICKS, .sample_ticks = 1,
     .figure_names = {"worst stretch, %"}},
    {"pyramid", 100, generate_pyramid, measure_pyramid, SCENARIO_TICKS,
     .figure_names = {"top drift, mm", "top sag, mm"}},
    {"rope", 100, generate_loaded_rope, measure_rope, SCENARIO_TICKS, .sample_ticks = 1,
     .figure_names = {"worst stretch, %"}},
    {"cart_pole", 1, build_cart_poles, measure_cart_poles, 100 * SCENARIO_TICKS, .sample_ticks = SCENARIO_TICKS,
     .figure_names = {"worst joint gap, mm"}},
    {0},
};

const scenario *find_scenario(const char *text, uint32_t *size) {
    const size_t name_length = strcspn(text, ":");
    for (const scenario *found = scenarios; found->name; found++) {
        if (strlen(found->name) != name_length || strncmp(text, found->name, name_length) != 0) continue;
        *size = found->size;
        if (text[name_length] == '\0') return found;
        char *end;
        const long long given = strtoll(text + name_length + 1, &end, 10);
        const long long most = found->build == generate_cloth || found->build == generate_pyramid ? 1000 : 1000000;
        *size = (uint32_t)given;
        return *end == '\0' && given >= 1 && given <= most ? found : NULL;
    }
    return NULL;
}

orr_status scenario_steer(const scenario *scene, orr_world *world, long tick) {
    if (!scene->path) return ORR_OK;
    const orr_body_id id = orr_world_progress(world).last_body;
    orr_body_def def = body_of(world, id);
    def.goal = scene->path(tick);
    def.goal_ticks = 1;
    orr_status status;
    ORR_WITH_ROOM(status, world, orr_body_set(world, id, &def));
    return status;
}

bool scenario_measures_tick(const scenario *scene, long tick, long ticks) {
    return tick == ticks || (scene->sample_ticks > 0 && tick % scene->sample_ticks == 0);
}

double scenario_tick_weight(const scenario *scene, long tick, long ticks) {
    const long skipped = scene->skips_first_tick && ticks > 1 ? 1 : 0;
    return tick <= skipped ? 0.0 : 1.0 / (double)(ticks - skipped);
}
