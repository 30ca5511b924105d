// Bodies of many pieces that lie in each other cost a tick about what their contacts do, and still stop at all else.
#include "ccd/ccd.h"
#include "support/worlds.h"

enum { CORNERS = 100 };

/// A star with a radius of 1 m, whose points stand on a hub of 0.3 m.
static orr_body_def star(double x, double y, double angle) {
    static orr_vec2 points[CORNERS];
    for (int i = 0; i < CORNERS; i++) {
        const double radius = i % 2 ? 0.3 : 1;
        points[i] =
            (orr_vec2){(float)(radius * cos(2 * PI * i / CORNERS)), (float)(radius * sin(2 * PI * i / CORNERS))};
    }
    orr_body_def def = static_points(ORR_POLYGON, points, CORNERS);
    def.type = ORR_DYNAMIC;
    def.mass = 1;
    def.pos = (orr_pos){x, y};
    def.angle = (float)angle;
    return def;
}

/// Runs a tick. @return CCD's work, in sweeps for each substep and each pair of pieces that the narrow phase looked at.
static double sweeps_for_each_pair(orr_world *world) {
    must_step(world, DT);
    assert_true(world->step->piece_pairs.count > CORNERS);
    const double pairs = (double)world->step->piece_pairs.count * orr_world_settings(world).substeps;
    return (double)world->ccd->work / ORR_SWEEP_WORK / pairs;
}

static void stars_in_each_other_are_left_to_the_solver(void **state) {
    const double spacings[] = {0.001, 0.2};
    for (size_t i = 0; i < COUNT(spacings); i++) {
        orr_world *world = space_world();
        for (int j = 0; j < 4; j++) must_add(world, star(spacings[i] * j, 0, 0.01 * j));
        for (int tick = 0; tick < 3; tick++) assert_below(sweeps_for_each_pair(world), 0.1);
    }
}

static void a_star_in_a_static_one_is_swept_a_few_times(void **state) {
    orr_world *world = space_world();
    orr_body_def fixed = star(0, 0, 0);
    fixed.type = ORR_STATIC;
    must_add(world, fixed);
    orr_body_def spinning = moving(star(0.3, 0, 0.01), 3, 1);
    spinning.spin = 2;
    must_add(world, spinning);
    assert_between(sweeps_for_each_pair(world), 1, 7);
}

/// Both heaps are tangled in themselves, but not with each other.
static void tangled_stars_do_not_pass_through_others(void **state) {
    orr_world *world = space_world();
    orr_body_id left[2];
    orr_body_id right[2];
    for (int i = 0; i < 2; i++) {
        left[i] = must_add(world, moving(star(-2.1, 0, 0.01 * i), 150, 0));
        right[i] = must_add(world, moving(star(2.1, 0.05, 0.01 * i), -150, 0));
    }
    run_ticks(world, 2);
    for (int i = 0; i < 4; i++) assert_below(body_of(world, left[i / 2]).pos.x, body_of(world, right[i % 2]).pos.x - 1);
}

static void tangled_stars_do_not_pass_through_a_wall(void **state) {
    orr_world *world = space_world();
    must_add(world, static_box(3, 0, 0.02, 100));
    for (int i = 0; i < 2; i++) must_add(world, moving(star(0, 0, 0.01 * i), 300, 0));
    run_ticks(world, 2);
    for (orr_body_id id = 2; id <= 3; id++) assert_below(body_of(world, id).pos.x, 2.1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stars_in_each_other_are_left_to_the_solver),
        cmocka_unit_test(a_star_in_a_static_one_is_swept_a_few_times),
        cmocka_unit_test(tangled_stars_do_not_pass_through_others),
        cmocka_unit_test(tangled_stars_do_not_pass_through_a_wall),
    };
    return RUN_LONG_SUITE(tests);
}
