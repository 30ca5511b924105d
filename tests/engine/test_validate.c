// The validator that the other suites run after each tick must be able to fail.
#include <string.h>

#include "step/validate.h"
#include "storage/storage.h"
#include "support/worlds.h"

enum { LOWER = 1, UPPER, SENSOR, BOB, SLIDER, SECOND_SLIDER };

/// Two boxes sleep in a sensor, a pendulum swings, and two balls slide, one of them under a grab.
static orr_world *busy_world(void) {
    orr_world *world = floor_world();
    must_add(world, dynamic_box(0, 0.5, 1, 1, 1));
    must_add(world, dynamic_box(0, 1.5, 1, 1, 1));
    orr_body_def sensor = static_box(0, 1, 3, 3);
    sensor.sensor = true;
    must_add(world, sensor);
    orr_link_def rod = link_def(ORR_ROD, must_add(world, ball(12, 5, 0.1, 1)), 0);
    rod.anchor = (orr_pos){10, 5};
    must_link(world, rod);
    must_add(world, moving(elastic_ball(20, 0.5, 0.5, 1), 1, 0));
    must_add(world, moving(elastic_ball(30, 0.5, 0.5, 1), 1, 0));
    orr_grab_def grab = orr_grab_def_default();
    grab.body = SLIDER;
    grab.max_force = 0;
    orr_grab_id id;
    must(world, orr_grab_add(world, &grab, &id));
    run_seconds(world, 3);
    assert_true(is_asleep(world, UPPER) && !world->awake_set.stale && world->state.contacts.count == 2);
    return world;
}

#define assert_caught(corruption, words)                                                                               \
    do {                                                                                                               \
        orr_world *world = busy_world();                                                                               \
        corruption;                                                                                                    \
        const char *problem = orr_validate_world(world);                                                               \
        assert_non_null(problem);                                                                                      \
        if (!strstr(problem, words)) fail_msg("%s gave: %s", #corruption, problem);                                    \
    } while (0)

static void a_corrupted_state_is_caught(void **state) {
    assert_caught(world->state.pos[BOB].x = NAN, "position");
    assert_caught(world->state.motion[UPPER].spin = 1, "sleeper moves");
    assert_caught(world->state.id[BOB] = 1, "body ids");
    assert_caught(world->state.counts.awake++, "miscounted");
    assert_caught(world->state.sleep[UPPER].next = UPPER, "island");
    assert_caught(world->state.links.at[0].a = SLIDER, "link has lost");
    assert_caught(world->state.grabs.at[0].slot = BOB, "grab has lost");
    assert_caught(world->state.contacts.at[0] = world->state.contacts.at[1], "contacts are out of order");
    assert_caught(world->state.sleeping_contacts.at[0].normal_impulse = -1, "impulses");
    assert_caught(world->state.overlaps.at[0] = world->state.overlaps.at[1], "overlaps");
}

static void a_cache_that_is_out_of_date_is_caught(void **state) {
    assert_caught(world->state.props[BOB].mass = 2, "solver mass");
    assert_caught(world->state.props[LOWER].radius = 0.1f, "geometry");
    assert_caught(world->state.pos[LOWER].x = 5, "not where the BVH has it");
    assert_caught(world->bvh.place_of[BOB] = world->bvh.place_of[LOWER], "BVH has lost");
    assert_caught(orr_node_set(&world->bvh.nodes[world->bvh.level_start[1]], 0, ORR_AABB_EMPTY), "children");
    assert_caught(world->awake_set.count--, "awake set");
    assert_caught(world->awake_set.sensors.count = 0, "sensors");
    assert_caught(world->state.flags[BOB] &= ~(uint32_t)BODY_LINKED, "BODY_LINKED");
    assert_caught(world->state.links.at[0].place += 8, "row");
    assert_caught(world->attachments.links = 1 - world->attachments.links, "list");
    assert_caught(world->derived.removed_bits[0] |= 1 << BOB, "removed slots");
    assert_caught(world->step->fast_index[BOB] = 1, "fast body");
    assert_caught(world->events.count = world->events.capacity + 1, "capacity");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_corrupted_state_is_caught),
        cmocka_unit_test(a_cache_that_is_out_of_date_is_caught),
    };
    return RUN_ON_EVERY_KERNEL(tests);
}
