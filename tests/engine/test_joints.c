// The laws of joints, links at points, and rings that keep their area.
#include "support/random_world.h"

static orr_link_def joint_at(const orr_world *world, orr_link_kind kind, orr_body_id a, orr_body_id b, double x,
                             double y) {
    orr_link_def def = link_def(kind, a, b);
    assert_int_equal(orr_link_pin(world, &def, (orr_pos){x, y}), ORR_OK);
    return def;
}

/// A bar 2 m by 0.1 m whose left end is at the origin, turned by `angle`.
static orr_body_id add_bar(orr_world *world, double angle, double mass) {
    orr_body_def def = dynamic_box(cos(angle), sin(angle), 2, 0.1, mass);
    def.angle = (float)angle;
    return must_add(world, def);
}

// T = 2 pi sqrt(I / m g d), times 1 + a^2 / 16 + 11 a^4 / 3072 + 173 a^6 / 737280 for the amplitude a.
static void hinged_bar_has_the_compound_pendulums_period_and_keeps_its_energy(void **state) {
    for (int i = 0; i < 6; i++) {
        const double amplitude = i % 2 ? PI / 2 : PI / 18;
        const double mass = test_masses[i / 2];
        orr_world *world = open_world();
        const orr_body_id bar = add_bar(world, amplitude - PI / 2, mass);
        must_link(world, joint_at(world, ORR_HINGE, bar, 0, 0, 0));
        const double energy = energy_of(world) + mass * G;
        crossings seen = {0};
        for (int tick = 1; seen.count < 21; tick++) {
            run_ticks(world, 1);
            observe(&seen, body_of(world, bar).pos.x, tick * DT, DT);
        }
        const double longer =
            1 + pow(amplitude, 2) / 16 + 11 * pow(amplitude, 4) / 3072 + 173 * pow(amplitude, 6) / 737280;
        assert_percent(period_of(&seen), 2 * PI * sqrt((4.01 / 12 + 1) / G) * longer, 1);
        assert_between((energy_of(world) + mass * G) / energy, 0.9, 1.005);
    }
}

// The bar's weight has the torque m g about the hinge.
static void motor_stalls_at_its_torque_limit(void **state) {
    const double fractions[] = {0.9, 0.99, 1.01};
    for (int i = 0; i < 9; i++) {
        const double mass = test_masses[i / 3];
        orr_world *world = open_world();
        const orr_body_id bar = add_bar(world, 0, mass);
        orr_link_def def = joint_at(world, ORR_HINGE, bar, 0, 0, 0);
        def.motor_speed = 0.01f;
        def.max_motor_force = (float)(fractions[i % 3] * mass * G);
        must_link(world, def);
        run_seconds(world, 0.25);
        assert_percent(body_of(world, bar).spin, fmin((fractions[i % 3] - 1) * G / (4.01 / 12 + 1) * 0.25, 0.01), 2);
    }
}

static void hinge_stops_at_its_limits_and_reports_its_load(void **state) {
    orr_world *world = open_world();
    const orr_body_id post = must_add(world, static_box(0, 0, 0.2, 0.2));
    const orr_body_id bar = add_bar(world, 0, 3);
    orr_link_def def = joint_at(world, ORR_HINGE, post, bar, 0, 0);
    def.limited = true;
    def.lower = -0.5f;
    def.upper = 0.25f;
    const orr_link_id hinge = must_link(world, def);
    run_seconds(world, 3);
    assert_near(body_of(world, bar).angle, -0.5, 2e-3);
    assert_percent(force_in(world, hinge), 3 * G, 1);
    assert_true(is_asleep(world, bar));
    def.motor_speed = 2;
    def.max_motor_force = 100;
    must(world, orr_link_set(world, hinge, &def));
    run_seconds(world, 1);
    assert_near(body_of(world, bar).angle, 0.25, 2e-3);
}

static void welded_bodies_turn_as_one(void **state) {
    orr_world *world = space_world();
    const orr_body_id a = must_add(world, dynamic_box(-1, 0, 1, 1, 2));
    const orr_body_id b = must_add(world, dynamic_box(1, 0, 1, 1, 2));
    must_link(world, joint_at(world, ORR_WELD, a, b, 0, 0));
    must(world, orr_body_push(world, b, (orr_vec2){0, 4}, NULL, 0));
    run_seconds(world, 3);
    assert_percent(body_of(world, a).spin, 4 / (2 * 2 * (1 + 1.0 / 6)), 0.5);
    assert_near(body_of(world, a).angle, body_of(world, b).angle, 1e-3);
    assert_near(distance_between(world, a, b), 2, 1e-3);
}

static void slider_runs_down_its_axis_to_its_limit_and_its_motor_lifts(void **state) {
    orr_world *world = open_world();
    const orr_body_id id = must_add(world, dynamic_box(0, 0, 1, 1, 2));
    orr_link_def def = joint_at(world, ORR_SLIDER, id, 0, 0.3, 0.3);
    def.axis = (orr_vec2){4, 3};
    def.limited = true;
    def.lower = -5;
    const orr_link_id slider = must_link(world, def);
    run_seconds(world, 1);
    assert_percent(body_of(world, id).vel.x, -0.6 * G * 0.8, 0.1);
    assert_near(body_of(world, id).angle, 0, 1e-3);
    run_seconds(world, 2);
    assert_near(body_of(world, id).pos.y, -3, 2e-3);
    def.motor_speed = 1;
    def.max_motor_force = 100;
    must(world, orr_link_set(world, slider, &def));
    run_seconds(world, 1);
    assert_percent(body_of(world, id).vel.y, 0.6, 0.1);
}

static void car_rides_on_its_springs_and_drives_at_its_wheels_speed(void **state) {
    orr_world *world = floor_world();
    const orr_body_id chassis = must_add(world, dynamic_box(0, 1, 3, 0.4, 10));
    for (int side = -1; side <= 1; side += 2) {
        orr_body_def wheel = ball(side, 0.4, 0.4, 2);
        wheel.friction = 1;
        orr_link_def def = joint_at(world, ORR_WHEEL, chassis, must_add(world, wheel), side, 0.4);
        def.axis = (orr_vec2){0, 1};
        def.frequency = 4;
        def.motor_speed = -10;
        def.max_motor_force = 10;
        must_link(world, def);
    }
    run_seconds(world, 5);
    assert_percent(body_of(world, chassis).vel.x, 4, 0.5);
    assert_between(1 - body_of(world, chassis).pos.y, 0.03, 0.08);
    assert_near(body_of(world, chassis).angle, 0, 0.01);
}

static void box_hangs_from_the_corner_that_a_link_holds(void **state) {
    for (int kind = ORR_ROD; kind <= ORR_SPRING; kind++) {
        orr_world *world = open_world();
        CONFIGURE(world, settings.air_drag = 3);
        const orr_body_id id = must_add(world, dynamic_box(-0.5, -1.5, 1, 1, 2));
        orr_link_def def = link_def((orr_link_kind)kind, id, 0);
        def.at_a = (orr_vec2){0.5f, 0.5f};
        const orr_link_id link = must_link(world, def);
        run_seconds(world, 8);
        assert_near(body_of(world, id).angle, PI / 4, 0.01);
        assert_near(body_of(world, id).pos.y, -1 - sqrt(0.5) - (kind == ORR_SPRING ? G / pow(4 * PI, 2) : 0), 2e-3);
        assert_percent(force_in(world, link), 2 * G, 1);
        def.length = 2;
        must(world, orr_link_set(world, link, &def));
        run_seconds(world, 4);
        assert_near(body_of(world, id).pos.y, -2 - sqrt(0.5), 0.07);
    }
}

static void every_joint_breaks_at_its_break_force(void **state) {
    for (int kind = ORR_HINGE; kind <= ORR_WHEEL; kind++) {
        orr_world *world = space_world();
        const orr_body_id id = must_add(world, dynamic_box(0, 0, 1, 1, 2));
        orr_link_def link = joint_at(world, (orr_link_kind)kind, id, 0, 0, -0.5);
        link.break_force = 50;
        must_link(world, link);
        float pull = 0;
        while (count_events(world, ORR_EVENT_BREAK, NULL) == 0 && pull < 100) {
            pull += 0.2f;
            EDIT(world, id, def.force.y = pull);
            run_ticks(world, 1);
        }
        assert_percent(pull, 50, 2);
    }
}

// Hinges are also pinned metres away from their bodies, which makes a small body's spin change within a substep.
static void falling_chain_of_joints_gains_no_energy(void **state) {
    for (uint64_t seed = 0; seed < 30; seed++) {
        rng source = {seed};
        orr_world *world = floor_world();
        for (orr_body_id id = 1; id <= 10; id++) {
            orr_body_def def = moving(random_ball(&source), 0, 0);
            def.pos = (orr_pos){0.5 * (double)id, random_in(&source, 4, 6)};
            def.mask = 0;
            must_add(world, def);
            const double x = seed % 5 == 4 ? random_in(&source, 0, 8) : def.pos.x - 0.25;
            if (id > 1)
                must_link(world, joint_at(world, (orr_link_kind)(ORR_HINGE + seed % 5 % 4), id - 1, id, x, def.pos.y));
        }
        const double energy = energy_of(world);
        for (int tick = 0; tick < 180; tick++) {
            run_ticks(world, 1);
            assert_below(energy_of(world), 1.01 * energy);
        }
    }
}

enum { RING = 24 };

static double ring_area(const orr_world *world) {
    double twice = 0;
    for (orr_body_id id = 1; id <= RING; id++) {
        const orr_pos here = body_of(world, id).pos;
        const orr_pos next = body_of(world, id % RING + 1).pos;
        twice += here.x * next.y - here.y * next.x;
    }
    return twice / 2;
}

static void blob_under_load_keeps_its_area_until_it_is_cut(void **state) {
    orr_world *world = floor_world();
    for (int i = 0; i < RING; i++)
        must_add(world, ball(cos(2 * PI * i / RING), 1.5 + sin(2 * PI * i / RING), 0.15, 0.1));
    const double area = ring_area(world);
    for (orr_body_id id = 1; id <= RING; id++) {
        orr_link_def def = link_def(ORR_ROD, id, id % RING + 1);
        def.compliance = 2e-4f;
        def.area = (float)(area / RING);
        must_link(world, def);
    }
    const orr_body_id load = must_add(world, dynamic_box(0, 3.2, 4, 0.4, 10));
    orr_link_def guide = joint_at(world, ORR_SLIDER, load, 0, 0, 3.2);
    guide.axis = (orr_vec2){0, 1};
    must_link(world, guide);
    for (int tick = 0; tick < 300; tick++) {
        run_ticks(world, 1);
        assert_percent(ring_area(world), area, 2);
    }
    assert_between(body_of(world, load).pos.y, 1.5, 2.4);
    must(world, orr_link_remove(world, 1));
    run_seconds(world, 3);
    assert_below(body_of(world, load).pos.y, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hinged_bar_has_the_compound_pendulums_period_and_keeps_its_energy),
        cmocka_unit_test(motor_stalls_at_its_torque_limit),
        cmocka_unit_test(hinge_stops_at_its_limits_and_reports_its_load),
        cmocka_unit_test(welded_bodies_turn_as_one),
        cmocka_unit_test(slider_runs_down_its_axis_to_its_limit_and_its_motor_lifts),
        cmocka_unit_test(car_rides_on_its_springs_and_drives_at_its_wheels_speed),
        cmocka_unit_test(box_hangs_from_the_corner_that_a_link_holds),
        cmocka_unit_test(every_joint_breaks_at_its_break_force),
        cmocka_unit_test(falling_chain_of_joints_gains_no_energy),
        cmocka_unit_test(blob_under_load_keeps_its_area_until_it_is_cut),
    };
    return RUN_ON_EVERY_KERNEL(tests);
}
