// Rays and swept circles against shapes whose answers are known. test_queries.c compares them with brute force.
#include <string.h>

#include "support/worlds.h"

static orr_ray_hit hits[4000];

static orr_ray line(double from_x, double from_y, double to_x, double to_y, double radius) {
    return (orr_ray){.from = {from_x, from_y}, .to = {to_x, to_y}, .radius = (float)radius, .mask = UINT32_MAX};
}

static orr_ray all_on(orr_ray ray) {
    ray.all = true;
    return ray;
}

static uint32_t cast(orr_world *world, orr_ray ray) {
    uint32_t count = UINT32_MAX;
    assert_int_equal(orr_world_cast(world, &ray, hits, COUNT(hits), &count), ORR_OK);
    return count;
}

#define assert_hit(found, at_x, at_y, normal_x, normal_y)                                                              \
    do {                                                                                                               \
        assert_true((found).hit);                                                                                      \
        assert_near((found).point.x, at_x, 1e-6);                                                                      \
        assert_near((found).point.y, at_y, 1e-6);                                                                      \
        assert_near((found).normal.x, normal_x, 1e-6);                                                                 \
        assert_near((found).normal.y, normal_y, 1e-6);                                                                 \
    } while (0)

/// A static row of unit squares from x = 0, with their tops at y = 0. Its shapes are valid until the next call.
static orr_body_def tiles(uint32_t count) {
    static orr_shape_def shapes[COUNT(hits)];
    for (uint32_t i = 0; i < count; i++) {
        shapes[i] = orr_shape_def_default();
        shapes[i].shape = ORR_BOX;
        shapes[i].pos = (orr_vec2){(float)i + 0.5f, -0.5f};
    }
    orr_body_def def = static_box(0, 0, 1, 1);
    def.shape = ORR_COMPOUND;
    def.shapes = shapes;
    def.shape_count = count;
    return def;
}

static void swept_circle_stops_a_radius_short_and_its_point_is_on_the_surface(void **state) {
    orr_world *world = floor_world();
    const orr_body_id box = must_add(world, static_box(10, 5, 2, 2));
    const orr_body_id disc = must_add(world, ball(20, 5, 2, 1));
    assert_int_equal(cast(world, line(0, 4.5, 0, -5.5, 0.5)), 1);
    assert_hit(hits[0], 0, 0, 0, 1);
    assert_true(hits[0].body == 0 && hits[0].shape == ORR_NO_SHAPE && hits[0].fraction == 0.4f);
    assert_int_equal(cast(world, line(0, 5, 10, 5, 1)), 1);
    assert_hit(hits[0], 9, 5, -1, 0);
    assert_true(hits[0].body == box && hits[0].shape == ORR_NO_SHAPE && hits[0].fraction == 0.8f);
    assert_int_equal(cast(world, line(0, 6.6, 10, 6.6, 1)), 1);
    assert_hit(hits[0], 9, 6, -0.8, 0.6);
    assert_int_equal(cast(world, line(0, 7.01, 15, 7.01, 1)), 0);
    assert_int_equal(cast(world, line(0, 7.4, 30, 7.4, 1)), 1);
    assert_hit(hits[0], 18.8, 6.6, -0.6, 0.8);
    assert_int_equal(hits[0].body, disc);
    assert_int_equal(cast(world, line(0, 5, 0, 5, 1)), 0);
}

static void circle_that_starts_overlapping_slides_and_leaves_but_goes_no_deeper(void **state) {
    for (int kind = 0; kind < 4; kind++) {
        orr_world *world = kind == 0 ? floor_world() : open_world();
        if (kind == 1) must_add(world, tiles(20));
        if (kind == 2) lay_tiles(world, 0, 1);
        if (kind == 3) must_add(world, static_box(10, -1, 20, 2));
        for (int sunk = 0; sunk < 3; sunk++) {
            const double y = 0.5 - 0.01 * sunk;
            assert_int_equal(cast(world, line(2.9, y, 15, y, 0.5)), 0);
            assert_int_equal(cast(world, line(2.9, y, 3, 4, 0.5)), 0);
            assert_int_equal(cast(world, line(2.9, y, 4, 0, 0.5)), 1);
            assert_hit(hits[0], 2.9, 0, 0, 1);
            assert_true(hits[0].fraction == 0);
        }
    }
    orr_world *world = open_world();
    must_add(world, ball(0, 0, 1, 1));
    assert_int_equal(cast(world, line(1.2, 0, 5, 0, 0.5)), 0);
    assert_int_equal(cast(world, line(0.9, 0, -5, 0, 0.5)), 0);
    assert_int_equal(cast(world, line(1.2, 0, -5, 0, 0.5)), 1);
    assert_hit(hits[0], 1, 0, 1, 0);
}

static void rays_never_hit_cuts_or_seams(void **state) {
    static const orr_vec2 outline[] = {{0, 0}, {3, 0}, {3, 3}, {0, 3}};
    static const orr_vec2 hole[] = {{1, 1}, {2, 1}, {2, 2}, {1, 2}};
    orr_world *world = open_world();
    orr_body_def def = static_points(ORR_POLYGON, outline, 4);
    def.holes = &(orr_hole){hole, 4};
    def.hole_count = 1;
    must_add(world, def);
    for (int i = 1; i < 200; i++) {
        const double inside = i / 200.0; // This diagonal is a cut.
        assert_int_equal(cast(world, all_on(line(inside, inside, 9 * cos(i), 9 * sin(i), i % 2 * 0.2))), 0);
        assert_int_equal(cast(world, all_on(line(1.5, 1.5, 1.5 + 9 * cos(i), 1.5 + 9 * sin(i), 0))), 1);
        assert_near(fmax(fabs(hits[0].point.x - 1.5), fabs(hits[0].point.y - 1.5)), 0.5, 1e-9);
    }
    world = open_world();
    must_add(world, tiles(4));
    assert_int_equal(cast(world, all_on(line(0.5, -0.5, 9, -0.5, 0))), 0);
    for (int slant = -3; slant <= 3; slant++) {
        assert_int_equal(cast(world, line(2 - slant, 1, 2 + slant, -1, 0)), 1);
        assert_hit(hits[0], 2, 0, 0, 1);
    }
}

static void all_gives_one_hit_for_each_shape_and_wall_in_order(void **state) {
    static const orr_vec2 zigzag[] = {{-3, 1}, {-4, -1}, {-5, 1}, {-6, -1}};
    orr_world *world = open_world();
    CONFIGURE(world, (settings.bounds = (orr_bounds){.enabled = true, .min = {-9, -9}, .max = {9000, 9}}));
    const orr_body_id chain = must_add(world, static_points(ORR_CHAIN, zigzag, 4));
    const orr_body_id row = must_add(world, tiles(3000));
    const orr_body_id twin = must_add(world, static_box(2999.5, -0.5, 1, 1));
    const orr_ray ray = all_on(line(4000, -0.5, -20, -0.5, 0));
    assert_int_equal(cast(world, ray), 3003);
    assert_true(hits[0].body == row && hits[0].shape == 2999 && hits[1].body == twin);
    for (int i = 2; i <= 3000; i++) {
        assert_true(hits[i].body == row && hits[i].shape == 3000 - i);
        assert_hit(hits[i], 3001 - i, -0.5, 1, 0);
    }
    assert_true(hits[3001].body == chain && hits[3001].point.x > -4);
    assert_true(hits[3002].body == 0 && fabs(hits[3002].point.x + 9) < 1e-9);

    orr_ray_hit two[2];
    uint32_t count = 0;
    assert_int_equal(orr_world_cast(world, &ray, two, 2, &count), ORR_OK);
    assert_int_equal(count, 3003);
    orr_ray first = ray;
    first.all = false;
    assert_int_equal(orr_world_cast(world, &first, NULL, 0, &count), ORR_OK);
    assert_int_equal(count, 1);
    assert_int_equal(orr_world_raycast(world, ray.from, ray.to, 1, two), ORR_OK);
    assert_true(two->body == row && two->shape == 2999);
}

static void long_ray_tells_apart_hits_that_are_a_millimetre_apart(void **state) {
    orr_world *world = open_world();
    must_add(world, static_box(90000.001, 0, 1, 1));
    const orr_body_id nearer = must_add(world, static_box(90000, 0, 1, 1));
    assert_int_equal(cast(world, line(-90000, 0, 1e5, 0, 0)), 1);
    assert_int_equal(hits[0].body, nearer);
}

static void ignored_bodies_are_passed_however_long_the_list(void **state) {
    static orr_body_id ignore[1000];
    orr_world *world = open_world();
    for (int i = 1; i <= 100; i++) must_add(world, ball(i, 0, 0.25, 1));
    must(world, orr_body_remove(world, 100));
    for (uint32_t passed = 0; passed < 99; passed++) {
        orr_ray ray = line(0, 0, 200, 0, 0);
        ray.ignore = ignore;
        for (uint32_t i = passed; i > 0; i--) {
            ignore[ray.ignore_count++] = i;
            ignore[ray.ignore_count++] = i % 3 ? 99 + i : i - 1; // No body, or one that is listed already.
        }
        assert_int_equal(cast(world, all_on(ray)), 99 - passed);
        assert_int_equal(hits[0].body, passed + 1);
    }
}

static void bad_casts_are_refused(void **state) {
    orr_world *world = open_world();
    const struct {
        orr_ray ray;
        const char *field;
    } cases[] = {{line(NAN, 0, 1, 0, 0), "from"},   {line(0, 0, 2e5, 0, 0), "to"},     {line(0, 0, 1, 0, -1), "radius"},
                 {line(0, 0, 1, 0, NAN), "radius"}, {line(0, 0, 1, 0, 2e4), "radius"}, {{.ignore_count = 1}, "ignore"}};
    uint32_t count;
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_int_equal(orr_world_cast(world, &cases[i].ray, hits, 1, &count), ORR_BAD_VALUE);
        assert_string_equal(orr_world_refusal(world).field, cases[i].field);
    }
    assert_int_equal(orr_world_cast(world, NULL, hits, 1, &count), ORR_BAD_VALUE);
    assert_int_equal(orr_world_cast(world, &(orr_ray){0}, NULL, 1, &count), ORR_BAD_VALUE);
    assert_int_equal(orr_world_cast(world, &(orr_ray){0}, hits, 1, NULL), ORR_BAD_VALUE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(swept_circle_stops_a_radius_short_and_its_point_is_on_the_surface),
        cmocka_unit_test(circle_that_starts_overlapping_slides_and_leaves_but_goes_no_deeper),
        cmocka_unit_test(rays_never_hit_cuts_or_seams),
        cmocka_unit_test(all_gives_one_hit_for_each_shape_and_wall_in_order),
        cmocka_unit_test(long_ray_tells_apart_hits_that_are_a_millimetre_apart),
        cmocka_unit_test(ignored_bodies_are_passed_however_long_the_list),
        cmocka_unit_test(bad_casts_are_refused),
    };
    return RUN_ON_EVERY_KERNEL(tests);
}
