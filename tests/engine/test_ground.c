// Static and kinematic shapes, and what games do with them.
#include "support/worlds.h"

// A disc rolls down a slope at 2/3 g sin(angle).
static void disc_rolls_down_every_kind_of_ramp(void **state) {
    static const orr_vec2 line[] = {{-10, 0}, {-1, 0}, {10, 0}};
    static const orr_vec2 ends[] = {{-10, 0}, {10, 0}};
    static const orr_vec2 wedge[] = {{-10, 0}, {10, 0}, {0, -3}};
    const orr_body_def ramps[] = {static_points(ORR_SEGMENT, ends, 2), static_points(ORR_CHAIN, line, 3),
                                  static_points(ORR_POLYGON, wedge, 3), static_box(0, 0, 20, 1),
                                  static_points(ORR_CAPSULE, NULL, 0)};
    const double angle = 0.3;
    for (size_t i = 0; i < COUNT(ramps); i++) {
        orr_world *world = open_world();
        orr_body_def ramp = ramps[i];
        ramp.pos = (orr_pos){5e4, -5e4};
        ramp.angle = (float)angle;
        ramp.length = 20;
        must_add(world, ramp);
        const double height = i < 3 ? 0.25 : 0.75;
        const orr_body_id id = must_add(world, ball(5e4 - height * sin(angle), -5e4 + height * cos(angle), 0.25, 1));
        run_seconds(world, 2);
        assert_percent(speed_of(world, id), 2 * 2 * G * sin(angle) / 3, 0.5);
        assert_percent(body_of(world, id).spin, speed_of(world, id) / 0.25, 0.5);
    }
}

static void ball_comes_to_rest_in_the_notch_of_a_concave_polygon(void **state) {
    static const orr_vec2 notched[] = {{-2, -1}, {-2, 2}, {0, 0}, {2, 2}, {2, -1}};
    orr_world *world = open_world();
    must_add(world, static_points(ORR_POLYGON, notched, COUNT(notched)));
    const orr_body_id id = must_add(world, ball(1, 3, 0.5, 1));
    run_seconds(world, 6);
    assert_true(is_asleep(world, id));
    assert_near(body_of(world, id).pos.x, 0, 1e-3);
    assert_near(body_of(world, id).pos.y, 0.5 * sqrt(2), 1e-3);
}

static void material_given_to_the_ground_decides_alone(void **state) {
    const float given[] = {ORR_UNSET, 0, 0.25f};
    for (size_t i = 0; i < COUNT(given); i++) {
        orr_world *world = space_world();
        orr_body_def wall = static_box(2, 0, 1, 5);
        wall.restitution = given[i];
        must_add(world, wall);
        orr_body_def def = moving(ball(0, 0, 0.5, 1), 4, 0);
        def.restitution = 0.75f;
        const orr_body_id id = must_add(world, def);
        run_seconds(world, 0.5);
        assert_near(body_of(world, id).vel.x, -4 * (i == 0 ? 0.75 : given[i]), 1e-3);
    }
}

static void turning_paddle_bats_a_ball_at_twice_its_own_speed(void **state) {
    orr_world *world = space_world();
    orr_body_def paddle = moving(static_box(0, 0, 6, 0.2), 0, 0);
    paddle.spin = 5;
    paddle.angle = -0.31f;
    must_add(world, paddle);
    const orr_body_id id = must_add(world, elastic_ball(2, 0.2, 0.1, 1));
    run_seconds(world, 0.15);
    assert_percent(body_of(world, id).vel.y, 2 * 5 * 2, 0.5);
}

static orr_body_id add_load(orr_world *world) {
    orr_body_def load = ball(0, 1, 0.5, 3);
    load.fixed_rotation = true;
    return must_add(world, load);
}

static void load_on_a_conveyor_takes_its_speed(void **state) {
    orr_world *world = open_world();
    const orr_body_id belt = must_add(world, static_box(0, 0, 40, 1));
    const orr_body_id load = add_load(world);
    run_seconds(world, 1.5);
    EDIT(world, belt, def.surface_speed = 2);
    run_seconds(world, 0.25);
    assert_percent(body_of(world, load).vel.x, 0.25 * 0.4 * G, 1);
    run_seconds(world, 2);
    assert_percent(body_of(world, load).vel.x, 2, 0.1);
}

static void platform_sent_to_a_goal_carries_its_load_and_stops_there(void **state) {
    orr_world *world = open_world();
    const orr_body_id platform = must_add(world, moving(static_box(0, 0, 6, 1), 0, 0));
    const orr_body_id load = add_load(world);
    run_seconds(world, 1.5);
    EDIT(world, platform, (def.goal = (orr_pos){3.1, 1.3}, def.goal_ticks = 180));
    run_seconds(world, 2);
    assert_percent(body_of(world, load).vel.x, 3.1 / 3, 0.1);
    assert_percent(body_of(world, load).vel.y, 1.3 / 3, 0.1);
    run_seconds(world, 1);
    assert_true(body_of(world, platform).pos.x == 3.1 && body_of(world, platform).pos.y == 1.3);
    assert_true(speed_of(world, platform) == 0);
    run_seconds(world, 2);
    assert_true(orr_world_asleep(world));
}

static void ball_jumps_up_through_a_one_way_ledge_and_rests_on_it(void **state) {
    static const orr_vec2 ends[] = {{-2, 2}, {2, 2}};
    const double speeds[] = {5.9, 6.5, 9, 40};
    for (size_t i = 0; i < 2 * COUNT(speeds); i++) {
        orr_world *world = floor_world();
        orr_world_report_contacts(world, true);
        orr_body_def ledge = i % 2 ? static_points(ORR_SEGMENT, ends, 2) : static_box(0, 1.85, 4, 0.3);
        ledge.one_way = (orr_vec2){0, 1};
        must_add(world, ledge);
        const double speed = speeds[i / 2];
        const orr_body_id id = must_add(world, moving(ball(0, 0.25, 0.25, 1), 0, speed));
        for (int tick = 1; tick * DT < speed / G; tick++) {
            run_ticks(world, 1);
            assert_near(body_of(world, id).vel.y, speed - G * tick * DT, 2e-3);
            orr_event event = {0};
            count_events(world, ORR_EVENT_COLLIDE, &event);
            assert_int_equal(event.b, 0);
        }
        run_seconds(world, speed / G + 0.5);
        assert_near(body_of(world, id).pos.y, speed * speed / (2 * G) > 2 ? 2.25 : 0.25, 1e-3);
    }
}

static void bodies_collide_only_if_each_is_in_the_others_mask(void **state) {
    for (uint32_t masks = 0; masks < 4; masks++) {
        orr_world *world = space_world();
        orr_body_def def = moving(ball(0, 0, 0.5, 1), masks % 2 ? 2 : 200, 0);
        def.category = 0x80000000;
        def.mask = masks & 1 ? 2 : 1;
        must_add(world, def);
        def = ball(1.5, 0, 0.5, 1);
        def.category = 2;
        def.mask = masks & 2 ? 0x80000000 : 1;
        const orr_body_id id = must_add(world, def);
        run_seconds(world, 1);
        assert_near(speed_of(world, id), masks == 3 ? 1 : 0, 1e-3);
    }
}

static void sensor_sees_a_body_of_any_speed_and_does_not_touch_it(void **state) {
    const double speeds[] = {1, 30, 9000};
    for (size_t i = 0; i < 4 * COUNT(speeds); i++) {
        orr_world *world = space_world();
        orr_body_def def = i % 2 ? static_box(0, 0, 0.02, 2) : ball(0, 0, 0.1, 1);
        def.type = ORR_STATIC;
        def.sensor = true;
        const orr_body_id sensor = must_add(world, def);
        const double speed = speeds[i / 4];
        const orr_body_id id =
            must_add(world, moving(i & 2 ? static_box(-1, 0, 0.1, 0.1) : ball(-1, 0, 0.05, 1), speed, 0));
        must_add(world, moving(ball(-1, 1.06, 0.05, 1), speed, 0));
        int entered = 0;
        int left = 0;
        orr_event event = {0};
        while (body_of(world, id).pos.x < 1) {
            run_ticks(world, 1);
            entered += count_events(world, ORR_EVENT_ENTER, &event);
            left += count_events(world, ORR_EVENT_LEAVE, NULL);
        }
        assert_true(entered == 1 && left == 1 && event.a == sensor && event.b == id);
        assert_true(speed_of(world, id) == speed);
    }
}

static void sensor_sees_a_ball_that_bounces_in_and_out_within_a_tick(void **state) {
    orr_world *world = floor_world();
    orr_body_def def = static_box(0, 0.25, 2, 0.5);
    def.sensor = true;
    must_add(world, def);
    const orr_body_id id = must_add(world, moving(elastic_ball(0, 2, 0.05, 1), 0, -240));
    run_ticks(world, 1);
    assert_near(body_of(world, id).pos.y, 2.1, 0.01);
    assert_true(count_events(world, ORR_EVENT_ENTER, NULL) == 1 && count_events(world, ORR_EVENT_LEAVE, NULL) == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(disc_rolls_down_every_kind_of_ramp),
        cmocka_unit_test(ball_comes_to_rest_in_the_notch_of_a_concave_polygon),
        cmocka_unit_test(material_given_to_the_ground_decides_alone),
        cmocka_unit_test(turning_paddle_bats_a_ball_at_twice_its_own_speed),
        cmocka_unit_test(load_on_a_conveyor_takes_its_speed),
        cmocka_unit_test(platform_sent_to_a_goal_carries_its_load_and_stops_there),
        cmocka_unit_test(ball_jumps_up_through_a_one_way_ledge_and_rests_on_it),
        cmocka_unit_test(bodies_collide_only_if_each_is_in_the_others_mask),
        cmocka_unit_test(sensor_sees_a_body_of_any_speed_and_does_not_touch_it),
        cmocka_unit_test(sensor_sees_a_ball_that_bounces_in_and_out_within_a_tick),
    };
    return RUN_ON_EVERY_KERNEL(tests);
}
