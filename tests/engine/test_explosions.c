#include "support/random_world.h"

static uint32_t blow_up(orr_world *world, orr_explosion explosion) {
    uint32_t pushed = UINT32_MAX;
    must(world, orr_world_explode(world, &explosion, &pushed));
    must_be_valid(world);
    return pushed;
}

static orr_explosion blast(double x, double y, double radius, double impulse) {
    return (orr_explosion){{x, y}, (float)radius, (float)impulse, UINT32_MAX};
}

/// Returns a body as it is after a blast, alone in a world.
static orr_body_def after(orr_body_def def, orr_explosion explosion) {
    orr_world *world = space_world();
    const orr_body_id id = must_add(world, def);
    blow_up(world, explosion);
    return body_of(world, id);
}

#define assert_motion(body, vel_x, vel_y, turning)                                                                     \
    do {                                                                                                               \
        const orr_body_def moved = body;                                                                               \
        assert_near(moved.vel.x, vel_x, 1e-4);                                                                         \
        assert_near(moved.vel.y, vel_y, 1e-4);                                                                         \
        assert_near(moved.spin, turning, 1e-4);                                                                        \
    } while (0)

static orr_shape_def box_at(float x, float y, float width, float height) {
    orr_shape_def shape = orr_shape_def_default();
    shape.shape = ORR_BOX;
    shape.pos = (orr_vec2){x, y};
    shape.size = (orr_vec2){width, height};
    return shape;
}

static orr_body_def compound(const orr_shape_def *shapes, uint32_t count) {
    orr_body_def def = dynamic_box(0, 0, 1, 1, 1);
    def.shape = ORR_COMPOUND;
    def.shapes = shapes;
    def.shape_count = count;
    return def;
}

static void push_is_the_impulse_times_the_width_and_fades_with_distance(void **state) {
    assert_motion(after(ball(3, 4, 1, 2), blast(0, 0, 8, 10)), 3, 4, 0);
    assert_motion(after(ball(3, 4, 1, 2), blast(0, 0, 8, -10)), -3, -4, 0);
    assert_motion(after(moving(ball(3, 4, 1, 2), 1, 0), blast(0, 0, 4, 10)), 1, 0, 0);
    assert_motion(after(dynamic_box(3, 0, 2, 5, 1), blast(0, 0, 10, 1)), 4, 0, 0);
    // The push acts 1 m below the centre, and the inertia is (2^2 + 5^2) / 12.
    assert_motion(after(dynamic_box(3, 1, 2, 5, 1), blast(0, 0, 10, 1)), 4, 0, 4 / (29.0 / 12));
    orr_body_def def = dynamic_box(0, 3, sqrt(2), sqrt(2), 1);
    def.angle = (float)(PI / 4);
    assert_motion(after(def, blast(0, 0, 4, 1)), 0, 1, 0);
    def = dynamic_box(3, 1, 2, 5, 1);
    def.fixed_rotation = true;
    assert_motion(after(def, blast(0, 0, 10, 1)), 4, 0, 0);
    def = particle(2.25, 0, 1);
    assert_motion(after(def, blast(0, 0, 4, 1)), 0, 0, 0);
    def.radius = 0.25f;
    assert_motion(after(def, blast(0, 0, 4, 1)), 0.25, 0, 0);
}

static void blast_in_or_on_a_body_pushes_it_away_if_there_is_a_way(void **state) {
    assert_motion(after(dynamic_box(0, 0, 2, 4, 1), blast(0, 0, 1, 1)), 0, 0, 0);
    assert_motion(after(ball(0, 0, 1, 1), blast(0, 0, 1, 1)), 0, 0, 0);
    assert_motion(after(dynamic_box(0, 0, 2, 4, 1), blast(0.5, 0, 1, 1)), -4, 0, 0);
    assert_motion(after(dynamic_box(0, 0, 2, 4, 1), blast(1, 1, 1, 1)), -4, 0, 4 / (20.0 / 12));
    const orr_body_def flung = after(dynamic_box(3, 1, 2, 5, 1e-6), blast(0, 0, 10, 1e15));
    assert_between(flung.vel.x, 0.999 * ORR_SPEED_MAX, ORR_SPEED_MAX);
    assert_true(flung.spin == ORR_SPIN_MAX);
}

static void compound_and_polygon_with_one_outline_get_one_push(void **state) {
    static const orr_vec2 outline[] = {{-2, 0}, {2, 0}, {2, 3}, {1, 3}, {1, 1}, {-1, 1}, {-1, 3}, {-2, 3}};
    const orr_shape_def boxes[] = {box_at(-1.5f, 1.5f, 1, 3), box_at(0, 0.5f, 2, 1), box_at(1.5f, 1.5f, 1, 3)};
    orr_body_def polygon = static_points(ORR_POLYGON, outline, COUNT(outline));
    polygon.type = ORR_DYNAMIC;
    polygon.mass = 1;
    assert_motion(after(polygon, blast(-4, 1.25, 4, 1)), 1.5, 0, 0); // One arm hides the other.
    assert_near(after(polygon, blast(0, 5, 10, 1)).spin, 0, 1e-6);   // The arms are equally near.

    orr_world *world = space_world();
    orr_body_def pair[] = {polygon, compound(boxes, 3)};
    const orr_body_id ids[] = {must_add(world, pair[0]), must_add(world, pair[1])};
    rng source = {1};
    for (int i = 0; i < 300; i++) {
        pair[0].angle = pair[1].angle = (float)random_in(&source, -3, 3);
        for (int k = 0; k < 2; k++) must(world, orr_body_set(world, ids[k], &pair[k]));
        const double x = random_in(&source, -5, 5);
        assert_int_equal(blow_up(world, blast(x, random_in(&source, -5, 5), 10, 1)), 2);
        const orr_body_def expected = body_of(world, ids[0]);
        assert_motion(body_of(world, ids[1]), expected.vel.x, expected.vel.y, expected.spin);
    }
}

static void gaps_sensors_and_shapes_outside_the_mask_catch_nothing(void **state) {
    orr_shape_def shapes[] = {box_at(0, 0, 1, 1), box_at(1, 2, 1, 1), box_at(1, -2, 1, 1), box_at(-1, 0, 1, 9)};
    shapes[3].own = ORR_OWN_SENSOR;
    shapes[3].sensor = true;
    assert_motion(after(compound(shapes, 4), blast(-2.5, 0, 4, 1)), 1.5, 0, 0);
    shapes[1].own = shapes[2].own = ORR_OWN_CATEGORY;
    shapes[1].category = shapes[2].category = 2;
    assert_motion(after(compound(shapes, 4), (orr_explosion){{-2.5, 0}, 4, 1, 1}), 0.5, 0, 0);

    orr_world *world = space_world();
    orr_body_def def = ball(2, 0, 1, 1);
    def.sensor = true;
    must_add(world, def);
    def = ball(-2, 0, 1, 1);
    def.type = ORR_KINEMATIC;
    must_add(world, def);
    must_add(world, static_box(0, 2, 1, 1));
    assert_int_equal(blow_up(world, blast(0, 0, 9, 1)), 0);
}

static void sleepers_in_range_wake(void **state) {
    orr_world *world = floor_world();
    const orr_body_id near = must_add(world, dynamic_box(2, 0.5, 1, 1, 1));
    const orr_body_id far = must_add(world, dynamic_box(5, 0.5, 1, 1, 1));
    run_seconds(world, 2);
    assert_true(is_asleep(world, near));
    assert_int_equal(blow_up(world, blast(0, 0.5, 4, 5)), 1);
    assert_true(!is_asleep(world, near) && is_asleep(world, far));
    run_ticks(world, 10);
    assert_above(body_of(world, near).pos.x, 2.2);
}

static void blast_is_whole_or_nothing_can_be_undone_and_is_the_same_in_a_restored_world(void **state) {
    int waited_for_room = 0;
    for (uint64_t seed = 0; seed < 8; seed++) {
        rng source = {seed};
        orr_world *world = open_world();
        fill_at_random(world, &source, 40);
        run_ticks(world, 30 * (int)seed);
        orr_world *copy = rebuilt(world);
        const uint64_t before = orr_world_hash(world);
        const orr_explosion explosion = blast(4, 2, 6, 3);
        must(world, orr_world_begin(world));
        if (orr_world_explode(world, &explosion, NULL) == ORR_NEEDS_ROOM) {
            waited_for_room++;
            assert_true(orr_world_hash(world) == before);
            assert_above(blow_up(world, explosion), 1);
        }
        assert_true(orr_world_hash(world) != before);
        must(world, orr_world_undo(world));
        assert_true(orr_world_hash(world) == before);
        assert_int_equal(blow_up(world, explosion), blow_up(copy, explosion));
        run_ticks(world, 10);
        run_ticks(copy, 10);
        assert_true(orr_world_hash(world) == orr_world_hash(copy));
    }
    assert_above(waited_for_room, 1);
}

static void bad_explosions_are_refused(void **state) {
    orr_world *world = space_world();
    const struct {
        orr_explosion explosion;
        const char *field;
    } cases[] = {{blast(NAN, 0, 1, 1), "pos"},    {blast(0, 0, 0, 1), "radius"},    {blast(0, 0, NAN, 1), "radius"},
                 {blast(0, 0, 1e6, 1), "radius"}, {blast(0, 0, 1, NAN), "impulse"}, {blast(0, 0, 1, -1e16), "impulse"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_int_equal(orr_world_explode(world, &cases[i].explosion, NULL), ORR_BAD_VALUE);
        assert_string_equal(orr_world_refusal(world).field, cases[i].field);
    }
    assert_int_equal(orr_world_explode(world, NULL, NULL), ORR_BAD_VALUE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(push_is_the_impulse_times_the_width_and_fades_with_distance),
        cmocka_unit_test(blast_in_or_on_a_body_pushes_it_away_if_there_is_a_way),
        cmocka_unit_test(compound_and_polygon_with_one_outline_get_one_push),
        cmocka_unit_test(gaps_sensors_and_shapes_outside_the_mask_catch_nothing),
        cmocka_unit_test(sleepers_in_range_wake),
        cmocka_unit_test(blast_is_whole_or_nothing_can_be_undone_and_is_the_same_in_a_restored_world),
        cmocka_unit_test(bad_explosions_are_refused),
    };
    return RUN_LONG_SUITE(tests);
}
