// The laws of springs, rods, ropes and grabs.
#include "generated.h"
#include "support/worlds.h"

// Successive half swings shrink by exp(-pi z / sqrt(1 - z^2)).
static void spring_rings_and_decays_as_given_whatever_the_masses(void **state) {
    const double frequencies[] = {0.5, 2, 5};
    const double ratios[] = {0, 0.1, 0.5};
    for (int i = 0; i < 81; i++) {
        const double frequency = frequencies[i % 3];
        const double ratio = ratios[i / 3 % 3];
        orr_world *world = space_world();
        CONFIGURE(world, settings.substeps = 1); // Ticks of one default substep, so that peaks are seen.
        must_add(world, particle(0, 0, test_masses[i / 9 % 3]));
        must_add(world, particle(1.5, 0, test_masses[i / 27]));
        orr_link_def def = link_def(ORR_SPRING, 1, 2);
        def.length = 1;
        def.frequency = (float)frequency;
        def.damping = (float)ratio;
        must_link(world, def);
        crossings seen = {0};
        for (int tick = 1; seen.count < 3; tick++) {
            must_step(world, DT / 4);
            observe(&seen, distance_between(world, 1, 2) - 1, tick * DT / 4, DT / 4);
        }
        const double decrement = log(seen.peaks[1] / seen.peaks[2]);
        assert_percent(1 / period_of(&seen), frequency * sqrt(1 - ratio * ratio), 0.5);
        assert_near(decrement / hypot(PI, decrement), ratio, 0.01);
    }
}

static void weight_on_a_spring_hangs_g_over_omega_squared_low(void **state) {
    orr_world *world = open_world();
    const orr_body_id id = must_add(world, ball(0, -1, 0.1, 7));
    const orr_link_id spring = must_link(world, link_def(ORR_SPRING, id, 0));
    run_seconds(world, 3);
    assert_percent(-1 - body_of(world, id).pos.y, G / pow(4 * PI, 2), 1);
    assert_percent(force_in(world, spring), 7 * G, 1);
}

static void no_network_of_springs_blows_up(void **state) {
    rng source = {4};
    for (int network = 0; network < 60; network++) {
        orr_world *world = space_world();
        const uint32_t count = 3 + random_below(&source, 14);
        const double frequency = random_scale(&source, 1, 2000);
        for (uint32_t i = 0; i < count; i++) {
            const double x = random_in(&source, 0, 3);
            const double y = random_in(&source, 0, 3);
            const orr_body_def def = particle(x, y, random_scale(&source, 1e-3, 1e3));
            must_add(world, moving(def, random_in(&source, -1, 1), 0));
        }
        for (uint32_t a = 1; a <= count; a++) {
            for (uint32_t b = a + 1; b <= count; b++) {
                orr_link_def def = link_def(ORR_SPRING, a, b);
                def.frequency = (float)frequency;
                def.damping = network % 2 ? 0 : (float)random_in(&source, 0, 3);
                if (network % 3 != 0 || random_below(&source, 2)) must_link(world, def);
            }
        }
        const double energy = energy_of(world);
        for (int tick = 0; tick < 200; tick++) {
            run_ticks(world, 1);
            assert_below(energy_of(world), 1.1 * energy);
        }
    }
}

static void compliant_rod_stretches_by_c_m_g_and_reports_m_g(void **state) {
    const int substeps[] = {4, 8, 30};
    for (int i = 0; i < 36; i++) {
        const double mass = test_masses[i % 3];
        const double stretch = i / 18 ? 0.05 : 0.002;
        orr_world *world = open_world();
        CONFIGURE(world, (settings.substeps = substeps[i / 3 % 3], settings.iterations = i / 9 % 2 ? 1 : 16,
                          settings.air_drag = 4));
        const orr_body_id id = must_add(world, particle(0, -1, mass));
        orr_link_def def = link_def(i % 2 ? ORR_ROD : ORR_ROPE, id, 0);
        def.compliance = (float)(stretch / (mass * G));
        const orr_link_id rod = must_link(world, def);
        run_seconds(world, 5);
        assert_percent(-1 - body_of(world, id).pos.y, stretch, 2);
        assert_percent(force_in(world, rod), mass * G, 2);
    }
}

// T = 2 pi sqrt(L / g) / AGM(1, cos(amplitude / 2)).
static void pendulum_has_its_period_and_keeps_its_energy(void **state) {
    const double amplitudes[] = {10 * PI / 180, PI / 2};
    for (int i = 0; i < 12; i++) {
        const double amplitude = amplitudes[i % 2];
        const double mass = test_masses[i / 2 % 3];
        double mean = 1;
        double geometric = cos(amplitude / 2);
        for (int round = 0; round < 6; round++) {
            const double next = (mean + geometric) / 2;
            geometric = sqrt(mean * geometric);
            mean = next;
        }
        orr_world *world = open_world();
        const orr_body_id bob = must_add(world, ball(sin(amplitude), -cos(amplitude), 0.05, mass));
        must_link(world, link_def(i < 6 ? ORR_ROD : ORR_ROPE, bob, 0));
        const double energy = energy_of(world) + mass * G;
        crossings seen = {0};
        for (int tick = 1; seen.count < 21; tick++) {
            run_ticks(world, 1);
            observe(&seen, body_of(world, bob).pos.x, tick * DT, DT);
        }
        assert_percent(period_of(&seen), 2 * PI * sqrt(1 / G) / mean, 0.5);
        assert_between((energy_of(world) + mass * G) / energy, 0.97, 1.005);
    }
}

static void coincident_ends_give_no_nan(void **state) {
    for (int i = 0; i < 6; i++) {
        orr_world *world = open_world();
        must_add(world, particle(1, 1, 1));
        must_add(world, particle(1, 1, 2));
        orr_link_def def = link_def((orr_link_kind)(i % 3), 1, 2);
        def.length = i < 3 ? 0 : 1;
        must_link(world, def);
        run_seconds(world, 3);
        assert_near(distance_between(world, 1, 2), def.kind == ORR_ROPE ? 0 : def.length, 1e-3);
    }
}

static void rope_only_pulls(void **state) {
    orr_world *world = open_world();
    const orr_body_id id = must_add(world, moving(particle(0, -1, 1), 0, 3));
    const orr_link_id rope = must_link(world, link_def(ORR_ROPE, id, 0));
    run_seconds(world, 0.25);
    assert_percent(body_of(world, id).vel.y, 3 - G / 4, 0.1);
    assert_true(force_in(world, rope) == 0);
    run_seconds(world, 1);
    assert_near(body_of(world, id).pos.y, -1, 1e-3);
    assert_percent(force_in(world, rope), G, 1);
}

static double stretch_of(const orr_world *world, orr_body_id first, uint64_t stride, uint64_t rods) {
    double length = 0;
    for (uint64_t i = 0; i < rods; i++) length += distance_between(world, first + i * stride, first + (i + 1) * stride);
    return length / (0.1 * (double)rods) - 1;
}

static void heavy_load_neither_stretches_a_light_rope_nor_gains_energy(void **state) {
    const uint32_t loads[] = {1, 100, 1000, 10000, 100000};
    for (size_t i = 0; i < 2 * COUNT(loads); i++) {
        orr_world *world = open_world();
        assert_int_equal(generate_loaded_rope(world, loads[i / 2]), ORR_OK);
        if (i % 2) CONFIGURE(world, settings.iterations = 1);
        const uint32_t load = loads[i / 2];
        const double scale = 0.1 * (load + 25) * G * 5;
        for (int tick = 0; tick < 600; tick++) {
            run_ticks(world, 1);
            if (i % 2 == 0) assert_below(stretch_of(world, 1, 1, 50), 0.005);
            assert_below(energy_of(world), 0.005 * scale);
        }
    }
}

static void chain_of_ropes_holds_a_heavy_load(void **state) {
    orr_world *world = open_world();
    for (int i = 0; i <= 30; i++) {
        orr_body_def def = particle(0.1 * i, 0, i == 30 ? 10 : 0.1);
        if (i == 0) def.type = ORR_STATIC;
        const orr_body_id id = must_add(world, def);
        if (i > 0) must_link(world, link_def(ORR_ROPE, id - 1, id));
    }
    for (int tick = 0; tick < 600; tick++) {
        run_ticks(world, 1);
        assert_below(stretch_of(world, 1, 1, 30), 0.005);
        assert_below(energy_of(world), 1);
    }
}

static void cloth_does_not_stretch(void **state) {
    orr_world *world = open_world();
    assert_int_equal(generate_cloth(world, 30), ORR_OK);
    const double energy = energy_of(world);
    const double kinetic = orr_world_totals(world).kinetic;
    for (int tick = 0; tick < 200; tick++) {
        run_ticks(world, 1);
        assert_below(stretch_of(world, 1 + tick % 30, 30, 29), 0.001);
        assert_below(energy_of(world), energy + 0.02 * kinetic);
    }
}

/// A line of 20 rods between two fixed points 2 m apart, with a load in the middle.
static orr_world *line_world(double load, double rod_length) {
    orr_world *world = open_world();
    for (int i = 0; i <= 20; i++) {
        orr_body_def def = particle(0.1 * i, 0, i == 10 ? load : 0.1);
        if (i % 20 == 0) def.type = ORR_STATIC;
        const orr_body_id id = must_add(world, def);
        orr_link_def rod = link_def(ORR_ROD, id - 1, id);
        rod.length = (float)rod_length;
        if (i > 0) must_link(world, rod);
    }
    return world;
}

static void loaded_line_between_fixed_points_gains_no_energy(void **state) {
    const double loads[] = {0.1, 10, 1000};
    const double lengths[] = {0.1, 0.099, 0.05}; // The shorter ones cannot all be satisfied.
    for (int i = 0; i < 9; i++) {
        orr_world *world = line_world(loads[i % 3], lengths[i / 3]);
        for (int tick = 0; tick < 300; tick++) {
            run_ticks(world, 1);
            assert_below(energy_of(world), 2e-3 * (loads[i % 3] + 2) * G); // This energy would lift it all by 2 mm.
            assert_near(body_of(world, 11).pos.y, 0, 0.1);
        }
    }
}

static void rods_that_cannot_all_be_satisfied_gain_no_energy(void **state) {
    rng source = {5};
    for (int network = 0; network < 40; network++) {
        orr_world *world = space_world();
        const uint32_t count = 3 + random_below(&source, 6);
        for (uint32_t i = 0; i < count; i++) {
            const double x = random_in(&source, 0, 2);
            const double y = random_in(&source, 0, 2);
            orr_body_def def = particle(x, y, random_scale(&source, 0.01, 100));
            def.vel.x = (float)random_in(&source, -1, 1);
            if (i == 0 && network % 2) def.type = ORR_STATIC;
            must_add(world, def);
        }
        for (uint32_t i = 0; i < 3 * count; i++) {
            const uint32_t a = random_below(&source, count);
            orr_link_def def =
                link_def(i % 4 ? ORR_ROD : ORR_ROPE, 1 + a, 1 + (a + 1 + random_below(&source, count - 1)) % count);
            def.length = (float)random_in(&source, 0, 2);
            must_link(world, def);
        }
        const double energy = energy_of(world);
        for (int tick = 0; tick < 120; tick++) {
            run_ticks(world, 1);
            assert_below(energy_of(world), 1.01 * energy);
        }
    }
}

static void link_breaks_at_its_break_force(void **state) {
    for (int i = 0; i < 9; i++) {
        const double mass = test_masses[i / 3];
        orr_world *world = space_world();
        const orr_body_id id = must_add(world, particle(1, 0, mass));
        orr_link_def link = link_def((orr_link_kind)(i % 3), id, 0);
        link.break_force = (float)(50 * mass);
        const orr_link_id link_id = must_link(world, link);
        double pull = 0;
        orr_event event = {0};
        while (count_events(world, ORR_EVENT_BREAK, &event) == 0 && pull < 100 * mass) {
            pull += 0.1 * mass;
            EDIT(world, id, def.force.x = (float)pull);
            run_ticks(world, 1);
        }
        assert_percent(pull, 50 * mass, 2);
        assert_percent(event.force, 50 * mass, 2);
        assert_true(event.id == link_id && event.a == id && event.b == 0);
        assert_int_equal(orr_world_counts(world).links, 0);
    }
}

static void linked_bodies_collide_only_if_asked(void **state) {
    for (int collide = 0; collide < 2; collide++) {
        orr_world *world = space_world();
        must_add(world, moving(ball(0, 0, 0.5, 1), 1, 0));
        must_add(world, ball(1.5, 0, 0.5, 1));
        orr_link_def def = link_def(ORR_ROPE, 1, 2);
        def.collide = collide;
        must_link(world, def);
        run_seconds(world, 1);
        assert_near(body_of(world, 2).vel.x, collide ? 0.5 : 0, 1e-3);
    }
}

static void grabbed_body_reaches_its_target_with_no_overshoot(void **state) {
    const double distances[] = {0.1, 3, 50};
    for (size_t i = 0; i < COUNT(distances); i++) {
        FOR_MASSES_AND_RADII(mass, radius) {
            orr_world *world = open_world();
            const orr_body_id id = must_add(world, ball(0, 0, radius, mass));
            must_grab(world, id, (orr_pos){distances[i], 0});
            for (int tick = 0; tick < 90; tick++) {
                run_ticks(world, 1);
                assert_below(body_of(world, id).pos.x, distances[i] + 1e-5);
            }
            assert_below(hypot(body_of(world, id).pos.x - distances[i], body_of(world, id).pos.y), G / pow(16 * PI, 2));
        }
    }
}

static void grab_cannot_drag_through_a_wall_or_another_body(void **state) {
    for (size_t i = 0; i < COUNT(test_masses); i++) {
        FOR_MASSES_AND_RADII(mass, radius) {
            orr_world *world = floor_world();
            const orr_body_id under = must_add(world, ball(0, radius, radius, test_masses[i]));
            const orr_body_id held = must_add(world, ball(0, 3 * radius + 1, radius, mass));
            must_grab(world, held, (orr_pos){0, -20});
            for (int tick = 0; tick < 60; tick++) {
                run_ticks(world, 1);
                assert_above(body_of(world, under).pos.y, radius - 0.026);
                assert_above(body_of(world, held).pos.y - body_of(world, under).pos.y, 2 * radius - 0.04);
            }
        }
    }
}

static void body_released_in_a_steady_drag_leaves_at_the_pointers_speed(void **state) {
    const double speeds[] = {0.5, 5, 30};
    for (size_t i = 0; i < COUNT(speeds); i++) {
        FOR_MASSES_AND_RADII(mass, radius) {
            orr_world *world = open_world();
            const orr_body_id id = must_add(world, ball(0, 0, radius, mass));
            const orr_grab_id grab = must_grab(world, id, (orr_pos){0, 0});
            for (int tick = 1; tick <= 30; tick++) {
                must(world, orr_grab_move(world, grab, (orr_pos){speeds[i] * tick * DT, 0}));
                run_ticks(world, 1);
            }
            must(world, orr_grab_release(world, grab, NULL));
            run_ticks(world, 1);
            assert_percent(body_of(world, id).vel.x, speeds[i], 10);
        }
    }
}

static void body_held_by_its_rim_hangs_from_that_point(void **state) {
    orr_world *world = open_world();
    CONFIGURE(world, settings.air_drag = 3);
    orr_grab_def def = orr_grab_def_default();
    def.body = must_add(world, ball(0, 0, 0.5, 1));
    def.local = (orr_vec2){0.5f, 0};
    def.to = (orr_pos){0.5, 0};
    orr_grab_id grab;
    must(world, orr_grab_add(world, &def, &grab));
    run_seconds(world, 6);
    assert_near(body_of(world, def.body).pos.x, 0.5, 0.005);
    assert_near(body_of(world, def.body).pos.y, -0.5, 0.005);
    assert_near(body_of(world, def.body).angle, PI / 2, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spring_rings_and_decays_as_given_whatever_the_masses),
        cmocka_unit_test(weight_on_a_spring_hangs_g_over_omega_squared_low),
        cmocka_unit_test(no_network_of_springs_blows_up),
        cmocka_unit_test(compliant_rod_stretches_by_c_m_g_and_reports_m_g),
        cmocka_unit_test(pendulum_has_its_period_and_keeps_its_energy),
        cmocka_unit_test(coincident_ends_give_no_nan),
        cmocka_unit_test(rope_only_pulls),
        cmocka_unit_test(heavy_load_neither_stretches_a_light_rope_nor_gains_energy),
        cmocka_unit_test(chain_of_ropes_holds_a_heavy_load),
        cmocka_unit_test(cloth_does_not_stretch),
        cmocka_unit_test(loaded_line_between_fixed_points_gains_no_energy),
        cmocka_unit_test(rods_that_cannot_all_be_satisfied_gain_no_energy),
        cmocka_unit_test(link_breaks_at_its_break_force),
        cmocka_unit_test(linked_bodies_collide_only_if_asked),
        cmocka_unit_test(grabbed_body_reaches_its_target_with_no_overshoot),
        cmocka_unit_test(grab_cannot_drag_through_a_wall_or_another_body),
        cmocka_unit_test(body_released_in_a_steady_drag_leaves_at_the_pointers_speed),
        cmocka_unit_test(body_held_by_its_rim_hangs_from_that_point),
    };
    return RUN_LONG_SUITE(tests);
}
