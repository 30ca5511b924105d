// orr_world_trim gives back what a world has stopped needing, seldom, and without changing a result.
#include <stdlib.h>

#include "support/random_world.h"

enum { KIB = 1024, MIB = 1024 * KIB };

static struct {
    size_t held, allocations;
    bool refuses;
} heap;

static void *counted_allocate(void *context, size_t size) {
    if (heap.refuses) return NULL;
    heap.held += size;
    heap.allocations++;
    return malloc(size);
}

static void counted_release(void *context, void *block, size_t size) {
    heap.held -= size;
    free(block);
}

static orr_world *counted_world(orr_capacity capacity) {
    heap.held = 0; // The worlds of earlier rounds lie idle until the test ends.
    heap.refuses = false;
    orr_world_def def = test_def();
    def.allocator = (orr_allocator){counted_allocate, counted_release, NULL};
    def.capacity = capacity;
    def.settings.gravity.y = 0;
    return world_from(def);
}

static void trim(orr_world *world) {
    assert_int_equal(orr_world_trim(world), ORR_OK);
    assert_int_equal(orr_world_counts(world).bytes, heap.held);
}

static void run_trimmed(orr_world *world, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        run_ticks(world, 1);
        trim(world);
    }
}

/// Concave bodies on one spot, which have many contacts each. @return The first.
static orr_body_id add_stars(orr_world *world, int count) {
    orr_vec2 points[16];
    for (size_t i = 0; i < COUNT(points); i++) {
        const double radius = i % 2 ? 0.4 : 1;
        points[i] = (orr_vec2){(float)(radius * cos((double)i * PI / 8)), (float)(radius * sin((double)i * PI / 8))};
    }
    orr_body_def def = static_points(ORR_POLYGON, points, COUNT(points));
    def.type = ORR_DYNAMIC;
    for (int i = 0; i < count; i++) must_add(world, def);
    return orr_world_progress(world).last_body + 1 - (uint64_t)count;
}

static void remove_from(orr_world *world, orr_body_id first) {
    for (orr_body_id id = first; id <= orr_world_progress(world).last_body; id++) {
        must(world, orr_body_remove(world, id));
        trim(world);
    }
}

static void add_rope(orr_world *world, int beads) {
    for (int i = 0; i < beads; i++) {
        const orr_body_id id = must_add(world, ball(i, 50, 0.1, 1));
        if (i > 0) must_link(world, link_def(ORR_ROD, id - 1, id));
    }
}

static void a_world_that_sleeps_once_its_pile_is_gone_gives_the_memory_back(void **state) {
    orr_world *world = counted_world((orr_capacity){0});
    const orr_body_id first = add_stars(world, 60);
    run_trimmed(world, 2);
    assert_above(heap.held, 2 * MIB);
    remove_from(world, first);
    run_trimmed(world, 1);
    assert_true(orr_world_asleep(world));
    assert_below(heap.held, 64 * KIB);
}

static void a_world_that_goes_on_without_its_pile_gives_the_memory_back_in_time(void **state) {
    orr_world *world = counted_world((orr_capacity){0});
    for (int i = 0; i < 100; i++) must_add(world, moving(ball(10 + i, 0, 0.1, 1), 0, 1));
    run_trimmed(world, 1);
    const size_t without = heap.held;
    const orr_body_id first = add_stars(world, 60);
    run_trimmed(world, 2);
    remove_from(world, first);
    assert_above(heap.held, 2 * MIB);
    run_trimmed(world, 512);
    assert_below(heap.held, without + 96 * KIB);
}

static void a_world_that_shrank_gives_back_its_bodies_and_links_with_no_step(void **state) {
    orr_world *world = counted_world((orr_capacity){0});
    add_rope(world, 4000);
    run_trimmed(world, 1);
    assert_above(heap.held, 2 * MIB);
    remove_from(world, 1);
    assert_below(heap.held, 64 * KIB);
}

static void what_was_reserved_stays(void **state) {
    orr_world *world = counted_world((orr_capacity){.bodies = 1000, .links = 1000, .contacts = 1000});
    const size_t reserved = heap.held;
    add_rope(world, 4000);
    run_trimmed(world, 1);
    remove_from(world, 1);
    run_trimmed(world, 600);
    assert_between(heap.held, reserved, reserved + 64 * KIB);
    const size_t allocations = heap.allocations;
    add_rope(world, 1000);
    assert_int_equal(heap.allocations, allocations);
}

static void a_need_that_comes_and_goes_soon_stops_allocating(void **state) {
    for (int keeps_moving = 0; keeps_moving < 2; keeps_moving++) {
        orr_world *world = counted_world((orr_capacity){0});
        if (keeps_moving) must_add(world, moving(ball(-10, 0, 0.1, 1), -1, 0));
        int rounds_that_allocated = 0;
        for (int round = 0; round < 100; round++) {
            const size_t allocations = heap.allocations;
            const orr_body_id first = orr_world_progress(world).last_body + 1;
            for (int i = 0; i < 200; i++) must_add(world, ball(0.19 * i, 0, 0.1, 1));
            run_trimmed(world, 1);
            remove_from(world, first);
            run_trimmed(world, 1);
            rounds_that_allocated += heap.allocations > allocations;
        }
        assert_in_range(rounds_that_allocated, 1, 8);
    }
}

static void a_steady_world_never_allocates_again(void **state) {
    orr_world *world = counted_world((orr_capacity){0});
    CONFIGURE(world, (settings.sleep = false, settings.gravity.y = -10,
                      settings.bounds = (orr_bounds){true, 0, {0, 0}, {400, 100}}));
    for (int i = 0; i < 300; i++) must_add(world, dynamic_box(1 + i, 0.4, 0.8, 0.8, 1));
    run_trimmed(world, 10);
    const size_t allocations = heap.allocations;
    run_trimmed(world, 800);
    assert_int_equal(heap.allocations, allocations);
}

static void trimming_changes_no_result_even_when_the_allocator_refuses(void **state) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        orr_world *worlds[] = {counted_world((orr_capacity){0}), space_world()};
        rng sources[] = {{seed}, {seed}};
        int shrinkings = 0;
        for (int i = 0; i < 2; i++) fill_at_random(worlds[i], &sources[i], 20);
        for (int tick = 0; tick < 600; tick++) {
            for (int i = 0; i < 2; i++) {
                if (tick == 10) add_rope(worlds[i], 200);
                for (orr_body_id id = orr_world_progress(worlds[i]).last_body; tick == 12 && id > 30; id--) {
                    orr_status status;
                    ORR_WITH_ROOM(status, worlds[i], orr_body_remove(worlds[i], id));
                }
                if (tick < 10 || tick % 8 == 0) random_command(worlds[i], &sources[i]);
                run_ticks(worlds[i], 1);
            }
            const size_t before = heap.held;
            heap.refuses = seed % 2 && tick < 300;
            trim(worlds[0]);
            heap.refuses = false;
            shrinkings += heap.held < before;
            assert_int_equal(orr_world_hash(worlds[0]), orr_world_hash(worlds[1]));
        }
        assert_true(shrinkings > 0);
    }
}

static void trimming_is_refused_under_a_view_and_in_a_group(void **state) {
    orr_world *world = open_world();
    orr_view view;
    assert_int_equal(orr_world_trim(NULL), ORR_BAD_VALUE);
    assert_int_equal(orr_view_acquire(world, &view), ORR_OK);
    assert_int_equal(orr_world_trim(world), ORR_VIEW_HELD);
    assert_int_equal(orr_view_release(world, &view), ORR_OK);
    assert_int_equal(orr_world_begin(world), ORR_OK);
    assert_int_equal(orr_world_trim(world), ORR_CONFLICT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_that_sleeps_once_its_pile_is_gone_gives_the_memory_back),
        cmocka_unit_test(a_world_that_goes_on_without_its_pile_gives_the_memory_back_in_time),
        cmocka_unit_test(a_world_that_shrank_gives_back_its_bodies_and_links_with_no_step),
        cmocka_unit_test(what_was_reserved_stays),
        cmocka_unit_test(a_need_that_comes_and_goes_soon_stops_allocating),
        cmocka_unit_test(a_steady_world_never_allocates_again),
        cmocka_unit_test(trimming_changes_no_result_even_when_the_allocator_refuses),
        cmocka_unit_test(trimming_is_refused_under_a_view_and_in_a_group),
    };
    return RUN_LONG_SUITE(tests);
}
