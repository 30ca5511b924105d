// Plays seeded random games on every kernel, and fails unless their hashes add up to the one that this ORR_PHYSICS has
// always given. A change that alters it must raise ORR_PHYSICS, and then the pinned value.
#include "support/random_world.h"

#define PINNED_PHYSICS 2
#define PINNED_HASH 0xb7834ccb1edc5bf0u

static void random_games_give_the_pinned_hash(void **state) {
    uint64_t sum = 0;
    for (uint64_t seed = 0; seed < 6; seed++) {
        rng source = {seed};
        orr_world *world = open_world();
        fill_at_random(world, &source, 24);
        for (int tick = 0; tick < 100; tick++) {
            random_command(world, &source);
            run_ticks(world, 1);
        }
        sum += orr_world_hash(world);
    }
    assert_int_equal(ORR_PHYSICS, PINNED_PHYSICS);
    assert_int_equal(sum, PINNED_HASH);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_games_give_the_pinned_hash),
    };
    return RUN_ON_EVERY_KERNEL(tests);
}
