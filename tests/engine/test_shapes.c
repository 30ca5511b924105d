// The laws of dynamic boxes, polygons and capsules.
#include "generated.h"
#include "support/random_world.h"

static orr_body_def dynamic_polygon(const orr_vec2 *points, uint32_t count) {
    orr_body_def def = static_points(ORR_POLYGON, points, count);
    def.type = ORR_DYNAMIC;
    return def;
}

static double inertia_of(orr_world *world, orr_body_id id) {
    const double before = body_of(world, id).spin;
    must(world, orr_body_push(world, id, (orr_vec2){0}, NULL, 1));
    return 1 / (body_of(world, id).spin - before);
}

// The L is a 2 x 1 bar with a unit square on its left end: the centre is at (5/6, 5/6), and by the parallel axis
// theorem I = 2 (5/12 + 1/36 + 1/9) + (1/6 + 1/9 + 4/9) = 11/6.
static void l_shape_has_the_right_centre_of_mass_and_inertia_in_either_winding(void **state) {
    static const orr_vec2 polygons[][6] = {{{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}},
                                           {{0, 2}, {1, 2}, {1, 1}, {2, 1}, {2, 0}, {0, 0}}};
    for (size_t i = 0; i < COUNT(polygons); i++) {
        orr_world *world = space_world();
        const orr_body_id id = must_add(world, dynamic_polygon(polygons[i], 6));
        assert_percent(body_of(world, id).mass, 3, 1e-4);
        must(world, orr_body_push(world, id, (orr_vec2){3, -6}, &(orr_pos){5.0 / 6, 5.0 / 6}, 0));
        assert_near(body_of(world, id).spin, 0, 1e-6);
        assert_percent(inertia_of(world, id), 11.0 / 6, 1e-3);
        run_seconds(world, 3);
        orr_pos centre;
        assert_int_equal(orr_body_to_world(world, id, (orr_vec2){5.0f / 6, 5.0f / 6}, &centre), ORR_OK);
        assert_near(centre.x, 5.0 / 6 + 3, 1e-4);
        assert_near(centre.y, 5.0 / 6 - 6, 1e-4);
    }
}

static void box_and_capsule_have_the_textbook_mass_and_inertia(void **state) {
    orr_world *world = space_world();
    assert_percent(inertia_of(world, must_add(world, dynamic_box(0, 0, 3, 2, 5))), 5 * (9 + 4) / 12.0, 1e-3);
    orr_body_def def = orr_body_def_default();
    def.shape = ORR_CAPSULE;
    def.length = 2;
    def.pos.x = 10;
    const orr_body_id id = must_add(world, def);
    const double r = 0.5;
    const double disc = PI * r * r; // Its halves have their centres 4 r / 3 pi beyond the ends.
    assert_percent(body_of(world, id).mass, 2 + disc, 1e-4);
    assert_percent(inertia_of(world, id), 2 * (4 + 1) / 12.0 + disc * (r * r / 2 + 1 + 2 * 4 * r / (3 * PI)), 1e-3);
}

static void box_holds_below_the_angle_of_friction_and_slides_above_it(void **state) {
    const double fractions[] = {0.5, 0.97, 1.1, 1.6};
    for (size_t i = 0; i < COUNT(fractions); i++) {
        FOR_MASSES_AND_RADII(mass, half) {
            const double angle = fractions[i] * atan(0.4);
            orr_world *world = open_world();
            orr_body_def def = static_box(0, 0, 100, 2);
            def.angle = (float)angle;
            must_add(world, def);
            def = dynamic_box(-(1 + half) * sin(angle), (1 + half) * cos(angle), 2 * half, 2 * half, mass);
            def.angle = (float)angle;
            const orr_body_id id = must_add(world, def);
            run_seconds(world, 0.5);
            const double speed = speed_of(world, id);
            run_seconds(world, 2);
            if (fractions[i] < 1)
                assert_below(hypot(body_of(world, id).pos.x - def.pos.x, body_of(world, id).pos.y - def.pos.y), 1e-3);
            if (fractions[i] < 1) assert_true(is_asleep(world, id));
            if (fractions[i] > 1)
                assert_percent((speed_of(world, id) - speed) / 2, G * (sin(angle) - 0.4 * cos(angle)), 2);
        }
    }
}

static void shape_slides_over_joins_and_tiles_without_catching(void **state) {
    const double speeds[] = {0, 0.3, 3, 30};
    for (int i = 0; i < 24; i++) {
        const double speed = speeds[i / 6];
        orr_world *world = open_world();
        lay_tiles(world, i % 3, speed > 10 ? 2 : 0.25);
        orr_body_def def = moving(dynamic_box(0.5, 0.25, 0.5, 0.5, 2), speed, 0);
        if (i / 3 % 2) def.shape = ORR_CAPSULE, def.length = 0.5f, def.radius = 0.25f;
        def.friction = 0.1f;
        def.force.x = (float)(2 * (0.1 * G + 1));
        const orr_body_id id = must_add(world, def);
        for (int tick = 1; tick <= 120; tick++) {
            run_ticks(world, 1);
            assert_near(body_of(world, id).vel.x, speed + tick * DT, 0.02);
            assert_near(body_of(world, id).pos.y, 0.25, 2e-3);
            assert_near(body_of(world, id).angle, 0, 5e-3);
        }
    }
}

static void column_of_20_boxes_stands_for_a_minute_and_sleeps(void **state) {
    for (int variant = 0; variant < 3; variant++) {
        const bool sleep = variant > 0;
        const double side = variant < 2 ? 1 : 0.5;
        orr_world *world = floor_world();
        CONFIGURE(world, settings.sleep = sleep);
        for (int i = 0; i < 20; i++)
            must_add(world, dynamic_box(0.01 * side * (i % 2), side * (0.5 + i), side, side, 1));
        run_seconds(world, 60);
        assert_near(body_of(world, 20).pos.x, 0, 0.05);
        assert_near(body_of(world, 20).pos.y, 19.5 * side, 0.02);
        assert_below(speed_of(world, 20), 5e-3);
        assert_true(orr_world_asleep(world) == sleep);
    }
}

static void pyramid_stands(void **state) {
    orr_world *world = open_world();
    assert_int_equal(generate_pyramid(world, 15), ORR_OK);
    run_seconds(world, 5);
    assert_near(body_of(world, 120).pos.x, 17.5, 0.005);
    assert_near(body_of(world, 120).pos.y, 14.5, 0.02);
}

static void box_that_lands_flat_bounces_straight_up(void **state) {
    orr_world *world = floor_world();
    orr_body_def def = dynamic_box(0, 2.5, 1, 1, 1);
    def.restitution = 0.7f;
    const orr_body_id id = must_add(world, def);
    run_seconds(world, sqrt(2 * 2 / G) * 1.7);
    assert_percent(body_of(world, id).pos.y - 0.5, 0.49 * 2, 3);
    assert_near(body_of(world, id).spin, 0, 0.01);
}

static orr_body_def as_polygon(orr_body_def box, orr_vec2 *points) {
    const orr_vec2 half = {box.size.x / 2, box.size.y / 2};
    for (int i = 0; i < 4; i++) points[i] = (orr_vec2){i == 1 || i == 2 ? half.x : -half.x, i < 2 ? -half.y : half.y};
    box.shape = ORR_POLYGON;
    box.points = points;
    box.point_count = 4;
    return box;
}

/// Two boxes collide in the kernel, and two polygons in the general code.
static void boxes_collide_as_polygons_of_their_shape_do(void **state) {
    rng source = {5};
    int met = 0;
    for (int round = 0; round < 600; round++) {
        orr_world *worlds[] = {space_world(), space_world()};
        for (int i = 0; i < 2; i++) {
            orr_body_def def = dynamic_box(0, 0, 1, 1, 1 + i);
            def.pos = (orr_pos){i * 0.8 * cos(round), i * 0.8 * sin(round)};
            def.size.x = (float)random_in(&source, 0.5, 1);
            def.size.y = (float)random_in(&source, 0.5, 1);
            def.angle = (float)random_in(&source, -3, 3);
            def.spin = (float)random_in(&source, -2, 2);
            def.vel.x = (float)random_in(&source, -4, 4);
            def.vel.y = (float)random_in(&source, -4, 4);
            orr_vec2 points[4];
            must_add(worlds[0], def);
            must_add(worlds[1], as_polygon(def, points));
        }
        const float spin = body_of(worlds[0], 1).spin;
        for (int i = 0; i < 2; i++) run_ticks(worlds[i], 1);
        met += body_of(worlds[0], 1).spin != spin;
        assert_near(body_of(worlds[0], 1).vel.x, body_of(worlds[1], 1).vel.x, 1e-2);
        assert_near(body_of(worlds[0], 1).vel.y, body_of(worlds[1], 1).vel.y, 1e-2);
        assert_near(body_of(worlds[0], 1).spin, body_of(worlds[1], 1).spin, 2e-2);
    }
    assert_true(met > 200);
}

static void every_shape_comes_to_rest_on_every_ground(void **state) {
    rng source = {21};
    for (int round = 0; round < 60; round++) {
        orr_world *world = round % 4 == 3 ? floor_world() : open_world();
        if (round % 4 < 3) lay_tiles(world, round % 4, 0.7);
        orr_body_def def = random_ball(&source);
        while (def.shape <= ORR_PARTICLE) def = random_ball(&source);
        def.pos = (orr_pos){20, 3};
        def.vel = (orr_vec2){0};
        def.restitution = def.friction = 0.3f;
        def.drag = def.spin_drag = 1;
        const orr_body_id id = must_add(world, def);
        run_seconds(world, 20);
        assert_true(is_asleep(world, id));
        orr_body_id under;
        uint32_t count = 0;
        orr_query query = {ORR_QUERY_BOX, 1, .min = {10, 1e-3}, .max = {30, 2e-3}};
        assert_int_equal(orr_world_query(world, &query, &under, 1, &count), ORR_OK);
        assert_true(count == 1 && under == id);
        query = (orr_query){ORR_QUERY_BOX, 1, .min = {10, -3e-3}, .max = {30, -2e-3}};
        if (round % 4 != 2) assert_true(orr_world_query(world, &query, &under, 1, &count) == ORR_OK && count == 0);
    }
}

static void no_shape_tunnels_through_a_segment(void **state) {
    static const orr_vec2 cage[] = {{-3, -3}, {3, -3}, {3, 3}, {-3, 3}};
    rng source = {22};
    for (int shot = 0; shot < 150; shot++) {
        orr_world *world = open_world();
        orr_body_def def = static_points(ORR_CHAIN, cage, 4);
        def.loop = true;
        must_add(world, def);
        def = dynamic_box(0, 0, random_scale(&source, 0.02, 1), 0.1, 1);
        if (shot % 3 == 0) def.shape = ORR_CAPSULE, def.radius = 0.03f;
        def.spin = (float)random_in(&source, -30, 30);
        def.restitution = (float)(shot % 2);
        const double speed = random_scale(&source, 10, 1000);
        const double angle = random_in(&source, 0, 2 * PI);
        const bool struck = shot % 5 == 0;
        const orr_body_id id =
            must_add(world, moving(def, struck ? 0 : speed * cos(angle), struck ? 0 : speed * sin(angle)));
        if (struck)
            must_add(world, moving(elastic_ball(-2 * cos(angle), -2 * sin(angle), 0.3, 50), speed * cos(angle),
                                   speed * sin(angle)));
        for (int tick = 0; tick < 40; tick++) {
            run_ticks(world, 1);
            if (!(fmax(fabs(body_of(world, id).pos.x), fabs(body_of(world, id).pos.y)) < 3))
                fail_msg("shot %d escaped in tick %d at %g m/s", shot, tick, speed);
        }
    }
}

static void fast_box_that_misses_by_a_centimetre_flies_on(void **state) {
    for (int shot = 0; shot < 20; shot++) {
        orr_world *world = space_world();
        must_add(world, shot % 2 ? static_box(0, 0, 1, 1) : dynamic_box(0, 0, 1, 1, 1));
        const orr_body_id id = must_add(world, moving(dynamic_box(-5 - 0.1 * shot, 1.01, 1, 1, 1), 100, 0));
        run_ticks(world, 8);
        assert_true(body_of(world, id).vel.x == 100 && body_of(world, id).vel.y == 0);
    }
}

static void ball_and_box_swap_velocities_head_on(void **state) {
    const double speeds[] = {2, 100};
    for (size_t i = 0; i < COUNT(speeds); i++) {
        orr_world *world = space_world();
        const orr_body_id box = must_add(world, dynamic_box(2, 0, 0.2, 1, 1));
        const orr_body_id id = must_add(world, moving(elastic_ball(0, 0, 0.05, 1), speeds[i], 0));
        run_seconds(world, 1.2);
        assert_percent(body_of(world, box).vel.x, speeds[i], 0.01);
        assert_below(speed_of(world, id), 1e-4 * speeds[i]);
    }
}

static void boxes_added_on_one_spot_part_gently(void **state) {
    const int counts[] = {2, 60};
    for (size_t i = 0; i < COUNT(counts); i++) {
        orr_world *world = space_world();
        for (int k = 0; k < counts[i]; k++) must_add(world, dynamic_box(0, 0, 1, 1, 1));
        for (int tick = 0; tick < 60; tick++) {
            run_ticks(world, 1);
            for (int k = 1; k <= counts[i]; k++) assert_below(speed_of(world, k), 3);
        }
        if (counts[i] == 2) assert_between(distance_between(world, 1, 2), 0.999, 1.2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(l_shape_has_the_right_centre_of_mass_and_inertia_in_either_winding),
        cmocka_unit_test(box_and_capsule_have_the_textbook_mass_and_inertia),
        cmocka_unit_test(box_holds_below_the_angle_of_friction_and_slides_above_it),
        cmocka_unit_test(shape_slides_over_joins_and_tiles_without_catching),
        cmocka_unit_test(column_of_20_boxes_stands_for_a_minute_and_sleeps),
        cmocka_unit_test(pyramid_stands),
        cmocka_unit_test(box_that_lands_flat_bounces_straight_up),
        cmocka_unit_test(boxes_collide_as_polygons_of_their_shape_do),
        cmocka_unit_test(every_shape_comes_to_rest_on_every_ground),
        cmocka_unit_test(no_shape_tunnels_through_a_segment),
        cmocka_unit_test(fast_box_that_misses_by_a_centimetre_flies_on),
        cmocka_unit_test(ball_and_box_swap_velocities_head_on),
        cmocka_unit_test(boxes_added_on_one_spot_part_gently),
    };
    return RUN_ON_EVERY_KERNEL(tests);
}
