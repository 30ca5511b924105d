// What holds in every world, over seeded random ones.
#include <stdlib.h>

#include "support/random_world.h"

/// @return The greatest speed.
static float check_finite_and_inside(orr_world *world) {
    float fastest = 0;
    const orr_bounds bounds = orr_world_settings(world).bounds;
    orr_view view;
    assert_int_equal(orr_view_acquire(world, &view), ORR_OK);
    for (uint32_t i = 0; i < view.count; i++) {
        if (view.flags[i] & ORR_BODY_GONE) continue;
        const float speed = hypotf(view.motion[i].vel.x, view.motion[i].vel.y);
        assert_below(speed, ORR_SPEED_MAX);
        fastest = fmaxf(fastest, speed);
        assert_near(view.motion[i].spin, 0, ORR_SPIN_MAX);
        assert_near(view.motion[i].angle, 0, PI);
        if (view.flags[i] & (ORR_BODY_STATIC | ORR_BODY_KINEMATIC)) continue;
        // A compound's origin need not be in any of its shapes.
        const double slack = body_of(world, view.id[i]).shape == ORR_COMPOUND ? 0.5 * sqrt(2) : 0;
        assert_between(view.pos[i].x, bounds.min.x - slack, bounds.max.x + slack);
        assert_between(view.pos[i].y, bounds.min.y - slack, bounds.max.y + slack);
    }
    assert_int_equal(orr_view_release(world, &view), ORR_OK);
    return fastest;
}

// Bodies and joints are dropped into each other here, at up to 85 m/s and with masses 1,000 times apart. A light body
// that is pinched may then shoot out, but a machine that is wedged must not.
static void state_stays_finite_and_inside_the_bounds(void **state) {
    int burst = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        rng source = {seed};
        orr_world *world = open_world();
        fill_at_random(world, &source, 30);
        const double dt = seed % 4 == 0 ? random_scale(&source, 1e-6, 1) : DT;
        float fastest = 0;
        for (int tick = 0; tick < 150; tick++) {
            random_command(world, &source);
            must_be_valid(world);
            must_step(world, dt);
            fastest = fmaxf(fastest, check_finite_and_inside(world));
        }
        burst += dt == DT && fastest > 400;
    }
    assert_below(burst, 5);
}

static void state_stays_finite_at_the_ends_of_every_range(void **state) {
    for (uint64_t seed = 0; seed < 60; seed++) {
        rng source = {seed};
        orr_world *world = open_world();
        const double side = random_scale(&source, 0.01, 1e5);
        CONFIGURE(world, (settings.bounds = (orr_bounds){true, 0, {0, 0}, {side, side}},
                          settings.gravity.y = (float)-random_scale(&source, 1e-3, 1e6)));
        for (uint32_t i = 1; i <= 8; i++) {
            orr_body_def def = ball(side * i / 9, random_in(&source, 0, side), 1, random_scale(&source, 1e-6, 1e9));
            def.radius = (float)random_scale(&source, 1e-3, 1e4);
            def.vel.x = (float)random_scale(&source, 1e-3, 1e4);
            def.restitution = (float)random_below(&source, 2);
            def.friction = (float)random_scale(&source, 1e-3, 1e3);
            if (i % 4 == 0) def.force.x = def.torque = def.attraction = (float)random_scale(&source, 1, 1e15);
            must_add(world, def);
            orr_link_def link = link_def((orr_link_kind)(i % 3), i, random_below(&source, i));
            link.length = (float)random_scale(&source, 1e-6, 3e5);
            link.frequency = (float)random_scale(&source, 1e-3, 1e6);
            if (seed % 2) link.compliance = (float)random_scale(&source, 1e-30, 1e6);
            if (seed % 3) must_link(world, link);
        }
        if (seed % 5 == 0) must_grab(world, 1, (orr_pos){-1e5, 1e5});
        const double dt = random_scale(&source, 1e-6, 1);
        for (int tick = 0; tick < 20; tick++) {
            must_step(world, dt);
            check_finite_and_inside(world);
            world = rebuilt(world);
        }
    }
}

/// Adds balls that overlap nothing.
static void scatter_balls(orr_world *world, rng *source, int count) {
    for (int i = 0; i < count; i++) {
        const orr_body_def def = random_ball(source);
        const orr_query region = {
            .mask = UINT32_MAX, .pos = def.pos, .radius = def.radius + (def.shape > ORR_PARTICLE ? 1.12f : 0.002f)};
        uint32_t found = 0;
        assert_int_equal(orr_world_query(world, &region, NULL, 0, &found), ORR_OK);
        if (found == 0 && fmax(fabs(def.pos.x - 4), fabs(def.pos.y - 4)) < 3.99 - region.radius) must_add(world, def);
    }
}

static void link_neighbours(orr_world *world, rng *source, orr_body_id first) {
    for (orr_body_id id = first; id < orr_world_progress(world).last_body; id++) {
        if (random_below(source, 3) == 0) must_link(world, link_def(id % 2 ? ORR_ROD : ORR_ROPE, id, id + 1));
    }
}

static void no_energy_comes_from_nowhere(void **state) {
    for (uint64_t seed = 0; seed < 40; seed++) {
        rng source = {seed};
        orr_world *world = open_world();
        fill_at_random(world, &source, 0);
        const orr_body_id first = orr_world_progress(world).last_body + 1;
        scatter_balls(world, &source, 40);
        if (seed % 2) link_neighbours(world, &source, first);
        // A hard landing stores energy in soft contacts for a moment, so it is held to the most of the last half
        // second.
        double recent[30];
        const double start = energy_of(world);
        for (size_t i = 0; i < COUNT(recent); i++) recent[i] = start;
        for (size_t tick = 0; tick < 300; tick++) {
            run_ticks(world, 1);
            double most = 0;
            for (size_t i = 0; i < COUNT(recent); i++) most = fmax(most, recent[i]);
            recent[tick % COUNT(recent)] = energy_of(world);
            assert_below(energy_of(world), fmin(most, start) + 0.002 * start);
        }
    }
}

static void momentum_is_kept_in_free_space(void **state) {
    for (uint64_t seed = 0; seed < 40; seed++) {
        rng source = {seed};
        orr_world *world = space_world();
        scatter_balls(world, &source, 60);
        if (seed % 2) link_neighbours(world, &source, 1);
        double scale = 0;
        for (orr_body_id id = 1; id <= orr_world_counts(world).bodies; id++)
            scale += body_of(world, id).mass * speed_of(world, id);
        const orr_totals start = orr_world_totals(world);
        run_ticks(world, 120);
        const orr_totals end = orr_world_totals(world);
        assert_true(end.kinetic < 0.9999 * start.kinetic); // Otherwise nothing has collided.
        assert_near(end.momentum_x, start.momentum_x, 1e-5 * scale);
        assert_near(end.momentum_y, start.momentum_y, 1e-5 * scale);
    }
}

enum { IDS = 512, SHAPES = 4 };

/// Follows the events of one step in a table of who touches, or is in, whom. It has a bit for each pair of shapes.
static int follow_events(const orr_world *world, uint32_t (*touching)[IDS], uint32_t (*inside)[IDS]) {
    uint32_t count = 0;
    const orr_event *events = orr_world_events(world, &count);
    for (const orr_event *event = events; count > 0 && event < events + count; event++) {
        if (event->kind > ORR_EVENT_LEAVE) continue;
        assert_true(event->shape_a >= ORR_NO_SHAPE && event->shape_a < SHAPES);
        assert_true(event->shape_b >= ORR_NO_SHAPE && event->shape_b < SHAPES);
        const uint32_t shapes = 1u << ((event->shape_a + 1) * (SHAPES + 1) + event->shape_b + 1);
        uint32_t *state =
            event->kind <= ORR_EVENT_SEPARATE ? &touching[event->a][event->b] : &inside[event->a][event->b];
        *state ^= shapes;
        assert_int_equal((*state & shapes) != 0, event->kind == ORR_EVENT_COLLIDE || event->kind == ORR_EVENT_ENTER);
    }
    return (int)count;
}

static void every_collide_has_its_separate_and_every_enter_its_leave(void **state) {
    static uint32_t touching[IDS][IDS];
    static uint32_t inside[IDS][IDS];
    int events = 0;
    for (uint64_t seed = 0; seed < 24; seed++) {
        rng source = {seed};
        orr_world *world = open_world();
        orr_world_report_contacts(world, true);
        fill_at_random(world, &source, 25);
        for (orr_body_id id = 1; id < 4; id++) EDIT(world, id, def.sensor = true);
        if (seed % 2) CONFIGURE(world, settings.air_drag = 6);
        for (int tick = 0; tick < 300; tick++) {
            if (tick < 50 || tick > 240) random_command(world, &source);
            run_ticks(world, 1);
            events += follow_events(world, touching, inside);
        }
        for (orr_body_id id = 1; id < IDS; id++) {
            orr_status status;
            ORR_WITH_ROOM(status, world, orr_body_remove(world, id));
        }
        run_ticks(world, 1);
        follow_events(world, touching, inside);
        for (int i = 0; i < IDS * IDS; i++) assert_false(touching[i / IDS][i % IDS] || inside[i / IDS][i % IDS]);
        assert_true(orr_world_asleep(world));
    }
    assert_true(events > 5000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(state_stays_finite_and_inside_the_bounds),
        cmocka_unit_test(state_stays_finite_at_the_ends_of_every_range),
        cmocka_unit_test(no_energy_comes_from_nowhere),
        cmocka_unit_test(momentum_is_kept_in_free_space),
        cmocka_unit_test(every_collide_has_its_separate_and_every_enter_its_leave),
    };
    return RUN_LONG_SUITE(tests);
}
