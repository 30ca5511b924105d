// The laws of bodies that collide: bounces, cradles, tunnelling and crushes.
#include "generated.h"
#include "support/worlds.h"

static void head_on_collisions_follow_the_textbook(void **state) {
    const double restitutions[] = {1, 0.5, 0};
    for (size_t i = 0; i < 3 * COUNT(restitutions); i++) {
        FOR_MASSES_AND_RADII(mass, radius) {
            const double other = test_masses[i / 3];
            const double e = restitutions[i % 3];
            orr_world *world = space_world();
            orr_body_def def = moving(ball(0, 0, radius, mass), 3, 0);
            def.restitution = (float)e;
            const orr_body_id a = must_add(world, def);
            const orr_body_id b = must_add(world, moving(ball(2 * radius + 0.51, 0, radius, other), -1, 0));
            run_seconds(world, 0.5);
            const double centre = (3 * mass - other) / (mass + other);
            assert_near(body_of(world, a).vel.x, centre - e * 4 * other / (mass + other), 1e-3);
            assert_near(body_of(world, b).vel.x, centre + e * 4 * mass / (mass + other), 1e-3);
            assert_near(orr_world_totals(world).momentum_x, 3 * mass - other, 1e-5 * (3 * mass + other));
        }
    }
}

/// The height that a ball's bottom would reach from its present state.
static double peak_of(const orr_world *world, orr_body_id id) {
    const orr_body_def def = body_of(world, id);
    return def.pos.y - def.radius + pow(def.vel.y - G / 480, 2) / (2 * G);
}

static double run_to_next_peak(orr_world *world, orr_body_id id) {
    while (body_of(world, id).vel.y <= 0) run_ticks(world, 1);
    while (body_of(world, id).vel.y > 0) run_ticks(world, 1);
    return peak_of(world, id);
}

static void each_bounce_peaks_at_e_squared_of_the_last(void **state) {
    const double restitutions[] = {0.3, 0.6, 0.8, 0.95};
    for (size_t i = 0; i < COUNT(restitutions); i++) {
        FOR_MASSES_AND_RADII(mass, radius) {
            const double e = restitutions[i];
            orr_world *world = floor_world();
            orr_body_def def = ball(0, radius + 5, radius, mass);
            def.restitution = (float)e;
            const orr_body_id id = must_add(world, def);
            for (double last = 5; e * e * last > 0.1;) {
                const double peak = run_to_next_peak(world, id);
                assert_percent(peak, e * e * last, 1);
                last = peak;
            }
        }
    }
}

static void elastic_ball_keeps_its_height_for_100_bounces(void **state) {
    const double heights[] = {0.11, 1, 3};
    for (size_t i = 0; i < COUNT(heights); i++) {
        orr_world *world = i == 1 ? open_world() : floor_world();
        if (i == 1) must_add(world, static_box(0, -1, 10, 2));
        const orr_body_id id =
            must_add(world, elastic_ball(0, test_radii[i] + heights[i], test_radii[i], test_masses[i]));
        for (int bounce = 0; bounce < 100; bounce++) assert_percent(run_to_next_peak(world, id), heights[i], 1);
    }
}

static void swarm_keeps_its_energy(void **state) {
    orr_world *world = open_world();
    assert_int_equal(generate_swarm(world, 400), ORR_OK);
    const double energy = energy_of(world);
    run_seconds(world, 10);
    assert_percent(energy_of(world), energy, 0.01);
}

static void cradle_sends_out_as_many_balls_as_came_in(void **state) {
    for (int variant = 0; variant < 8; variant++) {
        FOR_MASSES_AND_RADII(mass, radius) {
            const int incoming = 1 + variant % 2;
            const double pitch = 2 * radius + (variant & 2 ? 1e-3 : 0);
            const bool sleeping = variant & 4;
            orr_world *world = space_world();
            for (int i = 0; i < 5; i++)
                must_add(world, elastic_ball(i * pitch - (i < incoming ? 0.31 : 0), 0, radius, mass));
            if (sleeping) run_seconds(world, 1.5);
            assert_true(is_asleep(world, 5) == sleeping);
            for (int i = 0; i < incoming; i++) EDIT(world, i + 1, def.vel.x = 2);
            run_seconds(world, 0.5);
            for (int i = 0; i < 5; i++) assert_near(body_of(world, i + 1).vel.x, i >= 5 - incoming ? 2 : 0, 0.002);
        }
    }
}

static void nothing_leaves_the_bounds_at_any_speed(void **state) {
    rng source = {1};
    for (int variant = 0; variant < 12; variant++) {
        orr_world *world = open_world();
        CONFIGURE(world,
                  (settings.bounds = (orr_bounds){true, 0, {0, 0}, {3, 2}}, settings.substeps = variant < 9 ? 4 : 1));
        for (int i = 0; i < 6; i++) {
            const double speed = variant % 3 == 0 ? 1000 : 9999;
            const double angle = random_in(&source, 0, 2 * PI);
            orr_body_def def =
                i == 0 ? particle(0.2, 1, 1) : ball(0.2 + 0.5 * i, 1, 0.05, random_scale(&source, 1e-3, 1e3));
            def.restitution = (float)(variant / 3 % 3) / 2;
            must_add(world, moving(def, speed * cos(angle), speed * sin(angle)));
        }
        for (int tick = 0; tick < 30; tick++) {
            run_ticks(world, 1);
            for (orr_body_id id = 1; id <= 6; id++) {
                const orr_body_def def = body_of(world, id);
                assert_near(def.pos.x, 1.5, 1.5 - 0.65 * def.radius);
                assert_near(def.pos.y, 1.0, 1.0 - 0.65 * def.radius);
                assert_below(speed_of(world, id), ORR_SPEED_MAX);
            }
        }
    }
}

static const orr_vec2 cage[] = {{-2, -2}, {2, -2}, {2, 2}, {-2, 2}};

static orr_world *caged_world(void) {
    orr_world *world = open_world();
    orr_body_def def = static_points(ORR_CHAIN, cage, 4);
    def.loop = true;
    must_add(world, def);
    return world;
}

static void run_within_cage(orr_world *world, orr_body_id id, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        run_ticks(world, 1);
        assert_near(body_of(world, id).pos.x, 0, 2);
        assert_near(body_of(world, id).pos.y, 0, 2);
    }
}

static void fast_ball_or_particle_never_crosses_a_segment(void **state) {
    rng source = {2};
    for (int shot = 0; shot < 120; shot++) {
        orr_world *world = caged_world();
        const double angle = shot < 8 ? shot * PI / 4 : random_in(&source, 0, 2 * PI);
        const double speed = shot % 2 ? 1000 : random_scale(&source, 1, 9999);
        orr_body_def def = shot % 5 == 4 ? particle(0, 0, 1) : ball(0, 0, 0.05, test_masses[shot % 3]);
        def.restitution = (float)(shot / 3 % 3) / 2;
        run_within_cage(world, must_add(world, moving(def, speed * cos(angle), speed * sin(angle))), 40);
    }
}

static void ball_dragged_by_a_rod_never_crosses_a_segment(void **state) {
    for (int variant = 0; variant < 12; variant++) {
        orr_world *world = caged_world();
        const orr_body_id id = must_add(world, ball(0, 0, 0.05, 1));
        const double speed = variant % 3 == 0 ? 3 : variant % 3 == 1 ? 50 : 1000;
        orr_body_def tug = ball(4, variant < 6 ? 0 : 3, 0.05, 1000);
        if (variant % 2) tug.type = ORR_KINEMATIC;
        must_link(world, link_def(ORR_ROD, id, must_add(world, moving(tug, speed, 0))));
        run_within_cage(world, id, 90);
    }
}

static void ball_at_100_m_s_never_passes_through_another(void **state) {
    for (int shot = 0; shot < 40; shot++) {
        FOR_MASSES_AND_RADII(mass, radius) {
            orr_world *world = space_world();
            const orr_body_id target = must_add(world, ball(5 + 0.043 * shot, 0, radius, mass));
            if (shot % 2) run_seconds(world, 1.1);
            const orr_body_id bullet = must_add(world, moving(ball(0, 0, 0.05, 1), 100, 0));
            run_ticks(world, 12);
            assert_above(body_of(world, target).pos.x - body_of(world, bullet).pos.x, radius + 0.04);
            assert_percent(body_of(world, target).vel.x, 100 / (1 + mass), 0.1);
        }
    }
}

static void ball_that_misses_by_a_centimetre_flies_on_untouched(void **state) {
    rng source = {3};
    for (int shot = 0; shot < 300; shot++) {
        const double radius = test_radii[shot % 3];
        const double other = test_radii[shot / 3 % 3];
        const double speed = random_scale(&source, 2, 1000);
        orr_world *world = space_world();
        orr_body_def def = shot % 4 == 0 ? static_box(0, 0, 1, 2 * other) : ball(0, 0, other, 1);
        if (shot % 4 == 1) def.type = ORR_STATIC;
        const orr_body_id target = must_add(world, def);
        def = moving(ball(-5 - random_in(&source, 0, 1), radius + other + 0.01, radius, 1), speed, 0);
        def.restitution = (float)(shot / 4 % 2);
        const orr_body_id id = must_add(world, def);
        while (body_of(world, id).pos.x < 5) run_ticks(world, 1);
        assert_true(body_of(world, id).vel.x == def.vel.x && body_of(world, id).vel.y == 0);
        assert_true(speed_of(world, target) == 0);
    }
}

static void ball_sliding_over_tiles_feels_no_seam(void **state) {
    const double speeds[] = {0.5, 3, 10, 30, 100, 1000};
    for (size_t i = 0; i < 3 * COUNT(speeds); i++) {
        for (size_t r = 0; r < COUNT(test_radii); r++) {
            const double speed = speeds[i / 3];
            const double width = speed < 1 ? 0.125 : speed < 200 ? 1 : 4;
            orr_world *world = open_world();
            lay_tiles(world, (int)(i % 3), width);
            orr_body_def def = moving(ball(0.4 * width, test_radii[r], test_radii[r], 1), speed, 0);
            def.friction = 0;
            def.restitution = r == 1 ? 0.8f : 0;
            const orr_body_id id = must_add(world, def);
            for (int tick = 0; tick < 120 && body_of(world, id).pos.x + speed * DT < 59 * width; tick++) {
                run_ticks(world, 1);
                assert_near(body_of(world, id).pos.y, test_radii[r], 1e-3);
                assert_below(body_of(world, id).vel.y, 0.01);
                assert_percent(body_of(world, id).vel.x, speed, 0.1);
            }
        }
    }
}

static void hundred_kilograms_on_one_sink_under_5_mm(void **state) {
    FOR_MASSES_AND_RADII(mass, radius) {
        orr_world *world = floor_world();
        must_add(world, ball(0, radius, radius, mass));
        const orr_body_id top = must_add(world, ball(0, 3 * radius, radius, 100 * mass));
        run_seconds(world, 5);
        assert_near(body_of(world, top).pos.y, 3 * radius, 5e-3);
    }
}

static void tonne_never_passes_through_a_gram(void **state) {
    for (size_t i = 0; i < COUNT(test_radii); i++) {
        const double radius = test_radii[i];
        orr_world *world = floor_world();
        const orr_body_id light = must_add(world, ball(0, radius, radius, 1e-3));
        const orr_body_id heavy = must_add(world, ball(0, 3 * radius + 1, radius, 1e3));
        for (int tick = 0; tick < 300; tick++) {
            run_ticks(world, 1);
            assert_above(distance_between(world, light, heavy), 2 * radius - 0.021);
        }
        assert_below(speed_of(world, heavy), 0.05);
    }
}

// The gram takes thousands of impacts to turn the tonne round, so both are frozen for many substeps.
static void elastic_cluster_gains_no_energy_while_it_is_frozen(void **state) {
    orr_world *world = floor_world();
    must_add(world, elastic_ball(0, 0.5, 0.5, 1e-3));
    must_add(world, elastic_ball(0, 1.6, 0.5, 1e3));
    for (int tick = 0; tick < 120; tick++) {
        run_ticks(world, 1);
        assert_below(orr_world_totals(world).kinetic, 1.05 * 1e3 * G * 0.1);
    }
}

static void bodies_added_on_one_spot_part_gently(void **state) {
    const int counts[] = {2, 5, 20, 100};
    for (size_t i = 0; i < 2 * COUNT(counts); i++) {
        for (size_t r = 0; r < COUNT(test_radii); r++) {
            const int count = counts[i / 2];
            orr_world *world = space_world();
            for (int k = 0; k < count; k++) {
                orr_body_def def = ball(0, 0, test_radii[r], test_masses[r]);
                def.restitution = (float)(i % 2);
                must_add(world, def);
            }
            for (int tick = 0; tick < (count == 2 ? 240 : 60); tick++) {
                run_ticks(world, 1);
                for (int k = 1; k <= count; k++) assert_below(speed_of(world, k), 3);
            }
            if (count == 2) assert_near(distance_between(world, 1, 2), 2 * test_radii[r], 2e-3);
        }
    }
}

static void bodies_on_one_spot_keep_only_their_deepest_contacts(void **state) {
    orr_world *world = space_world();
    for (int i = 0; i < 600; i++) must_add(world, ball(0, 0, 0.1, 1));
    run_ticks(world, 3);
    assert_true(orr_world_counts(world).contacts_skipped > 100000);
    assert_true(orr_world_counts(world).bytes < (size_t)600 * 8192);
}

static void collide_tells_speed_impulse_point_and_normal_once(void **state) {
    const double restitutions[] = {0, 0.5};
    for (size_t i = 0; i < COUNT(restitutions); i++) {
        orr_world *world = floor_world();
        orr_world_report_contacts(world, true);
        orr_body_def def = ball(2, 5, 0.5, 3);
        def.restitution = (float)restitutions[i];
        const orr_body_id id = must_add(world, def);
        orr_event event = {0};
        int collisions = 0;
        int separations = 0;
        for (int tick = 0; tick < 90; tick++) {
            run_ticks(world, 1);
            collisions += count_events(world, ORR_EVENT_COLLIDE, &event);
            separations += count_events(world, ORR_EVENT_SEPARATE, NULL);
        }
        assert_int_equal(collisions, 1);
        assert_int_equal(separations, i);
        assert_true(event.a == id && event.b == 0);
        assert_percent(event.speed, sqrt(2 * G * 4.5), 1);
        assert_percent(event.impulse, 3 * (1 + restitutions[i]) * sqrt(2 * G * 4.5), 2);
        assert_near(event.point.x, 2, 1e-6);
        assert_near(event.point.y, 0, 0.04);
        assert_near(event.normal.y, -1, 1e-6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(head_on_collisions_follow_the_textbook),
        cmocka_unit_test(each_bounce_peaks_at_e_squared_of_the_last),
        cmocka_unit_test(elastic_ball_keeps_its_height_for_100_bounces),
        cmocka_unit_test(swarm_keeps_its_energy),
        cmocka_unit_test(cradle_sends_out_as_many_balls_as_came_in),
        cmocka_unit_test(nothing_leaves_the_bounds_at_any_speed),
        cmocka_unit_test(fast_ball_or_particle_never_crosses_a_segment),
        cmocka_unit_test(ball_dragged_by_a_rod_never_crosses_a_segment),
        cmocka_unit_test(ball_at_100_m_s_never_passes_through_another),
        cmocka_unit_test(ball_that_misses_by_a_centimetre_flies_on_untouched),
        cmocka_unit_test(ball_sliding_over_tiles_feels_no_seam),
        cmocka_unit_test(hundred_kilograms_on_one_sink_under_5_mm),
        cmocka_unit_test(tonne_never_passes_through_a_gram),
        cmocka_unit_test(elastic_cluster_gains_no_energy_while_it_is_frozen),
        cmocka_unit_test(bodies_added_on_one_spot_part_gently),
        cmocka_unit_test(bodies_on_one_spot_keep_only_their_deepest_contacts),
        cmocka_unit_test(collide_tells_speed_impulse_point_and_normal_once),
    };
    return RUN_ON_EVERY_KERNEL(tests);
}
