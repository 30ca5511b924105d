// How the engine's costs scale. Each figure is a ratio of two CPU times that are taken in turn in the same run.
// Most worlds are left for the end of the process to free.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "generated.h"
#include "scenarios.h"

enum { ROUNDS = 5 };

static void check(orr_status status) {
    if (status == ORR_OK) return;
    fprintf(stderr, "scaling: %s\n", orr_status_text(status));
    exit(1);
}

#define MUST(world, call)                                                                                              \
    do {                                                                                                               \
        orr_status status;                                                                                             \
        ORR_WITH_ROOM(status, world, call);                                                                            \
        check(status);                                                                                                 \
    } while (0)

static orr_world *empty_world(void) {
    const orr_world_def def = orr_world_def_default();
    orr_world *world = NULL;
    check(orr_world_create(&def, &world));
    return world;
}

/// Steps a world. @return The CPU time of a tick, in ms.
static double run(orr_world *world, int ticks) {
    const double start = cpu_seconds();
    for (int tick = 0; tick < ticks; tick++) MUST(world, orr_world_step(world, SCENARIO_DT));
    return 1e3 * (cpu_seconds() - start) / ticks;
}

static orr_world *pile_after(uint32_t count, int ticks) {
    orr_world *world = empty_world();
    check(generate_pile(world, count));
    if (ticks > 0) run(world, ticks);
    return world;
}

static void add(orr_world *world, const orr_body_def *def) {
    orr_body_id id;
    MUST(world, orr_body_add(world, def, &id));
}

/// Runs two worlds in turns, so that a noisy machine slows both alike.
static void compare_worlds(const char *what, orr_world *first, orr_world *second, double scale) {
    double sums[2] = {0};
    for (int done = 0; done < SCENARIO_TICKS; done += 20) {
        sums[0] += run(first, 20) * 20 / SCENARIO_TICKS;
        sums[1] += run(second, 20) * 20 / SCENARIO_TICKS;
    }
    printf("%-58s %7.3f  (%.4f and %.4f ms a tick)\n", what, scale * sums[0] / sums[1], sums[0], sums[1]);
}

static void compare_sleep(void) {
    orr_world *sleeping = pile_after(10000, 0);
    orr_settings settings = orr_world_settings(sleeping);
    settings.sleep = true;
    MUST(sleeping, orr_world_configure(sleeping, &settings));
    orr_body_def flyer = orr_body_def_default();
    flyer.pos = (orr_pos){5, 25};
    flyer.vel.x = 10;
    flyer.gravity_scale = flyer.friction = 0;
    flyer.restitution = 1;
    add(sleeping, &flyer);
    int ticks = 0;
    for (; orr_world_counts(sleeping).awake > 1 && ticks < 3600; ticks++) run(sleeping, 1);
    printf("pile 10,000 has %u awake after %.1f s\n", orr_world_counts(sleeping).awake, ticks * SCENARIO_DT);
    compare_worlds("sleeping pile and a flying ball, over the awake pile", sleeping, pile_after(10000, ticks), 1);
}

/// Builds two piles of 5,000, each in a trough of its own.
static orr_world *two_clusters(double apart) {
    orr_world *model = pile_after(5000, 0);
    orr_world *world = empty_world();
    orr_settings settings = orr_world_settings(model);
    const orr_vec2 corner = {(float)settings.bounds.max.x, (float)settings.bounds.max.y};
    settings.bounds.enabled = false;
    MUST(world, orr_world_configure(world, &settings));
    for (int cluster = 0; cluster < 2; cluster++) {
        orr_body_def def = orr_body_def_default();
        def.shape = ORR_CHAIN;
        def.type = ORR_STATIC;
        def.pos.x = cluster * apart;
        def.points = (const orr_vec2[]){{0, corner.y}, {0, 0}, {corner.x, 0}, corner};
        def.point_count = 4;
        add(world, &def);
        for (orr_body_id id = 1; orr_body_get(model, id, &def, NULL) == ORR_OK; id++) {
            def.pos.x += cluster * apart;
            add(world, &def);
        }
    }
    return world;
}

/// Casts rays of 2 m from all over a pile and just above it. @return The CPU time of a ray, in microseconds.
static double time_rays(orr_world *world) {
    enum { RAYS = 50000 };
    const orr_pos corner = orr_world_settings(world).bounds.max;
    const double start = cpu_seconds();
    for (int i = 0; i < RAYS; i++) {
        const orr_pos from = {corner.x * fmod(i * 0.7548776662, 1.0), 0.4 * corner.y * fmod(i * 0.5698402910, 1.0)};
        orr_ray_hit hit;
        check(orr_world_raycast(world, from, (orr_pos){from.x + 2 * cos(i), from.y + 2 * sin(i)}, UINT32_MAX, &hit));
    }
    return 1e6 * (cpu_seconds() - start) / RAYS;
}

static void compare_sizes(void) {
    orr_world *large = pile_after(100000, 0);
    orr_world *usual = pile_after(10000, 0);
    compare_worlds("time a body, pile 100,000 over pile 10,000", large, usual, 0.1);
    printf("bytes a body: %zu in pile 100,000; %zu in pile 10,000\n", orr_world_counts(large).bytes / 100000,
           orr_world_counts(usual).bytes / 10000);
    orr_world *small = pile_after(1000, SCENARIO_TICKS);
    double best[] = {INFINITY, INFINITY};
    for (int round = 0; round < 2 * ROUNDS; round++)
        best[round % 2] = fmin(best[round % 2], time_rays(round % 2 ? small : large));
    printf("%-58s %7.3f  (%.3f and %.3f us)\n", "raycast, pile 100,000 over pile 1,000", best[0] / best[1], best[0],
           best[1]);
}

static void show_overlapping(void) {
    orr_world *world = empty_world();
    orr_body_def def = orr_body_def_default();
    def.radius = 0.1f;
    for (int i = 0; i < 10000; i++) add(world, &def);
    const double first = run(world, 1);
    const double early = run(world, 59);
    printf(
        "10,000 balls on one spot: %.0f ms the first tick, %.0f ms a tick in that second, %.0f in the next; %zu MiB\n",
        first, early, run(world, 60), orr_world_counts(world).bytes >> 20);
}

static orr_body_id last_body(const orr_world *world) {
    return orr_world_progress(world).last_body;
}

static orr_body_def ball_at(double x, double y, orr_body_type type) {
    orr_body_def def = orr_body_def_default();
    def.pos = (orr_pos){x, y};
    def.radius = 0.1f;
    def.type = type;
    return def;
}

static void add_ball(orr_world *world, double x, double y, orr_body_type type) {
    const orr_body_def def = ball_at(x, y, type);
    add(world, &def);
}

static void join(orr_world *world, orr_body_id a, orr_body_id b) {
    orr_link_def def = orr_link_def_default();
    def.a = a;
    def.b = b;
    orr_link_id id;
    MUST(world, orr_link_add(world, &def, &id));
}

static void build_rope(orr_world *world, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        add_ball(world, 0.25 * i, 0, ORR_DYNAMIC);
        if (i > 0) join(world, i, i + 1);
    }
}

static void build_star(orr_world *world, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        add_ball(world, 0.25 * i, 0, i == 0 ? ORR_STATIC : ORR_DYNAMIC);
        if (i > 0) join(world, 1, i + 1);
    }
}

static void build_grabbed(orr_world *world, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        add_ball(world, 0.25 * i, 0, ORR_DYNAMIC);
        orr_grab_def def = orr_grab_def_default();
        def.body = i + 1;
        orr_grab_id id;
        MUST(world, orr_grab_add(world, &def, &id));
    }
}

static void build_pegs(orr_world *world, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) add_ball(world, i % 256, floor(i / 256.0), ORR_STATIC);
}

/// Each ball sleeps on a peg of its own, and another hangs from that.
static void build_sleepers(orr_world *world, uint32_t count) {
    for (uint32_t i = 0; i < count / 3; i++) {
        for (int k = 0; k < 3; k++)
            add_ball(world, i % 256, floor(i / 256.0) + (const double[]){0, 0.2, -0.3}[k],
                     k ? ORR_DYNAMIC : ORR_STATIC);
        join(world, 3 * i + 1, 3 * i + 3);
    }
    while (!orr_world_asleep(world)) run(world, 1);
}

typedef void world_builder(orr_world *world, uint32_t count);

/// Makes some edits. @return The CPU time of each, in microseconds.
typedef double edit_timer(orr_world *world);

static double time_removals(orr_world *world) {
    const double start = cpu_seconds();
    for (orr_body_id id = last_body(world); id > 0; id--) MUST(world, orr_body_remove(world, id));
    return 1e6 * (cpu_seconds() - start) / (double)last_body(world);
}

enum { EDITED_TICKS = 10000 }; ///< This is enough to include the compaction and the sorts that the edits cause.

static double time_bullets(orr_world *world) {
    run(world, 1);
    const double start = cpu_seconds();
    for (int tick = 0; tick < EDITED_TICKS; tick++) {
        add_ball(world, -10, 0, ORR_DYNAMIC);
        MUST(world, orr_world_step(world, SCENARIO_DT));
        MUST(world, orr_body_remove(world, last_body(world)));
    }
    return 1e6 * (cpu_seconds() - start) / EDITED_TICKS;
}

static double time_static_moves(orr_world *world) {
    add_ball(world, -10, 0, ORR_STATIC);
    run(world, 1);
    const double start = cpu_seconds();
    for (int tick = 0; tick < EDITED_TICKS; tick++) {
        const orr_body_def def = ball_at(-10, 0.01 * (tick % 100), ORR_STATIC);
        MUST(world, orr_body_set(world, last_body(world), &def));
        MUST(world, orr_world_step(world, SCENARIO_DT));
    }
    return 1e6 * (cpu_seconds() - start) / EDITED_TICKS;
}

static void compare_edits(const char *what, world_builder *build, edit_timer *time_edits) {
    double times[2];
    for (int i = 0; i < 2; i++) {
        orr_world *world = empty_world();
        build(world, i == 0 ? 32000 : 2000);
        times[i] = time_edits(world);
        orr_world_destroy(world);
    }
    printf("%-58s %7.3f  (%.3f and %.3f us)\n", what, times[0] / times[1], times[0], times[1]);
}

static void compare_all_edits(void) {
    puts("each edit among 32,000 bodies, over the same among 2,000:");
    compare_edits("  removing the beads of a rope", build_rope, time_removals);
    compare_edits("  removing bodies that hang from one", build_star, time_removals);
    compare_edits("  removing grabbed bodies", build_grabbed, time_removals);
    compare_edits("  removing sleepers", build_sleepers, time_removals);
    compare_edits("  a bullet added, a tick, and its removal, among sleepers", build_sleepers, time_bullets);
    compare_edits("  the same among static bodies", build_pegs, time_bullets);
    compare_edits("  a static body moved, and a tick, among sleepers", build_sleepers, time_static_moves);
}

int main(void) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    compare_sizes();
    compare_sleep();
    compare_worlds("two piles 50 km apart, over the same side by side", two_clusters(5e4), two_clusters(30), 1);
    compare_all_edits();
    show_overlapping();
    return 0;
}
