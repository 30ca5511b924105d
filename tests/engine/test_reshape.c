// What becomes of contacts when a body gets other shapes, and when the world is copied.
#include <string.h>

#include "support/random_world.h"

enum { BODIES = 4, SHAPES = 5, TOUCHES = 64, STATE_BYTES = 1 << 14 };

/// Which pairs of shapes touch, by the events so far.
typedef struct ledger {
    bool open[BODIES + 1][BODIES + 1][SHAPES + 1][SHAPES + 1];
    int count;
} ledger;

/// Runs a tick. @return How many collide and separate events it had.
static int follow(orr_world *world, ledger *self) {
    orr_world_report_contacts(world, true);
    run_ticks(world, 1);
    uint32_t count = 0;
    const orr_event *events = orr_world_events(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        assert_between(events[i].shape_a, ORR_NO_SHAPE, SHAPES - 1);
        assert_between(events[i].shape_b, ORR_NO_SHAPE, SHAPES - 1);
        bool *open = &self->open[events[i].a][events[i].b][events[i].shape_a + 1][events[i].shape_b + 1];
        *open = !*open;
        assert_int_equal(events[i].kind, *open ? ORR_EVENT_COLLIDE : ORR_EVENT_SEPARATE);
        self->count += *open ? 1 : -1;
    }
    return (int)count;
}

/// Gives a body a row of boxes, 2 m apart. Those whose bit is in `raised` are 0.3 m higher.
static void give_row(orr_world *world, orr_body_id id, uint32_t count, uint32_t raised) {
    orr_shape_def shapes[SHAPES];
    for (uint32_t i = 0; i < count; i++) {
        shapes[i] = orr_shape_def_default();
        shapes[i].shape = ORR_BOX;
        shapes[i].size = (orr_vec2){1, 1};
        shapes[i].pos = (orr_vec2){2.0f * (float)i, raised >> i & 1 ? 0.3f : 0.0f};
    }
    orr_body_def def = body_of(world, id);
    def.shape = ORR_COMPOUND;
    def.radius = 0;
    def.points = NULL;
    def.point_count = 0;
    def.shapes = shapes;
    def.shape_count = count;
    must(world, orr_body_set(world, id, &def));
}

/// Returns a world that is built from the defs of `like`, and inherits from `from`.
static orr_world *heir(const orr_world *like, const orr_world *from) {
    orr_world *world = open_world();
    CONFIGURE(world, settings = orr_world_settings(like));
    for (orr_body_id id = 1; id <= orr_world_counts(like).bodies; id++) must_add(world, body_of(like, id));
    must(world, orr_world_inherit(world, from));
    return world;
}

static void assert_same_contacts(orr_world *world, orr_world *other) {
    for (orr_body_id id = 1; id <= orr_world_counts(world).bodies; id++) {
        orr_touch touches[2][TOUCHES];
        uint32_t counts[2];
        must(world, orr_body_contacts(world, id, touches[0], TOUCHES, &counts[0]));
        must(other, orr_body_contacts(other, id, touches[1], TOUCHES, &counts[1]));
        assert_int_equal(counts[0], counts[1]);
        for (uint32_t i = 0; i < counts[0]; i++) {
            assert_near(touches[0][i].impulse, touches[1][i].impulse, 0);
            assert_near(touches[0][i].point.x, touches[1][i].point.x, 0);
        }
    }
}

static void any_body_can_become_a_compound_and_none_can_stop(void **state) {
    const orr_vec2 corners[] = {{-0.5f, -0.5f}, {0.5f, -0.5f}, {0, 1}};
    orr_body_def triangle = static_points(ORR_POLYGON, corners, COUNT(corners));
    triangle.type = ORR_DYNAMIC;
    triangle.pos.y = 0.5;
    const orr_body_def bodies[] = {ball(0, 0.5, 0.5, 1), dynamic_box(0, 0.5, 1, 1, 1), particle(0, 0.5, 1), triangle};
    for (size_t i = 0; i < COUNT(bodies); i++) {
        orr_world *world = floor_world();
        const orr_body_id id = must_add(world, bodies[i]);
        ledger seen = {0};
        for (int tick = 0; tick < 90; tick++) follow(world, &seen);
        assert_true(is_asleep(world, id) && seen.open[id][0][0][0]);
        EDIT(world, id, def.pos.y = 0.5);
        give_row(world, id, 2, 0);
        for (int tick = 0; tick < 90; tick++) follow(world, &seen);
        assert_true(seen.count == 2 && seen.open[id][0][1][0] && seen.open[id][0][2][0]);
        assert_near(body_of(world, id).pos.y, 0.5, 0.005);
        assert_int_equal(orr_body_set(world, id, &bodies[i]), ORR_BAD_VALUE);
    }
}

/// The rows are 0.4 mm apart with no load, so only contacts that are known go on touching.
static void shapes_that_stay_go_on_touching(void **state) {
    for (orr_body_id edited = 1; edited <= 2; edited++) {
        orr_world *world = space_world();
        must_add(world, static_box(0, 0, 1, 1));
        must_add(world, moving(dynamic_box(0, 1, 1, 1, 1), 0, -0.01));
        for (orr_body_id id = 1; id <= 2; id++) give_row(world, id, 3, 0);
        ledger seen = {0};
        assert_int_equal(follow(world, &seen), 3);
        EDIT(world, 2, (def.pos.y += 4e-4, def.vel = (orr_vec2){0}, def.spin = 0));
        assert_int_equal(follow(world, &seen), 0);
        give_row(world, edited, 5, 0);
        assert_int_equal(follow(world, &seen), 0);
        give_row(world, edited, 2, 0);
        assert_int_equal(follow(world, &seen), 1);
        assert_true(seen.count == 2 && !seen.open[1][2][3][3]);
    }
}

/// Two rows of tiles and two rows of boxes, one of which rests on the bottom wall.
static orr_world *rows(rng *source) {
    orr_world *world = floor_world();
    const orr_body_def bodies[] = {static_box(0, 5, 1, 1), dynamic_box(0, 6, 1, 1, 1), dynamic_box(0, 0.5, 1, 1, 1),
                                   static_box(1, 0.5, 1, 1)};
    for (size_t i = 0; i < COUNT(bodies); i++) {
        const orr_body_id id = must_add(world, bodies[i]);
        if (random_below(source, 4) > 0) give_row(world, id, 1 + random_below(source, SHAPES), 0);
    }
    return world;
}

static void edit_a_row(orr_world *world, rng *source) {
    const orr_body_id id = 1 + random_below(source, BODIES);
    const uint32_t count = 1 + random_below(source, SHAPES);
    give_row(world, id, count, random_below(source, 3) == 0 ? random_below(source, 1 << SHAPES) : 0);
}

static void assert_undone(orr_world *world, rng *source) {
    static unsigned char bytes[2][STATE_BYTES];
    const size_t size = orr_world_save(world, bytes[0], STATE_BYTES);
    assert_true(size <= STATE_BYTES);
    must(world, orr_world_begin(world));
    for (int i = 0; i < 3; i++) edit_a_row(world, source);
    must(world, orr_world_undo(world));
    assert_int_equal(orr_world_save(world, bytes[1], STATE_BYTES), size);
    assert_memory_equal(bytes[0], bytes[1], size);
}

static void every_collide_gets_its_own_separate_through_edits_and_copies(void **state) {
    int events = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        rng source = {seed};
        orr_world *world = rows(&source);
        ledger seen = {0};
        for (int round = 0; round < 6; round++) {
            for (int tick = round == 0 ? 60 : 3; tick > 0; tick--) events += follow(world, &seen);
            assert_undone(world, &source);
            const uint32_t way = random_below(&source, 3);
            const orr_world *before = way == 0 ? rebuilt(world) : NULL;
            for (uint32_t edits = 1 + random_below(&source, 3); edits > 0; edits--) edit_a_row(world, &source);
            assert_undone(world, &source);
            if (before) world = heir(world, before);
            if (way == 1) {
                orr_world *copy = rebuilt(world);
                assert_same_contacts(world, copy);
                world = copy;
            }
        }
        for (orr_body_id id = 1; id <= BODIES; id++) must(world, orr_body_remove(world, id));
        follow(world, &seen);
        assert_int_equal(seen.count, 0);
    }
    assert_above(events, 500);
}

static void a_plain_heir_of_a_compound_ends_its_contacts_even_if_saved_first(void **state) {
    orr_world *plain = floor_world();
    must_add(plain, dynamic_box(0, 0.5, 1, 1, 1));
    orr_world *world = rebuilt(plain);
    give_row(world, 1, 3, 0);
    ledger seen = {0};
    assert_int_equal(follow(world, &seen), 3);
    assert_int_equal(follow(rebuilt(heir(plain, world)), &seen), 4);
    assert_true(seen.count == 1 && seen.open[1][0][0][0]);
}

static void a_copy_has_the_impulses_of_the_last_tick(void **state) {
    orr_world *world = floor_world();
    must_add(world, dynamic_box(0, 0.5, 1, 1, 2));
    must_add(world, ball(0, 1.5, 0.5, 3));
    for (int asleep = 0; asleep < 2; asleep++) {
        run_ticks(world, asleep ? 120 : 10);
        assert_int_equal(is_asleep(world, 2), asleep);
        orr_touch touch;
        uint32_t count;
        must(world, orr_body_contacts(world, 2, &touch, 1, &count));
        assert_percent(touch.impulse, 3 * G * DT, 5);
        assert_same_contacts(world, rebuilt(world));
        assert_same_contacts(world, heir(world, world));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_body_can_become_a_compound_and_none_can_stop),
        cmocka_unit_test(shapes_that_stay_go_on_touching),
        cmocka_unit_test(every_collide_gets_its_own_separate_through_edits_and_copies),
        cmocka_unit_test(a_plain_heir_of_a_compound_ends_its_contacts_even_if_saved_first),
        cmocka_unit_test(a_copy_has_the_impulses_of_the_last_tick),
    };
    return RUN_ON_EVERY_KERNEL(tests);
}
