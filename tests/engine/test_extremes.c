// Any mix of allowed values, however absurd, gives a state that is finite, can be saved, and goes on the same.

#include <string.h>

#include "support/random_world.h"

/// Mostly the usual value; else an end of the range, or anything between.
static float wild(dice *source, double usual, double low, double high) {
    const uint32_t choice = roll_below(source, 8);
    return (float)(choice == 0 ? low : choice == 1 ? high : choice == 2 ? roll_scale(source, low, high) : usual);
}

static float wild_either_way(dice *source, double high) {
    const float size = wild(source, 0, 1e-30, high);
    return roll_below(source, 2) ? size : -size;
}

static void add_wild_body(orr_world *world, dice *source) {
    orr_body_def def = roll_below(source, 5) ? random_ball(source) : random_ground(source);
    if (def.type == ORR_STATIC && roll_below(source, 2)) def.type = ORR_KINEMATIC;
    if (def.type == ORR_DYNAMIC && roll_below(source, 2)) def.shape = ORR_BOX;
    def.mass = wild(source, 1, 1e-6, 1e9);
    def.radius = wild(source, def.radius, 1e-3, 1e4);
    def.size.x = def.length = wild(source, def.size.x, 1e-3, 2e5);
    def.size.y = wild(source, def.size.y, 1e-3, 2e5);
    def.vel = (orr_vec2){wild_either_way(source, 1e4), 0};
    def.spin = wild_either_way(source, 1e4);
    def.friction = wild(source, 0.4, 1e-30, 1e3);
    def.rolling_resistance = wild(source, 0, 1e-30, 1e3);
    def.force.y = wild_either_way(source, 1e15);
    def.torque = wild_either_way(source, 1e15);
    def.surface_speed = wild_either_way(source, 1e4);
    if (roll_below(source, 4) == 0) def.attraction = wild_either_way(source, 1e15);
    must_add(world, def);
}

static void add_wild_link(orr_world *world, dice *source, orr_body_id a) {
    orr_link_def def = link_def((orr_link_kind)roll_below(source, ORR_WHEEL + 1), a, 0);
    def.b = roll_below(source, (uint32_t)a);
    def.length = wild(source, 1, 1e-30, 3e5);
    def.compliance = wild(source, 0, 1e-30, 1e6);
    def.frequency = wild(source, 4, 1e-30, 1e6);
    def.damping = wild(source, 0.5, 1e-30, 1e3);
    def.at_a.x = wild_either_way(source, 3e5);
    def.at_b.y = wild_either_way(source, 3e5);
    if (def.kind > ORR_SPRING && def.kind != ORR_WELD) {
        def.limited = roll_below(source, 2);
        def.lower = def.upper = wild_either_way(source, 3e5);
        def.motor_speed = wild_either_way(source, 1e4);
        def.max_motor_force = wild(source, 0, 1e-30, 1e15);
    }
    orr_status status;
    orr_link_id id;
    ORR_WITH_ROOM(status, world, orr_link_add(world, &def, &id));
    assert_true(status == ORR_OK || status == ORR_BAD_VALUE); // Neither end may be dynamic.
}

/// Restoring checks that every number of the state is in its range.
static void check_goes_on_the_same(orr_world *world, double dt, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        orr_world *twin = rebuilt(world);
        must(world, orr_world_step(world, dt));
        must(twin, orr_world_step(twin, dt));
        assert_int_equal(orr_world_hash(twin), orr_world_hash(world));
    }
}

static void absurd_worlds_stay_finite(void **state) {
    for (uint64_t seed = 0; seed < 60; seed++) {
        dice source = {seed};
        orr_world *world = open_world();
        const double side = wild(&source, ROOM_SIDE, 0.01, 1e5);
        CONFIGURE(world, (settings.bounds = (orr_bounds){seed % 3 > 0, 0, {0, 0}, {side, side}},
                          settings.gravity.y = -wild(&source, G, 1e-3, 1e6)));
        for (orr_body_id id = 1; id <= 8; id++) {
            add_wild_body(world, &source);
            for (uint32_t links = roll_below(&source, 3); links > 0; links--) add_wild_link(world, &source, id);
        }
        if (seed % 5 == 0 && body_of(world, 1).type == ORR_DYNAMIC) must_grab(world, 1, (orr_pos){-1e5, 1e5});
        check_goes_on_the_same(world, wild(&source, DT, 1.001e-6, 1), 8);
    }
}

/// Writes a huge number over each word of a saved state in turn. Most are refused, but not a remembered impulse.
static void a_state_with_absurd_impulses_stays_finite(void **state) {
    dice source = {3};
    orr_world *world = open_world();
    fill_at_random(world, &source, 16);
    run_seconds(world, 2);
    static char bytes[16384];
    const size_t size = orr_world_save(world, bytes, sizeof bytes);
    assert_true(size <= sizeof bytes);
    int accepted = 0;
    for (size_t at = 0; at < size; at += sizeof(float)) {
        orr_world_save(world, bytes, sizeof bytes);
        memcpy(bytes + at, &(float){9e29f}, sizeof(float));
        const orr_world_def def = test_def();
        orr_world *forged;
        if (orr_world_restore(&def, bytes, size, &forged) != ORR_OK) continue;
        accepted++;
        check_goes_on_the_same(forged, DT, 2);
        orr_world_destroy(forged);
    }
    assert_true(accepted > 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(absurd_worlds_stay_finite),
        cmocka_unit_test(a_state_with_absurd_impulses_stays_finite),
    };
    return RUN_ON_EVERY_KERNEL(tests);
}
