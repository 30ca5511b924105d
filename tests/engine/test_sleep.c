// Bodies sleep by island, and wake when they should.
#include "generated.h"
#include "support/worlds.h"

enum { SHELF = 1, LOWER, UPPER, APART };

/// Two balls stacked on a shelf, and a third on the floor, all asleep.
static orr_world *sleeping_world(void) {
    orr_world *world = floor_world();
    must_add(world, static_box(0, 2, 2, 1));
    must_add(world, ball(0, 3, 0.5, 1));
    must_add(world, ball(0, 4, 0.5, 1));
    must_add(world, ball(10, 0.5, 0.5, 1));
    run_seconds(world, 0.9);
    assert_int_equal(orr_world_counts(world).awake, 3);
    run_seconds(world, 0.4);
    assert_true(orr_world_asleep(world));
    return world;
}

static void assert_only_the_stack_falls(orr_world *world) {
    assert_false(is_asleep(world, UPPER));
    run_seconds(world, 0.2);
    assert_percent(body_of(world, UPPER).vel.y, -0.2 * G, 1);
    assert_true(is_asleep(world, APART));
}

static void removing_or_moving_a_support_wakes_what_rested_on_it(void **state) {
    for (int way = 0; way < 7; way++) {
        orr_world *world = sleeping_world();
        if (way == 0) must(world, orr_body_remove(world, SHELF));
        if (way == 1) must(world, orr_body_remove(world, LOWER));
        if (way == 2) EDIT(world, SHELF, def.pos.x = -5);
        if (way == 3) EDIT(world, SHELF, def.size.y = 0.1f);
        if (way == 4) EDIT(world, SHELF, def.sensor = true);
        if (way == 5) EDIT(world, SHELF, def.mask = 2);
        if (way == 6) EDIT(world, SHELF, def = moving(def, 0, -3));
        assert_only_the_stack_falls(world);
    }
}

static void change_of_settings_wakes_all_for_a_second(void **state) {
    orr_world *world = sleeping_world();
    CONFIGURE(world, settings.iterations = 8);
    run_seconds(world, 0.9);
    assert_int_equal(orr_world_counts(world).awake, 3);
    CONFIGURE(world, settings.bounds.min.y = -5);
    run_seconds(world, 0.2);
    assert_percent(body_of(world, APART).vel.y, -0.2 * G, 1);
}

static void kinematic_body_wakes_what_it_runs_into(void **state) {
    orr_world *world = sleeping_world();
    must_add(world, moving(static_box(8, 0.5, 1, 1), 1, 0));
    run_seconds(world, 0.9);
    assert_true(is_asleep(world, APART));
    run_seconds(world, 2.1);
    assert_near(body_of(world, APART).pos.x, 12, 0.02);
    assert_true(is_asleep(world, UPPER));
}

static void moving_an_anchor_wakes_what_hangs_from_it(void **state) {
    orr_world *world = open_world();
    const orr_body_id peg = must_add(world, static_box(0, 0, 0.1, 0.1));
    const orr_body_id bob = must_add(world, ball(0, -5, 0.1, 1));
    must_link(world, link_def(ORR_ROPE, peg, bob));
    run_seconds(world, 1.5);
    assert_true(is_asleep(world, bob));
    EDIT(world, peg, def = moving(def, 0, 0.002));
    run_seconds(world, 5);
    assert_near(body_of(world, bob).pos.y, -4.99, 3e-4);
}

static void one_flying_ball_keeps_no_pile_awake(void **state) {
    orr_world *world = open_world();
    assert_int_equal(generate_pile(world, 500), ORR_OK);
    CONFIGURE(world, settings.sleep = true);
    orr_body_def flyer = moving(elastic_ball(1, 6, 0.1, 1), 3, 0);
    flyer.gravity_scale = 0;
    const orr_body_id id = must_add(world, flyer);
    run_seconds(world, 8);
    assert_int_equal(orr_world_counts(world).awake, 1);
    EDIT(world, id, def.vel.y = -30);
    run_ticks(world, 10);
    assert_true(orr_world_counts(world).awake > 450);
}

static void body_that_is_accelerated_however_gently_stays_awake(void **state) {
    for (int way = 0; way < 3; way++) {
        orr_world *world = way == 0 ? floor_world() : space_world();
        orr_body_def def = moving(elastic_ball(0, 0.5, 0.5, 1), way == 2 ? -2e-5 : 0, 0);
        def.force.x = 1e-5f;
        const orr_body_id id = must_add(world, def);
        run_seconds(world, 5);
        assert_false(is_asleep(world, id));
        assert_percent(body_of(world, id).vel.x - def.vel.x, 5e-5, 1);
    }
}

static void nothing_sleeps_with_sleep_off(void **state) {
    orr_world *world = sleeping_world();
    CONFIGURE(world, settings.sleep = false);
    run_seconds(world, 3);
    assert_int_equal(orr_world_counts(world).awake, 3);
}

static void a_world_that_may_not_sleep_does_not_even_with_nothing_to_move(void **state) {
    orr_world *world = open_world();
    CONFIGURE(world, settings.sleep = false);
    assert_false(orr_world_asleep(world));
    orr_body_def platform = static_box(0, 3, 1, 1);
    platform.type = ORR_KINEMATIC;
    must_add(world, platform);
    run_ticks(world, 1);
    orr_world *idled = rebuilt(world);
    run_ticks(world, 5);
    assert_false(orr_world_asleep(world));
    assert_int_equal(orr_world_idle(idled, DT, 5), ORR_OK);
    assert_int_equal(orr_world_hash(world), orr_world_hash(idled));
    CONFIGURE(world, settings.sleep = true);
    assert_true(orr_world_asleep(world));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_that_may_not_sleep_does_not_even_with_nothing_to_move),
        cmocka_unit_test(removing_or_moving_a_support_wakes_what_rested_on_it),
        cmocka_unit_test(change_of_settings_wakes_all_for_a_second),
        cmocka_unit_test(kinematic_body_wakes_what_it_runs_into),
        cmocka_unit_test(moving_an_anchor_wakes_what_hangs_from_it),
        cmocka_unit_test(one_flying_ball_keeps_no_pile_awake),
        cmocka_unit_test(body_that_is_accelerated_however_gently_stays_awake),
        cmocka_unit_test(nothing_sleeps_with_sleep_off),
    };
    return RUN_ON_EVERY_KERNEL(tests);
}
