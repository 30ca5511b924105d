// The benchmark's measures of quality, on worlds whose figures follow from geometry.
#include <string.h>

#include "box2d_scenarios.h"
#include "overlap.h"
#include "support/worlds.h"

static overlap overlap_in(const orr_world *world) {
    overlap found;
    assert_int_equal(measure_overlap(world, &found), ORR_OK);
    return found;
}

static double depth_between(orr_body_def a, orr_body_def b) {
    orr_world *world = space_world();
    must_add(world, a);
    must_add(world, b);
    return overlap_in(world).worst;
}

static orr_body_def turned(orr_body_def def, double angle) {
    def.angle = (float)angle;
    return def;
}

static orr_body_def capsule(double x, double y) {
    orr_body_def def = ball(x, y, 0.1, 1);
    def.shape = ORR_CAPSULE;
    def.length = 2;
    return def;
}

static void overlap_is_the_shortest_move_that_parts_two_shapes(void **state) {
    const orr_body_def box = dynamic_box(0, 0, 2, 2, 1);
    const orr_vec2 bend[] = {{-5, 3}, {-5, 0}, {5, 0}};
    assert_near(depth_between(ball(0, 0, 3, 1), ball(3, 4, 2.5, 1)), 0.5, 1e-6);
    assert_near(depth_between(box, dynamic_box(1.9, 0.5, 2, 2, 1)), 0.1, 1e-6);
    assert_near(depth_between(box, turned(dynamic_box(2.3, 0, 2, 2, 1), PI / 4)), sqrt(2) - 1.3, 1e-6);
    assert_near(depth_between(box, ball(1.3, 1.4, 0.6, 1)), 0.1, 1e-6);
    assert_near(depth_between(box, ball(1.3, 1.4, 0.45, 1)), 0, 0);
    assert_near(depth_between(box, ball(0.75, 0, 0.1, 1)), 0.35, 1e-6);
    assert_near(depth_between(capsule(0, 0), capsule(2.15, 0)), 0.05, 1e-6);
    assert_near(depth_between(capsule(0, 0), turned(capsule(0, 0.7), PI / 2)), 0.5, 1e-6);
    assert_near(depth_between(static_points(ORR_CHAIN, bend, 3), dynamic_box(0, 0.8, 2, 2, 1)), 0.2, 1e-6);
    assert_near(depth_between(static_points(ORR_CHAIN, bend, 3), ball(0, 1.5, 0.5, 1)), 0, 0);
}

static void overlap_leaves_out_the_pairs_that_do_not_collide(void **state) {
    orr_world *world = space_world();
    must_add(world, static_box(0, 0, 1, 1));
    must_add(world, static_box(0, 0, 1, 1));
    orr_body_def def = ball(10, 0, 1, 1);
    def.group = -1;
    must_add(world, def);
    must_add(world, def);
    def = ball(20, 0, 1, 1);
    must_add(world, def);
    def.mask = 2;
    must_add(world, def);
    const orr_body_id linked = must_add(world, ball(30, 0, 1, 1));
    must_link(world, link_def(ORR_ROD, linked, must_add(world, ball(30.5, 0, 1, 1))));
    for (int i = 0; i < 3; i++) must_add(world, ball((const double[]){40, 41.9, 43.6}[i], 0, 1, 1));
    assert_near(overlap_in(world).mean, 0.2, 1e-6);
    assert_near(overlap_in(world).worst, 0.3, 1e-6);
}

static double figure_of(const scenario *scene, orr_world *world, const char *name) {
    quality result = {0};
    assert_int_equal(scene->measure(world, scene->size, &result), ORR_OK);
    for (int i = 0; i < FIGURES_MAX; i++) {
        if (scene->figure_names[i] && strcmp(scene->figure_names[i], name) == 0) return result.figures[i];
    }
    return NAN;
}

static void a_body_that_is_moved_shows_in_its_scene_s_figure(void **state) {
    const struct {
        const char *scene, *figure;
        orr_body_id body;
        orr_pos move;
        double expected;
    } cases[] = {
        {"tumbler", "escaped", 2, {-1.1, 0}, 1},
        {"washer", "escaped", 2, {-5, 0}, 1},
        {"compounds", "escaped", 2, {0, -6}, 1},
        {"junkyard", "escaped", 2, {-5, 0}, 1},
        {"spinner", "escaped", 3, {0, -3}, 1},
        {"rain", "escaped", 11001, {0, -42}, 1},
        {"rain", "worst joint gap, mm", 4, {0.03, 0.04}, 50},
        {"joint_grid", "sag, m", 100, {0, -2}, 2},
        {"large_pyramid", "top drift, mm", 5051, {0.02, 0}, 20},
        {"many_pyramids", "top sag, mm", 1 + 55 * 21, {0, -0.03}, 30},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        uint32_t size;
        const scenario *scene = find_any_scenario(cases[i].scene, &size);
        orr_world *world = space_world();
        assert_int_equal(scene->build(world, size), ORR_OK);
        assert_near(figure_of(scene, world, cases[i].figure), 0, 1e-3);
        EDIT(world, cases[i].body, def.pos.x += cases[i].move.x; def.pos.y += cases[i].move.y);
        assert_near(figure_of(scene, world, cases[i].figure), cases[i].expected, 1e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlap_is_the_shortest_move_that_parts_two_shapes),
        cmocka_unit_test(overlap_leaves_out_the_pairs_that_do_not_collide),
        cmocka_unit_test(a_body_that_is_moved_shows_in_its_scene_s_figure),
    };
    return RUN_ON_EVERY_KERNEL(tests);
}
