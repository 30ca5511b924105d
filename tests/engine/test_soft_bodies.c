// The builders of ropes, cloths and blobs.
#include "support/worlds.h"

static orr_link_def link_of(const orr_world *world, orr_link_id id) {
    orr_link_def def;
    assert_int_equal(orr_link_get(world, id, &def, NULL, NULL), ORR_OK);
    return def;
}

static orr_rope_def rope_between(orr_pos from, orr_pos to) {
    orr_rope_def def = orr_rope_def_default();
    def.from = from;
    def.to = to;
    return def;
}

static void a_rope_runs_from_its_pin_to_the_point_on_its_load(void **state) {
    orr_world *world = open_world();
    orr_body_def crate = dynamic_box(0, 4.5, 1, 1, 1);
    crate.angle = (float)(PI / 2);
    crate.drag = 2;
    orr_rope_def def = rope_between((orr_pos){0, 8}, (orr_pos){0, 5});
    def.pin = ORR_PIN_FROM;
    def.b = must_add(world, crate);
    def.segments = 8;
    def.length = 4;
    orr_soft_ids ids;
    must(world, orr_rope_add(world, &def, &ids));
    assert_true(ids.first_body == 2 && ids.body_count == 7 && ids.first_link == 1 && ids.link_count == 8);
    assert_true(link_of(world, 1).b == 0 && link_of(world, 1).anchor.y == 8);
    assert_near(link_of(world, 8).at_b.x, 0.5, 1e-6);
    assert_near(body_of(world, 2).radius, 3.0 / 8 / 3, 1e-7);
    run_seconds(world, 10);
    assert_near(body_of(world, def.b).pos.y, 3.5, 0.01);
    assert_percent(force_in(world, 1), 2 * G, 1);
}

static void a_cloth_is_a_grid_that_is_pinned_as_asked(void **state) {
    static const uint32_t pinned[] = {[ORR_CLOTH_TOP] = 5, [ORR_CLOTH_CORNERS] = 2, [ORR_CLOTH_FREE] = 0};
    for (orr_cloth_pin pin = ORR_CLOTH_TOP; pin <= ORR_CLOTH_FREE; pin++) {
        orr_world *world = open_world();
        orr_cloth_def def = orr_cloth_def_default();
        def.pos = (orr_pos){1, 6};
        def.columns = 5;
        def.rows = 3;
        def.pin = pin;
        def.soft.mass = 30;
        def.soft.break_force = 70;
        orr_soft_ids ids;
        must(world, orr_cloth_add(world, &def, &ids));
        assert_true(ids.body_count == 15 && ids.link_count == 4 * 3 + 5 * 2);
        assert_int_equal(orr_world_counts(world).awake, 15 - pinned[pin]);
        const orr_body_def last = body_of(world, 15);
        assert_true(last.shape == ORR_PARTICLE && last.mass == 2 && last.pos.x == 2 && last.pos.y == 5);
        assert_true(link_of(world, 1).length == 0.5f && link_of(world, 22).break_force == 70);
    }
}

static void a_blob_is_a_regular_ring_with_the_area_that_it_encloses(void **state) {
    static const int counts[] = {6, 7, 24, ORR_BLOB_SEGMENTS_MAX};
    for (size_t i = 0; i < COUNT(counts); i++) {
        orr_world *world = space_world();
        orr_blob_def def = orr_blob_def_default();
        def.radius = 3;
        def.segments = counts[i];
        orr_soft_ids ids;
        must(world, orr_blob_add(world, &def, &ids));
        assert_true(ids.body_count == (uint32_t)counts[i] && ids.link_count == ids.body_count);
        for (uint32_t k = 0; k < ids.link_count; k++) {
            const orr_link_def link = link_of(world, ids.first_link + k);
            const orr_body_def a = body_of(world, link.a);
            const orr_pos b = body_of(world, link.b).pos;
            assert_near(hypot(a.pos.x, a.pos.y) + (double)a.radius, 3, 1e-6);
            assert_near(remainder(atan2(a.pos.y, a.pos.x) - 2 * PI * k / counts[i], 2 * PI), 0, 1e-13);
            assert_percent(link.area, (a.pos.x * b.y - a.pos.y * b.x) / 2, 1e-4);
            assert_true(link.length < 2 * a.radius && link.compliance > 0);
        }
    }
}

/// Gives the default def of a kind one change, and expects a refusal of `name` that leaves no trace.
#define REFUSED(kind, change, name)                                                                                    \
    do {                                                                                                               \
        orr_##kind##_def def = kind;                                                                                   \
        change;                                                                                                        \
        check_refusal(world, orr_##kind##_add(world, &def, &ids), name, hash);                                         \
    } while (0)

static void check_refusal(const orr_world *world, orr_status status, const char *field, uint64_t hash) {
    assert_int_equal(status, ORR_BAD_VALUE);
    assert_string_equal(orr_world_refusal(world).field, field);
    assert_true(orr_world_hash(world) == hash && orr_world_progress(world).last_body == 1);
}

static void a_refusal_names_its_field_and_adds_nothing(void **state) {
    orr_world *world = open_world();
    must_add(world, ball(0, 0, 1, 1));
    const uint64_t hash = orr_world_hash(world);
    const orr_rope_def rope = rope_between((orr_pos){0, 0}, (orr_pos){4, 0});
    const orr_cloth_def cloth = orr_cloth_def_default();
    const orr_blob_def blob = orr_blob_def_default();
    orr_soft_ids ids;
    REFUSED(rope, def.to = def.from, "to");
    REFUSED(rope, def.from.x = (double)NAN, "from");
    REFUSED(rope, def.segments = 1, "segments");
    REFUSED(rope, def.segments = INT32_MAX, "segments");
    REFUSED(rope, def.length = 0, "length");
    REFUSED(rope, def.radius = 0, "radius");
    REFUSED(rope, def.pin = 4, "pin");
    REFUSED(rope, (def.pin = ORR_PIN_TO, def.b = 1), "pin");
    REFUSED(rope, def.soft.mass = 1e-5f, "mass");
    REFUSED(rope, def.soft.break_force = 0, "break_force");
    REFUSED(cloth, def.size.y = NAN, "size");
    REFUSED(cloth, def.columns = 1, "columns");
    REFUSED(cloth, def.rows = 1001, "rows");
    REFUSED(cloth, def.pos.y = 0.5 - ORR_COORD_MAX, "pos"); // Only the last rows lie outside.
    REFUSED(cloth, def.soft.compliance = -2, "compliance");
    REFUSED(cloth, def.soft.vel.x = 2e4f, "vel");
    REFUSED(blob, def.radius = INFINITY, "radius");
    REFUSED(blob, def.segments = 5, "segments");
    REFUSED(blob, (def.radius = 0.01f, def.segments = 100), "segments");
    REFUSED(blob, def.soft.mass = 0, "mass");
    REFUSED(blob, def.soft.friction = NAN, "friction");
    check_refusal(world, orr_blob_add(world, NULL, &ids), "def", hash);
    check_refusal(world, orr_blob_add(world, &blob, NULL), "ids", hash);
    assert_int_equal(orr_blob_add(NULL, &blob, &ids), ORR_BAD_VALUE);

    orr_rope_def astray = rope;
    astray.b = 2; // Its own first node would have this id.
    assert_int_equal(orr_rope_add(world, &astray, &ids), ORR_NOT_FOUND);
    orr_progress progress = orr_world_progress(world);
    progress.last_link = ORR_COUNT_MAX - 23;
    must(world, orr_world_set_progress(world, progress));
    check_refusal(world, orr_blob_add(world, &blob, &ids), "id", orr_world_hash(world));
}

static void lack_of_room_adds_nothing_and_an_undo_takes_all_back(void **state) {
    orr_world *world = floor_world();
    orr_rope_def rope = rope_between((orr_pos){0, 1}, (orr_pos){40, 1});
    rope.a = must_add(world, dynamic_box(0, 0.5, 1, 1, 1));
    rope.segments = 500;
    run_seconds(world, 2);
    assert_true(is_asleep(world, rope.a));
    const uint64_t hash = orr_world_hash(world);

    orr_soft_ids ids;
    must(world, orr_world_begin(world));
    assert_int_equal(orr_rope_add(world, &rope, &ids), ORR_NEEDS_ROOM);
    assert_true(orr_world_hash(world) == hash);
    assert_int_equal(orr_world_grow(world), ORR_OK);
    assert_int_equal(orr_rope_add(world, &rope, &ids), ORR_OK);
    assert_false(is_asleep(world, rope.a));
    must(world, orr_world_undo(world));
    assert_true(orr_world_hash(world) == hash && is_asleep(world, rope.a));
    must_be_valid(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rope_runs_from_its_pin_to_the_point_on_its_load),
        cmocka_unit_test(a_cloth_is_a_grid_that_is_pinned_as_asked),
        cmocka_unit_test(a_blob_is_a_regular_ring_with_the_area_that_it_encloses),
        cmocka_unit_test(a_refusal_names_its_field_and_adds_nothing),
        cmocka_unit_test(lack_of_room_adds_nothing_and_an_undo_takes_all_back),
    };
    return RUN_ON_EVERY_KERNEL(tests);
}
