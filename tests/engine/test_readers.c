// The calls that take a const world write nothing to it, so threads may make them at once.
#define _DEFAULT_SOURCE
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "support/random_world.h"

enum { ARENA_BYTES = 1 << 28 };

static struct {
    unsigned char *start;
    size_t used;
} arena;

static void *allocate_from_arena(void *context, size_t size) {
    if (size > ARENA_BYTES - arena.used) return NULL;
    void *block = arena.start + arena.used;
    arena.used += (size + 15) / 16 * 16;
    return block;
}

static void release_nothing(void *context, void *block, size_t size) {}

/// Makes a world whose memory can be made read-only. It must be destroyed before the next is made.
static orr_world *world_in_arena(orr_capacity capacity) {
    if (!arena.start) arena.start = mmap(NULL, ARENA_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(arena.start != MAP_FAILED);
    arena.used = 0;
    orr_world_def def = orr_world_def_default();
    def.allocator = (orr_allocator){allocate_from_arena, release_nothing, NULL};
    def.capacity = capacity;
    orr_world *world = NULL;
    assert_int_equal(orr_world_create(&def, &world), ORR_OK);
    return world;
}

/// A write to the world would be a segmentation fault, which fails the test.
static void read_and_destroy(orr_world *world) {
    assert_int_equal(mprotect(arena.start, ARENA_BYTES, PROT_READ), 0);
    assert_int_equal(orr_world_hash(world), orr_world_hash(rebuilt(world))); // The copy has no removed slots.
    orr_world *heir = open_world();
    CONFIGURE(heir, settings = orr_world_settings(world));
    must(heir, orr_world_inherit(heir, world));
    assert_true(isfinite(energy_of(world)));
    assert_int_equal(mprotect(arena.start, ARENA_BYTES, PROT_READ | PROT_WRITE), 0);
    orr_world_destroy(world);
}

static void hashing_saving_and_inheriting_only_read(void **state) {
    for (uint64_t seed = 0; seed < 8; seed++) {
        rng source = {seed};
        orr_world *world = world_in_arena((orr_capacity){0});
        fill_at_random(world, &source, 100);
        run_ticks(world, 30);
        for (orr_body_id id = 20; id < 20 + 10 * seed; id += 10) must(world, orr_body_remove(world, id));
        read_and_destroy(world);
    }
}

// Above 65,536 slots, one entry of the index of ranks covers several words of removed slots.
static void removed_slots_leave_no_trace_in_a_large_world(void **state) {
    enum { BODIES = 140000 };
    orr_world *world = world_in_arena((orr_capacity){.bodies = BODIES, .links = BODIES / 100});
    for (int i = 0; i < BODIES; i++) must_add(world, particle(i / 2.0, 0, 1));
    for (orr_body_id id = 1; id < BODIES; id += 100) must_link(world, link_def(ORR_ROD, id, id + 50));
    for (orr_body_id id = 2; id < BODIES; id += 37) must(world, orr_body_remove(world, id));
    read_and_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hashing_saving_and_inheriting_only_read),
        cmocka_unit_test(removed_slots_leave_no_trace_in_a_large_world),
    };
    return RUN_LONG_SUITE(tests);
}
