// A world keeps indexes from edit to edit and from tick to tick. A restored world has none, so the two must agree on
// every result, and on every event and its place in the order.
#include "support/random_world.h"

enum { SHELVES = 350 };

/// Balls asleep on shelves, some with a second hanging from the shelf, beside the region that random commands fill.
static orr_world *sleeping_town(void) {
    orr_world *world = open_world();
    for (int i = 0; i < SHELVES; i++) {
        const orr_pos at = {i % 25 - 8, i / 25 - 14}; // NOLINT(bugprone-integer-division): these are rows.
        const orr_body_id shelf = must_add(world, static_box(at.x, at.y, 0.6, 0.1));
        must_add(world, ball(at.x, at.y + 0.2, 0.15, 1));
        if (i % 5 == 0) must_link(world, link_def(ORR_ROD, shelf, must_add(world, ball(at.x, at.y - 0.3, 0.1, 1))));
    }
    run_seconds(world, 1.5);
    assert_true(orr_world_asleep(world));
    return world;
}

static void assert_alike(const orr_world *one, const orr_world *other) {
    uint32_t counts[2];
    const orr_event *events[] = {orr_world_events(one, &counts[0]), orr_world_events(other, &counts[1])};
    assert_int_equal(counts[0], counts[1]);
    for (uint32_t i = 0; i < counts[0]; i++) {
        assert_int_equal(events[0][i].kind, events[1][i].kind);
        assert_int_equal(events[0][i].id, events[1][i].id);
        assert_int_equal(events[0][i].a, events[1][i].a);
        assert_int_equal(events[0][i].b, events[1][i].b);
    }
    assert_int_equal(orr_world_hash(one), orr_world_hash(other));
}

/// Makes any random call but those that wake or move every body.
static void local_command(orr_world *world, rng *source) {
    for (;;) {
        const rng before = *source;
        const orr_settings settings = orr_world_settings(world);
        const uint32_t awake = orr_world_counts(world).awake;
        must(world, orr_world_begin(world));
        random_command(world, source);
        const bool is_local =
            orr_world_counts(world).awake < awake + 50 && orr_world_settings(world).air_drag == settings.air_drag;
        must(world, orr_world_undo(world));
        if (!is_local) continue;
        *source = before;
        random_command(world, source);
        return;
    }
}

static void edits_in_a_large_sleeping_world_give_what_they_give_in_a_restored_one(void **state) {
    const orr_world *town = sleeping_town();
    for (uint64_t seed = 0; seed < 4; seed++) {
        rng source = {seed};
        orr_world *world = rebuilt(town);
        for (int tick = 0; tick < 100; tick++) {
            orr_world *twin = rebuilt(world);
            for (uint32_t edits = random_below(&source, 3); edits > 0 && tick % 50 < 20; edits--) {
                rng same = source;
                local_command(world, &source);
                local_command(twin, &same);
                assert_alike(world, twin);
            }
            run_ticks(world, 1);
            run_ticks(twin, 1);
            assert_int_equal(orr_world_hash(world), orr_world_hash(twin));
        }
    }
}

static orr_body_id fire_into_town(orr_world *world, rng *source) {
    const double x = random_in(source, -9, 17);
    const double y = random_in(source, -15, 0);
    const uint32_t kind = random_below(source, 8);
    orr_body_def def = kind == 0   ? particle(x, y, 0.1)
                       : kind == 1 ? dynamic_box(x, y, 0.2, 0.1, 0.1)
                                   : ball(x, y, 0.05, 0.1);
    def.sensor = kind == 2;
    const double speed = random_in(source, -30, 30);
    return must_add(world, moving(def, speed, random_in(source, -5, 5)));
}

// The run is long enough for the BVH's tail to be sorted, and for the slots to be compacted, several times.
static void steady_gunfire_gives_what_it_gives_in_a_restored_world(void **state) {
    orr_world *world = sleeping_town();
    orr_world_report_contacts(world, true);
    rng source = {1};
    orr_body_id bullets[12] = {0};
    for (int tick = 0; tick < 400; tick++) {
        orr_world *twin = rebuilt(world);
        orr_world_report_contacts(twin, true);
        orr_body_id *bullet = &bullets[random_below(&source, COUNT(bullets))];
        if (*bullet != 0) must(world, orr_body_remove(world, *bullet));
        if (*bullet != 0) must(twin, orr_body_remove(twin, *bullet));
        rng same = source;
        *bullet = fire_into_town(world, &source);
        fire_into_town(twin, &same);
        run_ticks(world, 1);
        run_ticks(twin, 1);
        assert_alike(world, twin);
    }
}

static void assert_removes(orr_world *world, orr_body_id body, const orr_event *expected, uint32_t count) {
    must(world, orr_body_remove(world, body));
    uint32_t told;
    const orr_event *events = orr_world_events(world, &told);
    assert_int_equal(told, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(events[i].kind, expected[i].kind);
        assert_int_equal(events[i].id, expected[i].id);
    }
}

/// Lists what must be removed with a body, by reading every link and grab. @return How many.
static uint32_t attached_to(const orr_world *world, orr_body_id body, orr_event *found) {
    uint32_t count = 0;
    for (orr_link_id id = 0; (id = orr_link_next(world, id)) != 0;) {
        orr_link_def def;
        assert_int_equal(orr_link_get(world, id, &def, NULL, NULL), ORR_OK);
        if (def.a == body || def.b == body) found[count++] = (orr_event){.kind = ORR_EVENT_LINK_REMOVED, .id = id};
    }
    for (orr_grab_id id = 0; (id = orr_grab_next(world, id)) != 0;) {
        orr_grab_def def;
        assert_int_equal(orr_grab_get(world, id, &def), ORR_OK);
        if (def.body == body) found[count++] = (orr_event){.kind = ORR_EVENT_GRAB_REMOVED, .id = id};
    }
    return count;
}

enum { KEPT = 12, ROUNDS = 3000 };

/// Replaces, links or grabs one of some bodies, or ends a link or grab.
static void rewire(orr_world *world, rng *source, orr_body_id *bodies) {
    static orr_event expected[4 * ROUNDS];
    const uint32_t one = random_below(source, KEPT);
    const uint32_t other = (one + 1 + random_below(source, KEPT - 1)) % KEPT;
    const orr_link_id link = orr_link_next(world, orr_world_progress(world).last_link / 8 * 7);
    const orr_grab_id grab = orr_grab_next(world, 0);
    switch (random_below(source, 10)) {
    case 0:
        assert_removes(world, bodies[one], expected, attached_to(world, bodies[one], expected));
        bodies[one] = must_add(world, ball(one, 0, 0.1, 1));
        break;
    case 1:
        if (link != 0) must(world, orr_link_remove(world, link));
        break;
    case 2:
        if (grab != 0) must(world, orr_grab_release(world, grab, NULL));
        break;
    case 3:
    case 4: must_grab(world, bodies[one], (orr_pos){one, 0}); break;
    case 5: must_link(world, link_def(ORR_ROPE, bodies[one], 0)); break;
    default: must_link(world, link_def(ORR_ROPE, bodies[one], bodies[other]));
    }
}

static void a_body_takes_exactly_its_own_links_and_grabs_through_undo_compaction_and_restoring(void **state) {
    rng source = {5};
    orr_world *world = space_world();
    struct {
        orr_body_id ids[KEPT];
    } bodies, before;
    for (int i = 0; i < KEPT; i++) bodies.ids[i] = must_add(world, ball(i, 0, 0.1, 1));
    for (int round = 0; round < ROUNDS; round++) {
        const uint64_t hash = orr_world_hash(world);
        before = bodies;
        must(world, orr_world_begin(world));
        for (uint32_t i = random_below(&source, 4); i > 0; i--) rewire(world, &source, bodies.ids);
        if (round % 3 == 0) {
            must(world, orr_world_undo(world));
            bodies = before;
            assert_int_equal(orr_world_hash(world), hash);
        } else {
            must(world, orr_world_commit(world));
        }
        if (round % 20 == 0) run_ticks(world, 1);
        if (round % 100 == 0) world = rebuilt(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_in_a_large_sleeping_world_give_what_they_give_in_a_restored_one),
        cmocka_unit_test(steady_gunfire_gives_what_it_gives_in_a_restored_world),
        cmocka_unit_test(a_body_takes_exactly_its_own_links_and_grabs_through_undo_compaction_and_restoring),
    };
    return RUN_LONG_SUITE(tests);
}
