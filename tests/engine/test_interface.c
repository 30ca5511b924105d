// Memory, views and refusals.
#include <stdlib.h>
#include <string.h>

#include "support/random_world.h"

typedef struct ledger {
    int allocations, fail_at;
    size_t held;
} ledger;

static void *counted_allocate(void *context, size_t size) {
    ledger *account = context;
    if (++account->allocations == account->fail_at) return NULL;
    account->held += size;
    return memset(malloc(size), 0xA5, size);
}

static void counted_release(void *context, void *block, size_t size) {
    ((ledger *)context)->held -= size;
    free(block);
}

static orr_world_def counted_def(ledger *account) {
    orr_world_def def = test_def();
    def.allocator = (orr_allocator){counted_allocate, counted_release, account};
    return def;
}

static void step_never_allocates_and_all_memory_comes_back(void **state) {
    ledger account = {0};
    const orr_world_def def = counted_def(&account);
    orr_world *world = NULL;
    assert_int_equal(orr_world_create(&def, &world), ORR_OK);
    orr_world_report_contacts(world, true);
    rng source = {1};
    fill_at_random(world, &source, 80);
    int refusals = 0;
    for (int tick = 0; tick < 200;) {
        const int before = account.allocations;
        const orr_totals totals = orr_world_totals(world);
        const orr_status status = orr_world_step(world, DT);
        assert_int_equal(account.allocations, before);
        if (status == ORR_OK) {
            random_command(world, &source);
            tick++;
            continue;
        }
        assert_int_equal(status, ORR_NEEDS_ROOM);
        assert_true(orr_world_totals(world).potential == totals.potential &&
                    orr_world_progress(world).tick == (uint64_t)tick);
        assert_int_equal(orr_world_grow(world), ORR_OK);
        refusals++;
    }
    assert_true(refusals > 5);
    assert_int_equal(orr_world_counts(world).bytes, account.held);
    orr_world_destroy(world);
    assert_int_equal(account.held, 0);
}

static void failure_of_any_one_allocation_leaves_the_world_whole(void **state) {
    rng source = {2};
    orr_world *model = open_world();
    fill_at_random(model, &source, 30);
    for (int i = 0; i < 40; i++) random_command(model, &source);
    unsigned char bytes[32768];
    const size_t size = orr_world_save(model, bytes, sizeof bytes);
    assert_true(size <= sizeof bytes);
    run_ticks(model, 20);
    for (ledger account = {.fail_at = 1}; account.fail_at > 0;) {
        const orr_world_def def = counted_def(&account);
        orr_world *world = NULL;
        orr_status status = orr_world_restore(&def, bytes, size, &world);
        if (status == ORR_NO_MEMORY) status = orr_world_restore(&def, bytes, size, &world);
        assert_int_equal(status, ORR_OK);
        while (orr_world_progress(world).tick < 20) {
            ORR_WITH_ROOM(status, world, orr_world_step(world, DT));
            assert_true(status == ORR_OK || status == ORR_NO_MEMORY);
        }
        assert_int_equal(orr_world_hash(world), orr_world_hash(model));
        orr_world_destroy(world);
        assert_int_equal(account.held, 0);
        account = (ledger){.fail_at = account.allocations > account.fail_at ? account.fail_at + 1 : 0};
    }
}

static void view_shows_the_worlds_own_arrays_and_holds_it_still(void **state) {
    orr_world *world = open_world();
    for (int i = 0; i < 3; i++) must_add(world, ball(2 * i, 7, 0.5, 1));
    must(world, orr_body_remove(world, 2));
    orr_view view;
    orr_view again;
    assert_int_equal(orr_view_acquire(world, &view), ORR_OK);
    assert_int_equal(orr_view_acquire(world, &again), ORR_OK);
    assert_true(view.count == 3 && view.id[2] == 3 && view.pos[2].x == 4 && (view.flags[1] & ORR_BODY_GONE));
    assert_true(again.pos == view.pos && again.generation == view.generation);
    assert_int_equal(orr_view_release(world, &again), ORR_OK);
    assert_int_equal(orr_view_release(world, &again), ORR_BAD_VALUE);
    assert_int_equal(orr_world_step(world, DT), ORR_VIEW_HELD);
    assert_int_equal(orr_body_remove(world, 1), ORR_VIEW_HELD);
    assert_int_equal(orr_world_grow(world), ORR_VIEW_HELD);
    const uint64_t generation = view.generation;
    assert_int_equal(orr_view_release(world, &view), ORR_OK);
    run_ticks(world, 1);
    assert_int_equal(orr_view_acquire(world, &view), ORR_OK);
    assert_int_not_equal(view.generation, generation);
}

#define assert_refused(world, name, call)                                                                              \
    do {                                                                                                               \
        const uint64_t hash = orr_world_hash(world);                                                                   \
        assert_int_equal(call, ORR_BAD_VALUE);                                                                         \
        assert_string_equal(orr_world_refusal(world).field, name);                                                     \
        assert_int_equal(orr_world_hash(world), hash);                                                                 \
    } while (0)

#define FLOAT_FIELD(member, name)                                                                                      \
    { offsetof(orr_body_def, member), name }

static void every_number_of_a_body_is_checked(void **state) {
    static const struct {
        size_t offset;
        const char *name;
    } fields[] = {FLOAT_FIELD(vel.y, "vel"),
                  FLOAT_FIELD(angle, "angle"),
                  FLOAT_FIELD(spin, "spin"),
                  FLOAT_FIELD(radius, "radius"),
                  FLOAT_FIELD(mass, "mass"),
                  FLOAT_FIELD(density, "density"),
                  FLOAT_FIELD(restitution, "restitution"),
                  FLOAT_FIELD(friction, "friction"),
                  FLOAT_FIELD(rolling_resistance, "rolling_resistance"),
                  FLOAT_FIELD(force.y, "force"),
                  FLOAT_FIELD(torque, "torque"),
                  FLOAT_FIELD(gravity_scale, "gravity_scale"),
                  FLOAT_FIELD(max_speed, "max_speed"),
                  FLOAT_FIELD(drag, "drag"),
                  FLOAT_FIELD(spin_drag, "spin_drag"),
                  FLOAT_FIELD(ground_friction, "ground_friction"),
                  FLOAT_FIELD(one_way.x, "one_way"),
                  FLOAT_FIELD(surface_speed, "surface_speed"),
                  FLOAT_FIELD(attraction, "attraction")};
    const float values[] = {NAN, INFINITY, -1e20f};
    orr_world *world = open_world();
    orr_body_id id = must_add(world, orr_body_def_default());
    for (size_t i = 0; i < COUNT(values) * COUNT(fields); i++) {
        orr_body_def def = orr_body_def_default();
        memcpy((char *)&def + fields[i / 3].offset, &values[i % 3], sizeof(float));
        assert_refused(world, fields[i / 3].name, orr_body_add(world, &def, &id));
        assert_refused(world, fields[i / 3].name, orr_body_set(world, 1, &def));
    }
}

static void bad_polygons_are_refused_with_their_cause(void **state) {
    static const struct {
        orr_vec2 points[4];
        uint32_t count;
        const char *cause;
    } polygons[] = {{{{0, 0}, {1, 0}}, 2, "3 to 4,096"},
                    {{{0, 0}, {1, 0}, {2, 0}}, 3, "degenerate"},
                    {{{0, 0}, {2, 2}, {3, 0}, {0, 1}}, 4, "crosses itself"},
                    {{{0, 0}, {1, 0}, {0, NAN}}, 3, "100 km"}};
    orr_world *world = open_world();
    for (size_t i = 0; i < COUNT(polygons); i++) {
        const orr_body_def def = static_points(ORR_POLYGON, polygons[i].points, polygons[i].count);
        orr_body_id id;
        orr_status status;
        ORR_WITH_ROOM(status, world, orr_body_add(world, &def, &id));
        assert_refused(world, "points", orr_body_add(world, &def, &id));
        assert_non_null(strstr(orr_world_refusal(world).reason, polygons[i].cause));
    }
}

static void other_bad_calls_are_refused_and_change_nothing(void **state) {
    orr_world *world = open_world();
    const orr_body_id id = must_add(world, ball(0, 0, 0.5, 1));
    const orr_body_id ground = must_add(world, static_box(0, -3, 1, 1));
    uint64_t made;
    orr_link_def link = link_def(ORR_ROD, id, id);
    assert_refused(world, "b", orr_link_add(world, &link, &made));
    link.b = 99;
    assert_int_equal(orr_link_add(world, &link, &made), ORR_NOT_FOUND);
    assert_refused(world, "dt", orr_world_step(world, NAN));
    assert_refused(world, "dt", orr_world_step(world, 1.5));
    assert_refused(world, "impulse", orr_body_push(world, id, (orr_vec2){1e5f, 0}, NULL, 0));
    assert_refused(world, "body", orr_body_push(world, ground, (orr_vec2){1, 0}, NULL, 0));
    assert_refused(world, "def", orr_body_add(world, NULL, &made));
    orr_settings settings = orr_world_settings(world);
    settings.bounds = (orr_bounds){true, 0, {1, 0}, {0, 1}};
    assert_refused(world, "bounds", orr_world_configure(world, &settings));
    assert_int_equal(orr_world_undo(world), ORR_CONFLICT);
    assert_int_equal(orr_world_begin(world), ORR_OK);
    assert_int_equal(orr_world_step(world, DT), ORR_CONFLICT);
    assert_int_equal(orr_world_step(NULL, DT), ORR_BAD_VALUE);
    assert_null(orr_kernel_name("abacus"));
}

static void ticks_and_ids_stop_at_their_limit_and_the_world_can_still_be_saved(void **state) {
    orr_world *world = open_world();
    const uint64_t nearly = ORR_COUNT_MAX - 1;
    must(world, orr_world_set_progress(world, (orr_progress){.tick = nearly,
                                                             .time = 1e18,
                                                             .last_body = nearly,
                                                             .last_link = ORR_COUNT_MAX,
                                                             .last_grab = ORR_COUNT_MAX}));
    const orr_body_def body = ball(0, 0, 0.5, 1);
    const orr_link_def link = link_def(ORR_ROD, must_add(world, body), 0);
    orr_grab_def grab = orr_grab_def_default();
    grab.body = link.a;
    run_ticks(world, 1);
    uint64_t made;
    assert_refused(world, "ticks", orr_world_step(world, DT));
    assert_refused(world, "id", orr_body_add(world, &body, &made));
    assert_refused(world, "id", orr_link_add(world, &link, &made));
    assert_refused(world, "id", orr_grab_add(world, &grab, &made));
    assert_int_equal(orr_world_hash(rebuilt(world)), orr_world_hash(world));
}

static void ids_are_never_reused_and_holes_are_closed(void **state) {
    orr_world *world = open_world();
    const orr_body_id keeper = must_add(world, ball(3, 0, 0.5, 1));
    for (orr_body_id expected = 2; expected < 3000; expected++) {
        assert_int_equal(must_add(world, static_box(0, 0, 1, 1)), expected);
        must(world, orr_body_remove(world, expected));
        assert_int_equal(orr_body_remove(world, expected), ORR_NOT_FOUND);
    }
    assert_true(body_of(world, keeper).pos.x == 3);
    assert_true(orr_world_counts(world).bytes < 16384);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(step_never_allocates_and_all_memory_comes_back),
        cmocka_unit_test(failure_of_any_one_allocation_leaves_the_world_whole),
        cmocka_unit_test(view_shows_the_worlds_own_arrays_and_holds_it_still),
        cmocka_unit_test(every_number_of_a_body_is_checked),
        cmocka_unit_test(bad_polygons_are_refused_with_their_cause),
        cmocka_unit_test(other_bad_calls_are_refused_and_change_nothing),
        cmocka_unit_test(ticks_and_ids_stop_at_their_limit_and_the_world_can_still_be_saved),
        cmocka_unit_test(ids_are_never_reused_and_holes_are_closed),
    };
    return RUN_LONG_SUITE(tests);
}
