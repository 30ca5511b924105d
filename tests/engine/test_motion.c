// The laws of one body: falling, resting, rolling, drag and pushes.
#include "support/worlds.h"

static const double origins[] = {0.0, 5e4};

// Semi-implicit Euler is ahead of g t^2 / 2 by g h t / 2, and by no more.
static void free_fall_gains_g_each_second(void **state) {
    FOR_MASSES_AND_RADII(mass, radius) {
        orr_world *world = open_world();
        const orr_body_id id = must_add(world, ball(0, 0, radius, mass));
        run_seconds(world, 2);
        assert_percent(body_of(world, id).vel.y, -2 * G, 0.001);
        assert_between(-body_of(world, id).pos.y - 2 * G, 0, 1.01 * G / 240);
    }
}

static orr_world *floor_at(double origin) {
    orr_world *world = floor_world();
    CONFIGURE(world, (settings.bounds.min.y = origin, settings.bounds.max.y = origin + 1));
    return world;
}

static void dropped_ball_comes_to_rest_at_its_radius_and_sleeps(void **state) {
    for (size_t i = 0; i < COUNT(origins); i++) {
        FOR_MASSES_AND_RADII(mass, radius) {
            const double origin = origins[i];
            orr_world *world = floor_at(origin);
            orr_body_def def = ball(origin, origin + radius + 2, radius, mass);
            def.restitution = 0.5f;
            const orr_body_id id = must_add(world, def);
            run_seconds(world, 2.2); // It bounces for (1 + e) / (1 - e) times the 0.64 s of its fall.
            assert_near(body_of(world, id).pos.y, origin + radius, 1e-3);
            assert_below(speed_of(world, id), 1e-3);
            assert_false(orr_world_asleep(world));
            run_seconds(world, 0.9);
            assert_true(orr_world_asleep(world));
            assert_near(body_of(world, id).pos.y, origin + radius, 1e-3);
        }
    }
}

static void ball_rests_on_a_ball(void **state) {
    for (size_t i = 0; i < COUNT(origins); i++) {
        FOR_MASSES_AND_RADII(mass, radius) {
            const double origin = origins[i];
            orr_world *world = floor_at(origin);
            must_add(world, ball(origin, origin + radius, radius, mass));
            const orr_body_id top = must_add(world, ball(origin, origin + 3 * radius + 1, radius, mass));
            run_seconds(world, 1.2);
            assert_near(body_of(world, top).pos.y, origin + 3 * radius, 1e-3);
            assert_below(speed_of(world, top), 1e-3);
            run_seconds(world, 1);
            assert_true(orr_world_asleep(world));
        }
    }
}

// Friction acts at the floor, so angular momentum about a point on it is kept: m v0 r = m v r + (m r^2 / 2) v / r.
static void sliding_disc_ends_up_rolling_at_two_thirds_of_its_speed(void **state) {
    for (size_t i = 0; i < COUNT(origins); i++) {
        FOR_MASSES_AND_RADII(mass, radius) {
            orr_world *world = floor_at(origins[i]);
            const orr_body_id id = must_add(world, moving(ball(origins[i], origins[i] + radius, radius, mass), 3, 0));
            run_seconds(world, 1);
            assert_percent(body_of(world, id).vel.x, 2.0, 1);
            assert_percent(body_of(world, id).spin, -2.0 / radius, 1);
        }
    }
}

// The torque c r m g acts on the inertia 3 m r^2 / 2 about the floor, so the disc slows by 2 c g / 3.
static void rolling_resistance_stops_a_disc_and_never_reverses_it(void **state) {
    for (size_t i = 0; i < COUNT(origins); i++) {
        FOR_MASSES_AND_RADII(mass, radius) {
            orr_world *world = floor_at(origins[i]);
            orr_body_def def = moving(ball(origins[i], origins[i] + radius, radius, mass), 1, 0);
            def.spin = (float)(-1 / radius);
            def.rolling_resistance = 0.1f;
            const orr_body_id id = must_add(world, def);
            run_seconds(world, 1);
            assert_near(body_of(world, id).vel.x, 1 - 2 * 0.1 * G / 3, 0.005);
            for (int tick = 0; tick < 120; tick++) {
                run_ticks(world, 1);
                assert_above(body_of(world, id).vel.x, -1e-5);
            }
            assert_true(is_asleep(world, id));
        }
    }
}

static void air_drag_decays_speed_exponentially(void **state) {
    FOR_MASSES_AND_RADII(mass, radius) {
        orr_world *world = space_world();
        CONFIGURE(world, settings.air_drag = 0.7f);
        orr_body_def def = moving(ball(5e4, 0, radius, mass), 10, 0);
        def.spin = 4;
        const orr_body_id usual = must_add(world, def);
        def.pos.y = 10;
        def.drag = 2;
        def.spin_drag = 0;
        const orr_body_id own = must_add(world, def);
        run_seconds(world, 2);
        assert_percent(body_of(world, usual).vel.x, 10 * exp(-1.4), 0.01);
        assert_percent(body_of(world, usual).spin, 4 * exp(-1.4), 0.01);
        assert_percent(body_of(world, own).vel.x, 10 * exp(-4), 0.01);
        assert_percent(body_of(world, own).spin, 4, 0.01);
    }
}

static void push_at_a_point_gives_velocity_and_spin(void **state) {
    FOR_MASSES_AND_RADII(mass, radius) {
        orr_world *world = space_world();
        const orr_body_id id = must_add(world, ball(1, 2, radius, mass));
        const orr_vec2 impulse = {(float)(3 * mass), (float)mass};
        must(world, orr_body_push(world, id, impulse, &(orr_pos){1, 2 + radius / 2}, 0));
        run_ticks(world, 1);
        assert_percent(body_of(world, id).vel.x, 3, 0.001);
        assert_percent(body_of(world, id).vel.y, 1, 0.001);
        assert_percent(body_of(world, id).spin, -(radius / 2) * 3 * mass / (mass * radius * radius / 2), 0.001);
    }
}

static void force_and_torque_hold_until_replaced(void **state) {
    orr_world *world = space_world();
    const orr_body_id id = must_add(world, ball(0, 0, 0.5, 2));
    EDIT(world, id, (def.force = (orr_vec2){4, 0}, def.torque = 1));
    run_seconds(world, 2);
    assert_percent(body_of(world, id).vel.x, 4, 0.01);
    assert_percent(body_of(world, id).spin, 8, 0.01);
    assert_near(body_of(world, id).angle, 8 - 2 * PI, 0.02);
}

static void puck_with_ground_friction_stops_after_v2_over_2a(void **state) {
    FOR_MASSES_AND_RADII(mass, radius) {
        orr_world *world = space_world();
        orr_body_def def = moving(ball(0, 0, radius, mass), 3, 4);
        def.ground_friction = 2;
        def.spin = 1;
        const orr_body_id id = must_add(world, def);
        run_seconds(world, 4);
        assert_percent(body_of(world, id).pos.x, 0.6 * 25 / 4, 1);
        assert_percent(body_of(world, id).pos.y, 0.8 * 25 / 4, 1);
        assert_true(is_asleep(world, id));
    }
}

static void max_speed_caps_a_fall(void **state) {
    orr_world *world = open_world();
    orr_body_def def = ball(0, 0, 0.5, 1);
    def.max_speed = 2;
    const orr_body_id id = must_add(world, def);
    run_seconds(world, 1);
    const double height = body_of(world, id).pos.y;
    run_seconds(world, 1);
    assert_between(speed_of(world, id), 1.9999, 2);
    assert_percent(height - body_of(world, id).pos.y, 2, 0.01);
}

// v = sqrt(G M / r), and T = 2 pi sqrt(r^3 / G M).
static void circular_orbit_keeps_its_radius_and_has_keplers_period(void **state) {
    const double radii[] = {2, 5};
    for (size_t i = 0; i < COUNT(radii); i++) {
        const double r = radii[i];
        const double period = 2 * PI * sqrt(r * r * r / 200);
        orr_world *world = space_world();
        orr_body_def def = ball(0, 0, 1, 1);
        def.type = ORR_STATIC;
        def.attraction = 200;
        const orr_body_id sun = must_add(world, def);
        const orr_body_id planet = must_add(world, moving(ball(r, 0, 0.1, 1), 0, sqrt(200 / r)));
        double turned = 0;
        int ticks = 0;
        for (orr_pos last = {r, 0}; turned < 200 * PI; ticks++) {
            run_ticks(world, 1);
            const orr_pos now = body_of(world, planet).pos;
            turned += atan2(last.x * now.y - last.y * now.x, last.x * now.x + last.y * now.y);
            last = now;
            assert_percent(distance_between(world, sun, planet), r, 0.5);
        }
        assert_percent(ticks * DT * 2 * PI / turned, period, 0.1);
        assert_percent(energy_of(world), -200 / (2 * r), 0.1);
    }
}

static void body_that_leaves_the_range_is_removed_with_its_links(void **state) {
    orr_world *world = space_world();
    const orr_body_id runaway = must_add(world, moving(ball(ORR_COORD_MAX - 1, 0, 0.5, 1), 100, 0));
    const orr_body_id behind = must_add(world, ball(ORR_COORD_MAX - 20, 0, 0.5, 1));
    orr_link_def rope = link_def(ORR_ROPE, runaway, behind);
    rope.length = 100;
    must_link(world, rope);
    run_ticks(world, 1);
    orr_event event;
    assert_int_equal(count_events(world, ORR_EVENT_BODY_REMOVED, &event), 1);
    assert_int_equal(event.id, runaway);
    assert_int_equal(count_events(world, ORR_EVENT_LINK_REMOVED, NULL), 1);
    assert_int_equal(orr_world_counts(world).bodies, 1);
    assert_int_equal(orr_world_counts(world).links, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(free_fall_gains_g_each_second),
        cmocka_unit_test(dropped_ball_comes_to_rest_at_its_radius_and_sleeps),
        cmocka_unit_test(ball_rests_on_a_ball),
        cmocka_unit_test(sliding_disc_ends_up_rolling_at_two_thirds_of_its_speed),
        cmocka_unit_test(rolling_resistance_stops_a_disc_and_never_reverses_it),
        cmocka_unit_test(air_drag_decays_speed_exponentially),
        cmocka_unit_test(push_at_a_point_gives_velocity_and_spin),
        cmocka_unit_test(force_and_torque_hold_until_replaced),
        cmocka_unit_test(puck_with_ground_friction_stops_after_v2_over_2a),
        cmocka_unit_test(max_speed_caps_a_fall),
        cmocka_unit_test(circular_orbit_keeps_its_radius_and_has_keplers_period),
        cmocka_unit_test(body_that_leaves_the_range_is_removed_with_its_links),
    };
    return RUN_ON_EVERY_KERNEL(tests);
}
