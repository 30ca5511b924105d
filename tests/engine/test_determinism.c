// The same calls give the same hash, whatever else differs.
#include <stdlib.h>
#include <string.h>

#include "generated.h"
#include "support/random_world.h"

typedef enum variant { PLAIN, SCALAR, ROOMY, WATCHED, REBUILT, SECOND_GUESSED, VARIANTS } variant;

static orr_world *world_for(variant kind) {
    orr_world_def def = test_def();
    if (kind == SCALAR) def.kernel = "scalar";
    if (kind == ROOMY) def.capacity = (orr_capacity){5000, 5000, 20000};
    orr_world *world = world_from(def);
    orr_world_report_contacts(world, kind == WATCHED);
    return world;
}

static void look_around(orr_world *world) {
    orr_ray_hit hit;
    assert_int_equal(orr_world_raycast(world, (orr_pos){1, 1}, (orr_pos){7, 6}, UINT32_MAX, &hit), ORR_OK);
    orr_view view;
    assert_int_equal(orr_view_acquire(world, &view), ORR_OK);
    assert_int_equal(orr_view_release(world, &view), ORR_OK);
}

static void change_and_undo(orr_world *world, rng *source) {
    const uint64_t hash = orr_world_hash(world);
    assert_int_equal(orr_world_begin(world), ORR_OK);
    for (uint32_t i = random_below(source, 8); i > 0; i--) random_command(world, source);
    assert_int_equal(orr_world_undo(world), ORR_OK);
    assert_int_equal(orr_world_hash(world), hash);
}

/// Plays one seeded game, with spells of commands and spells long enough to sleep in, and checks or notes its hashes.
static void play(uint64_t seed, variant kind, uint64_t *hashes, int ticks) {
    rng source = {seed};
    rng other = {~seed};
    orr_world *world = world_for(kind);
    fill_at_random(world, &source, seed % 16 == 0 ? 70 : 5 + (int)(seed % 30));
    if (seed % 2) CONFIGURE(world, settings.air_drag = 6);
    for (int i = 0; seed % 8 == 4 && i < 40; i++) must_add(world, ball(4, 4, 0.2, 1));
    for (int tick = 0; tick < ticks; tick++) {
        if ((tick < 40 || tick > 240) && random_below(&source, 4) == 0) random_command(world, &source);
        if (kind == WATCHED) look_around(world);
        if (kind == REBUILT && random_below(&other, 8) == 0) world = rebuilt(world);
        if (kind == SECOND_GUESSED && random_below(&other, 4) == 0) change_and_undo(world, &other);
        run_ticks(world, 1);
        if (kind == PLAIN) hashes[tick] = orr_world_hash(world);
        if (orr_world_hash(world) != hashes[tick]) fail_msg("seed %d, variant %d, tick %d", (int)seed, kind, tick);
    }
}

static void hash_does_not_depend_on_kernel_capacity_reads_restoring_or_undone_changes(void **state) {
    const char *seeds = getenv("ORRERY_TEST_SEEDS");
    const uint64_t first = seeds ? strtoull(seeds, NULL, 10) : 0;
    for (uint64_t seed = first; seed < first + 10; seed++) {
        uint64_t hashes[330];
        for (variant kind = PLAIN; kind < VARIANTS; kind++) play(seed, kind, hashes, COUNT(hashes));
    }
}

/// Runs the parts backward, one after another: any order must do.
static void run_backward(void *calls, void (*task)(void *job, uint32_t part), void *job, uint32_t parts) {
    ++*(int *)calls;
    while (parts-- > 0) task(job, parts);
}

static void check_passes_can_be_cut(orr_world *whole) {
    CONFIGURE(whole, settings.gravity.y = -2000); // The pile is then dense within a few ticks.
    orr_world *cut[] = {rebuilt(whole), rebuilt(whole)};
    run_ticks(whole, 8);
    assert_true(orr_world_totals(whole).contacts > 8192); // So many are partitioned.
    for (uint32_t i = 0; i < COUNT(cut); i++) {
        int calls = 0;
        assert_int_equal(orr_world_set_workers(cut[i], (orr_workers){run_backward, &calls, 2 + 3 * i}), ORR_OK);
        run_ticks(cut[i], 8);
        assert_true(calls > 200);
        assert_int_equal(orr_world_hash(cut[i]), orr_world_hash(whole));
    }
}

static void hash_does_not_depend_on_how_passes_are_cut(void **state) {
    orr_world *world = open_world();
    assert_int_equal(generate_pile(world, 13000), ORR_OK);
    check_passes_can_be_cut(world);
}

static void nor_when_neighbours_have_distant_ids_and_differ(void **state) {
    orr_world *world = open_world();
    CONFIGURE(world, (settings.bounds = (orr_bounds){true, 0, {0, 0}, {20, 30}}));
    for (int i = 0; i < 9000; i++) {
        const int place = i * 3571 % 9000;
        const int row = place / 100;
        const orr_pos at = {0.1 + 0.2 * (place % 100), 0.1 + 0.2 * row};
        must_add(world, i % 50 ? ball(at.x, at.y, 0.1, 1 + i % 3) : dynamic_box(at.x, at.y, 0.2, 0.2, 1));
    }
    check_passes_can_be_cut(world);
}

static void balls_that_are_alike_move_as_they_do_beside_one_that_is_not(void **state) {
    orr_world *worlds[] = {open_world(), open_world()};
    for (size_t i = 0; i < COUNT(worlds); i++) {
        assert_int_equal(generate_pile(worlds[i], 200), ORR_OK);
        orr_body_def aloof = ball(2, 4, 0.1, 1);
        aloof.gravity_scale = 0;
        aloof.friction = i ? 0.9f : 0.4f;
        must_add(worlds[i], aloof);
        run_ticks(worlds[i], 40);
        EDIT(worlds[i], 7, def.friction = 0); // Now they differ in both worlds.
        run_ticks(worlds[i], 40);
    }
    for (orr_body_id id = 1; id <= 200; id++) {
        assert_near(body_of(worlds[0], id).pos.x, body_of(worlds[1], id).pos.x, 0);
        assert_near(body_of(worlds[0], id).spin, body_of(worlds[1], id).spin, 0);
    }
}

static void hash_sees_the_smallest_change(void **state) {
    rng source = {7};
    orr_world *world = open_world();
    const orr_body_id id = must_add(world, ball(1, 1, 0.5, 1));
    const uint64_t hash = orr_world_hash(world);
    for (uint32_t kind = 1; kind < edit_kinds; kind++) {
        if (kind == 23 || kind == 27) continue; // A dynamic circle has no goal and no holes.
        orr_world *copy = rebuilt(world);
        assert_int_equal(orr_world_hash(copy), hash);
        EDIT(copy, id,
             (random_edit(&source, kind, &def), def.attraction += kind == 22 ? 1.0f : 0.0f,
              def.rolling_resistance += kind == 10 ? 1.0f : 0.0f));
        assert_int_not_equal(orr_world_hash(copy), hash);
    }
    EDIT(world, id, def.pos.x = nextafter(1, 2));
    assert_int_not_equal(orr_world_hash(world), hash);
}

static void idling_is_the_same_as_stepping_asleep(void **state) {
    orr_world *world = floor_world();
    must_add(world, ball(0, 0.5, 0.5, 1));
    assert_int_equal(orr_world_idle(world, DT, 1), ORR_CONFLICT);
    run_seconds(world, 2);
    orr_world *idler = rebuilt(world);
    run_ticks(world, 1080);
    assert_int_equal(orr_world_idle(idler, DT, 1080), ORR_OK);
    assert_int_equal(orr_world_hash(idler), orr_world_hash(world));
    assert_true(orr_world_progress(world).time == 20.0);
}

static void damaged_state_is_refused_or_runs_safely(void **state) {
    rng source = {8};
    orr_world *world = open_world();
    fill_at_random(world, &source, 12);
    for (int i = 0; i < 30; i++) random_command(world, &source);
    run_ticks(world, 60);
    const size_t size = orr_world_save(world, NULL, 0);
    unsigned char *bytes = malloc(size);
    const orr_world_def def = test_def();
    int refused = 0;
    for (int round = 0; round < 1500; round++) {
        orr_world_save(world, bytes, size);
        const size_t length = round % 10 == 0 ? random_below(&source, (uint32_t)size) : size;
        bytes[random_below(&source, (uint32_t)size)] ^= 1u << random_below(&source, 8);
        orr_world *copy = NULL;
        const orr_status status = orr_world_restore(&def, bytes, length, &copy);
        assert_true(status == ORR_BAD_STATE || (status == ORR_OK && length == size));
        refused += status != ORR_OK;
        if (copy) run_ticks(copy, 2);
        assert_between(energy_of(copy), -1e300, 1e300);
        orr_world_destroy(copy);
    }
    free(bytes);
    assert_in_range(refused, 200, 1400);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hash_does_not_depend_on_kernel_capacity_reads_restoring_or_undone_changes),
        cmocka_unit_test(hash_does_not_depend_on_how_passes_are_cut),
        cmocka_unit_test(nor_when_neighbours_have_distant_ids_and_differ),
        cmocka_unit_test(balls_that_are_alike_move_as_they_do_beside_one_that_is_not),
        cmocka_unit_test(hash_sees_the_smallest_change),
        cmocka_unit_test(idling_is_the_same_as_stepping_asleep),
        cmocka_unit_test(damaged_state_is_refused_or_runs_safely),
    };
    return RUN_LONG_SUITE(tests);
}
