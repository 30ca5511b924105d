// orr_world_restore_in_place gives what orr_world_restore gives, allocates nothing, and is all or nothing.
#include <stdlib.h>
#include <string.h>

#include "support/random_world.h"

typedef struct saved_state {
    unsigned char bytes[1 << 17];
    size_t size;
} saved_state;

static saved_state saved, before, after;

static struct {
    size_t allocations;
    bool refuses;
} heap;

static void *counted_allocate(void *context, size_t size) {
    heap.allocations++;
    return heap.refuses ? NULL : malloc(size);
}

static void counted_release(void *context, void *block, size_t size) {
    free(block);
}

static orr_world *counted_world(void) {
    heap.refuses = false;
    orr_world_def def = test_def();
    def.allocator = (orr_allocator){counted_allocate, counted_release, NULL};
    return world_from(def);
}

static void save(const orr_world *world, saved_state *to) {
    to->size = orr_world_save(world, to->bytes, sizeof to->bytes);
    assert_true(to->size <= sizeof to->bytes);
}

static void assert_same_bytes(const saved_state *one, const saved_state *other) {
    assert_int_equal(one->size, other->size);
    assert_memory_equal(one->bytes, other->bytes, one->size);
}

/// Makes one call, which must not allocate, and must change nothing unless it succeeds.
static orr_status try_restore(orr_world *world, const void *bytes, size_t size) {
    save(world, &before);
    const size_t allocations = heap.allocations;
    const orr_status status = orr_world_restore_in_place(world, bytes, size);
    assert_int_equal(heap.allocations, allocations);
    must_be_valid(world);
    save(world, &after);
    if (status != ORR_OK) assert_same_bytes(&before, &after);
    return status;
}

static void play(orr_world *world, rng *source, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        random_command(world, source);
        run_ticks(world, 1);
    }
}

static void assert_same_events(const orr_world *one, const orr_world *other) {
    uint32_t counts[2];
    const orr_event *events[] = {orr_world_events(one, &counts[0]), orr_world_events(other, &counts[1])};
    assert_int_equal(counts[0], counts[1]);
    for (uint32_t i = 0; i < counts[0]; i++) {
        const orr_event *x = &events[0][i];
        const orr_event *y = &events[1][i];
        assert_true(x->kind == y->kind && x->id == y->id && x->a == y->a && x->b == y->b && x->impulse == y->impulse);
        assert_true(x->shape_a == y->shape_a && x->shape_b == y->shape_b);
    }
}

static void assert_goes_on_as(orr_world *world, orr_world *fresh, uint64_t seed) {
    rng sources[] = {{seed}, {seed}};
    orr_world_report_contacts(fresh, true);
    for (int tick = 0; tick < 25; tick++) {
        assert_int_equal(orr_world_hash(world), orr_world_hash(fresh));
        play(world, &sources[0], 1);
        play(fresh, &sources[1], 1);
        assert_same_events(world, fresh);
    }
}

static void a_world_restored_in_place_goes_on_as_a_new_one_does(void **state) {
    for (uint64_t seed = 0; seed < 24; seed++) {
        rng source = {seed};
        orr_world *world = counted_world();
        orr_world_report_contacts(world, true);
        fill_at_random(world, &source, 25);
        orr_world *stranger = open_world(); // It uses the same ids for other shapes, and is larger or smaller.
        fill_at_random(stranger, &source, seed % 2 ? 60 : 5);
        if (seed % 3 == 0) CONFIGURE(world, settings.air_drag = 6);
        for (int round = 0; round < 4; round++) {
            orr_world *model = round == 2 ? stranger : world;
            play(model, &source, 10);
            if (seed % 3 == 0) run_ticks(model, 150); // Many fall asleep.
            if (seed % 4 == 0) random_command(model, &source);
            save(model, &saved);
            orr_world *fresh = rebuilt(model);
            play(world, &source, (int)random_below(&source, 30));
            random_command(world, &source);

            must(world, try_restore(world, saved.bytes, saved.size));
            assert_same_bytes(&after, &saved);
            assert_goes_on_as(world, fresh, seed);
        }
    }
}

static orr_world *falling_pile(void) {
    orr_world *world = counted_world();
    CONFIGURE(world, settings.bounds = ((orr_bounds){true, 0, {0, 0}, {11, 50}}));
    for (int i = 0; i < 200; i++) {
        const int row = i / 10;
        const orr_pos at = {0.6 + i % 10 + 0.3 * (row % 2), 0.6 + row};
        const orr_body_id id = must_add(world, i % 3 ? ball(at.x, at.y, 0.4, 1) : dynamic_box(at.x, at.y, 0.7, 0.7, 1));
        if (i % 10 == 1) must_link(world, link_def(row % 2 ? ORR_ROD : ORR_SPRING, id - 1, id));
    }
    return world;
}

static uint32_t count_like(const orr_world *world, const orr_event *x) {
    uint32_t count = 0;
    uint32_t alike = 0;
    const orr_event *events = orr_world_events(world, &count);
    for (const orr_event *y = events; y < events + count; y++)
        alike +=
            x->kind == y->kind && x->a == y->a && x->b == y->b && x->shape_a == y->shape_a && x->shape_b == y->shape_b;
    return alike;
}

static void a_restored_world_reports_what_removals_had_ended(void **state) {
    uint32_t seen[ORR_EVENT_LEAVE + 1] = {0};
    for (uint64_t seed = 0; seed < 24; seed++) {
        rng source = {seed};
        orr_world *world = counted_world();
        fill_at_random(world, &source, 25);
        run_ticks(world, seed % 2 ? 20 : 200);
        orr_world *copy = open_world();
        for (orr_body_id id = 1 + seed % 3; id < 40; id += 3) {
            save(world, &saved);
            if (id <= 3) must(copy, try_restore(copy, saved.bytes, saved.size));
            orr_body_def def;
            if (orr_body_get(world, id, &def, NULL) != ORR_OK) continue;
            must(world, orr_body_remove(world, id));
            must(copy, orr_body_remove(copy, id));
            save(copy, &saved);
            must(copy, try_restore(copy, saved.bytes, saved.size));
        }
        orr_world_report_contacts(world, true);
        orr_world_report_contacts(copy, true);
        for (int tick = 0; tick < 2; tick++) {
            run_ticks(world, 1);
            run_ticks(copy, 1);
            uint32_t counts[2];
            const orr_event *events = orr_world_events(world, &counts[0]);
            orr_world_events(copy, &counts[1]);
            assert_int_equal(counts[0], counts[1]);
            for (const orr_event *event = events; event < events + counts[0]; event++) {
                assert_int_equal(count_like(copy, event), count_like(world, event));
                orr_body_def def;
                if (event->kind <= ORR_EVENT_LEAVE && orr_body_get(world, event->b, &def, NULL) != ORR_OK &&
                    event->b > 0)
                    seen[event->kind]++;
            }
        }
    }
    assert_true(seen[ORR_EVENT_SEPARATE] > 20 && seen[ORR_EVENT_LEAVE] > 2);
}

static void a_rollback_and_its_replay_need_no_memory(void **state) {
    orr_world *world = falling_pile();
    for (int frame = 0; frame < 12; frame++) {
        save(world, &saved);
        run_ticks(world, 8);
        const uint64_t hash = orr_world_hash(world);
        const size_t allocations = heap.allocations;
        assert_int_equal(try_restore(world, saved.bytes, saved.size), ORR_OK);
        for (int tick = 0; tick < 8; tick++) assert_int_equal(orr_world_step(world, DT), ORR_OK);
        assert_int_equal(heap.allocations, allocations);
        assert_int_equal(orr_world_hash(world), hash);
    }
}

static void going_back_in_time_does_not_hasten_a_trim(void **state) {
    orr_world *world = falling_pile();
    save(world, &saved);
    for (int tick = 0; tick < 260; tick++) { // A window of 256 ticks has just ended.
        run_ticks(world, 1);
        assert_int_equal(orr_world_trim(world), ORR_OK);
    }
    const size_t bytes = orr_world_counts(world).bytes;
    assert_int_equal(try_restore(world, saved.bytes, saved.size), ORR_OK);
    assert_int_equal(orr_world_trim(world), ORR_OK);
    assert_int_equal(orr_world_counts(world).bytes, bytes);
}

static void a_world_that_cannot_grow_is_left_as_it_was(void **state) {
    save(falling_pile(), &saved);
    orr_world *world = counted_world();
    must_add(world, dynamic_box(0, 0, 3, 3, 1));
    const uint64_t hash = orr_world_hash(world);
    int rounds = 0;
    for (; try_restore(world, saved.bytes, saved.size) != ORR_OK; rounds++) {
        heap.refuses = true;
        assert_int_equal(orr_world_grow(world), ORR_NO_MEMORY);
        assert_int_equal(orr_world_hash(world), hash);
        heap.refuses = false;
        assert_int_equal(try_restore(world, saved.bytes, saved.size), ORR_NEEDS_ROOM);
        assert_int_equal(orr_world_grow(world), ORR_OK);
    }
    assert_in_range(rounds, 1, 3);
    assert_same_bytes(&after, &saved);
}

static void damaged_bytes_are_refused_whole_or_taken_as_a_new_world_takes_them(void **state) {
    rng source = {7};
    orr_world *world = counted_world();
    fill_at_random(world, &source, 12);
    play(world, &source, 40);
    static saved_state whole;
    save(world, &whole);
    const orr_world_def def = test_def();
    int refusals = 0;
    for (int round = 0; round < 1500; round++) {
        saved = whole;
        saved.bytes[12 + random_below(&source, (uint32_t)saved.size - 12)] ^=
            (unsigned char)(1 + random_below(&source, 255));
        if (round % 50 == 0) saved.size = random_below(&source, (uint32_t)saved.size);
        orr_status status;
        ORR_WITH_ROOM(status, world, try_restore(world, saved.bytes, saved.size));
        orr_world *fresh = NULL;
        assert_int_equal(status, orr_world_restore(&def, saved.bytes, saved.size, &fresh));
        if (fresh) assert_int_equal(orr_world_hash(world), orr_world_hash(fresh));
        orr_world_destroy(fresh);
        refusals += status == ORR_BAD_STATE;
    }
    assert_in_range(refusals, 100, 1400);
}

static void it_is_refused_when_the_world_may_not_change(void **state) {
    orr_world *world = falling_pile();
    save(world, &saved);
    run_ticks(world, 1);
    assert_int_equal(orr_world_restore_in_place(NULL, saved.bytes, saved.size), ORR_BAD_VALUE);
    assert_int_equal(try_restore(world, NULL, 0), ORR_BAD_VALUE);
    assert_string_equal(orr_world_refusal(world).field, "buffer");

    orr_view view;
    assert_int_equal(orr_view_acquire(world, &view), ORR_OK);
    const uint64_t generation = view.generation;
    assert_int_equal(try_restore(world, saved.bytes, saved.size), ORR_VIEW_HELD);
    assert_int_equal(orr_view_release(world, &view), ORR_OK);
    assert_int_equal(orr_world_begin(world), ORR_OK);
    assert_int_equal(try_restore(world, saved.bytes, saved.size), ORR_CONFLICT);
    assert_int_equal(orr_world_commit(world), ORR_OK);

    enum { PHYSICS_AT = 8 };
    saved.bytes[PHYSICS_AT]++;
    assert_int_equal(try_restore(world, saved.bytes, saved.size), ORR_BAD_STATE);
    saved.bytes[PHYSICS_AT]--;
    assert_int_equal(try_restore(world, saved.bytes, saved.size), ORR_OK);
    assert_int_equal(orr_view_acquire(world, &view), ORR_OK);
    assert_true(view.generation != generation);
    assert_int_equal(orr_view_release(world, &view), ORR_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_restored_in_place_goes_on_as_a_new_one_does),
        cmocka_unit_test(a_restored_world_reports_what_removals_had_ended),
        cmocka_unit_test(a_rollback_and_its_replay_need_no_memory),
        cmocka_unit_test(going_back_in_time_does_not_hasten_a_trim),
        cmocka_unit_test(a_world_that_cannot_grow_is_left_as_it_was),
        cmocka_unit_test(damaged_bytes_are_refused_whole_or_taken_as_a_new_world_takes_them),
        cmocka_unit_test(it_is_refused_when_the_world_may_not_change),
    };
    return RUN_LONG_SUITE(tests);
}
