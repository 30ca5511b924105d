// What a saved state keeps across a change of physics, and what a rebuilt world inherits. The bytes are edited here as
// docs/engine.md lays them out.
#include <stdlib.h>
#include <string.h>

#include "support/random_world.h"

enum { HEADER_BYTES = 16, PHYSICS_AT = 8, SECTION_COUNT_AT = 12, OF_SOLVER = 1 };

typedef struct section {
    char tag[4];
    uint32_t flags;
    uint64_t size;
} section;

static struct {
    unsigned char bytes[1 << 16];
    size_t size;
} saved;

static void save(const orr_world *world) {
    saved.size = orr_world_save(world, saved.bytes, sizeof saved.bytes);
    assert_true(saved.size + 64 <= sizeof saved.bytes);
}

static void add_to_word(size_t at, uint32_t amount) {
    uint32_t word;
    memcpy(&word, saved.bytes + at, sizeof word);
    word += amount;
    memcpy(saved.bytes + at, &word, sizeof word);
}

/// Finds a section of the saved state. @return Where its header is.
static unsigned char *find_section(const char *tag, section *found) {
    for (size_t at = HEADER_BYTES; at < saved.size; at += sizeof *found + found->size) {
        memcpy(found, saved.bytes + at, sizeof *found);
        if (memcmp(found->tag, tag, sizeof found->tag) == 0) return saved.bytes + at;
    }
    fail_msg("no section %s", tag);
    return NULL;
}

static void append_unknown_section(uint32_t flags) {
    const section added = {{'N', 'E', 'W', '!'}, flags, 12};
    memcpy(saved.bytes + saved.size, &added, sizeof added);
    saved.size += sizeof added + added.size;
    add_to_word(SECTION_COUNT_AT, 1);
}

/// Makes the state one of another solver, whose warm-start data is nonsense to this one.
static void change_physics(void) {
    add_to_word(PHYSICS_AT, 1);
    static const char *const tags[] = {"CONT", "LOAD", "HEAP"};
    for (size_t i = 0; i < COUNT(tags); i++) {
        section found = {0};
        unsigned char *content = find_section(tags[i], &found) + sizeof found;
        memset(content, 0xFF, found.size);
    }
}

static orr_status try_restore(orr_world **world) {
    const orr_world_def def = test_def();
    return orr_world_restore(&def, saved.bytes, saved.size, world);
}

/// The world lasts until the test ends.
static orr_world *restored(void) {
    orr_world *world = NULL;
    assert_int_equal(try_restore(&world), ORR_OK);
    orr_world *kept = rebuilt(world);
    orr_world_destroy(world);
    return kept;
}

static int events_in(orr_world *world, int ticks) {
    orr_world_report_contacts(world, true);
    int total = 0;
    for (; ticks > 0; ticks--) {
        run_ticks(world, 1);
        uint32_t count;
        orr_world_events(world, &count);
        total += (int)count;
    }
    return total;
}

enum { GOAL = 1, BALL, SHELF, LOWER, UPPER, HOOK, BOB, LONER, BODIES = LONER };

static orr_world *walled_world(void) {
    orr_world *world = open_world();
    CONFIGURE(world, (settings.bounds = (orr_bounds){true, 0, {0, 0}, {30, 10}}));
    return world;
}

/// A ball in a sensor, two boxes on a shelf, a bob on a rod, and a box in a corner.
static orr_world *settled_world(void) {
    orr_world *world = walled_world();
    orr_body_def goal = static_box(5, 1, 2, 2);
    goal.sensor = true;
    const orr_body_def bodies[] = {goal,
                                   ball(5, 0.5, 0.5, 1),
                                   static_box(10, 2, 3, 1),
                                   dynamic_box(10, 3, 1, 1, 1),
                                   dynamic_box(10, 4, 1, 1, 1),
                                   static_box(15, 8, 0.2, 0.2),
                                   ball(15, 5, 0.2, 1),
                                   dynamic_box(29.5, 0.5, 1, 1, 1)};
    for (size_t i = 0; i < COUNT(bodies); i++) must_add(world, bodies[i]);
    must_link(world, link_def(ORR_ROD, HOOK, BOB));
    run_seconds(world, 3);
    assert_true(orr_world_asleep(world));
    return world;
}

static void other_physics_keeps_sleep_islands_touches_and_overlaps(void **state) {
    orr_world *world = settled_world();
    save(world);
    change_physics();
    assert_int_equal(orr_state_physics(saved.bytes, saved.size), ORR_PHYSICS + 1);
    orr_world *copy = restored();
    assert_true(orr_world_asleep(copy));
    assert_int_equal(orr_world_totals(copy).contacts, orr_world_totals(world).contacts);
    EDIT(copy, UPPER, def.drag = 0);
    assert_false(is_asleep(copy, LOWER));
    assert_true(is_asleep(copy, BALL));
    must(copy, orr_world_wake(copy));
    assert_int_equal(events_in(copy, 30), 0);

    EDIT(copy, BALL, def.pos.y = 6);
    assert_int_equal(events_in(copy, 1), 2); // It leaves the floor and the sensor.
}

static void other_physics_keeps_all_but_the_solvers_sections(void **state) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        rng source = {seed};
        orr_world *world = open_world();
        fill_at_random(world, &source, 20);
        for (int tick = 0; tick < 80; tick++) {
            if (tick < 30) random_command(world, &source);
            run_ticks(world, 1);
        }
        save(world);
        section found = {0};
        const size_t size = (size_t)(find_section("TUCH", &found) - saved.bytes);
        void *before = memcpy(test_malloc(size), saved.bytes, size);
        change_physics();
        orr_world *copy = restored();
        assert_int_equal(orr_world_totals(copy).contacts, orr_world_totals(world).contacts);
        save(copy);
        assert_memory_equal(saved.bytes, before, size); // Timers, headings and forces are among these.
        test_free(before);
        run_ticks(copy, 2);
    }
}

/// Bodies that have touched go on doing so across a few millimetres, but only at a feature that is known.
static void other_physics_keeps_touches_across_a_gap(void **state) {
    orr_world *world = walled_world();
    CONFIGURE(world, (settings.gravity.y = 0, settings.sleep = false));
    const orr_vec2 zigzag[] = {{0, 2}, {1, 0}, {3, 0}, {4, 2}};
    orr_body_def chain = static_points(ORR_CHAIN, zigzag, COUNT(zigzag));
    chain.pos = (orr_pos){20, 2};
    must_add(world, chain);
    must_add(world, static_box(10, 2, 3, 1));
    const orr_body_def bodies[] = {dynamic_box(5, 0.5, 1, 1, 1), dynamic_box(10, 3, 1, 1, 1), ball(22, 2.5, 0.5, 1),
                                   ball(15, 0.5, 0.5, 1)};
    for (size_t i = 0; i < COUNT(bodies); i++) must_add(world, moving(bodies[i], 0, -0.01));
    run_ticks(world, 2);
    for (orr_body_id id = 3; id <= 6; id++) EDIT(world, id, (def.pos.y += 4e-4, def.vel = (orr_vec2){0}, def.spin = 0));
    assert_int_equal(events_in(world, 2), 0);
    assert_int_equal(orr_world_totals(world).contacts, 4);
    save(world);
    change_physics();
    assert_int_equal(events_in(restored(), 10), 0);
}

static void an_unknown_section_is_passed_over_only_if_it_is_another_solvers(void **state) {
    orr_world *world = settled_world();
    for (int other_physics = 0; other_physics < 2; other_physics++) {
        for (uint32_t flags = 0; flags <= OF_SOLVER; flags++) {
            save(world);
            if (other_physics) change_physics();
            append_unknown_section(flags);
            orr_world *copy = NULL;
            assert_int_equal(try_restore(&copy), other_physics && flags == OF_SOLVER ? ORR_OK : ORR_BAD_STATE);
            orr_world_destroy(copy);
        }
    }
    save(world);
    add_to_word(4, 1); // A later version.
    orr_world *copy = NULL;
    assert_int_equal(try_restore(&copy), ORR_BAD_STATE);
    assert_int_equal(orr_state_physics("not a state, but long enough", 28), 0);
}

static void an_unset_friction_keeps_its_meaning(void **state) {
    save(settled_world());
    assert_true(body_of(restored(), BALL).friction == ORR_UNSET);
    section found = {0};
    memcpy(find_section("MATL", &found) + sizeof found, &(float){0.25f}, sizeof(float));
    orr_world *copy = restored();
    assert_near(body_of(copy, BALL).friction, 0.25, 0);
    assert_true(body_of(copy, SHELF).friction == ORR_UNSET);
}

static void a_damaged_state_of_other_physics_is_refused_or_runs_safely(void **state) {
    rng source = {5};
    orr_world *world = open_world();
    fill_at_random(world, &source, 12);
    run_ticks(world, 90);
    int accepted = 0;
    for (int round = 0; round < 1000; round++) {
        save(world);
        change_physics();
        section found = {0};
        unsigned char *content = find_section(round % 2 ? "TUCH" : "PROP", &found) + sizeof found;
        content[random_below(&source, (uint32_t)found.size)] ^= 1u << random_below(&source, 3);
        orr_world *copy = NULL;
        if (try_restore(&copy) != ORR_OK) continue;
        accepted++;
        run_ticks(copy, 1);
        save(copy);
        orr_world_destroy(copy);
        assert_int_equal(try_restore(&copy), ORR_OK);
        orr_world_destroy(copy);
    }
    assert_in_range(accepted, 100, 900);
}

/// A new world with the defs and ids that another has.
static orr_world *from_defs(const orr_world *model) {
    orr_world *world = open_world();
    CONFIGURE(world, settings = orr_world_settings(model));
    for (orr_body_id id = 1; id <= BODIES; id++) must_add(world, body_of(model, id));
    orr_link_def link;
    assert_int_equal(orr_link_get(model, 1, &link, NULL, NULL), ORR_OK);
    must_link(world, link);
    return world;
}

static unsigned sleepers_of(const orr_world *world) {
    unsigned sleepers = 0;
    for (orr_body_id id = 1; id <= BODIES; id++) {
        orr_body_def def;
        bool asleep = false;
        orr_body_get(world, id, &def, &asleep);
        sleepers |= (unsigned)asleep << id;
    }
    return sleepers;
}

enum { EDITS = 11 };

static void edit(orr_world *world, int kind) {
    orr_link_def link;
    orr_link_get(world, 1, &link, NULL, NULL);
    link.length += 1;
    if (kind == 1) EDIT(world, BALL, def.pos.x = 2);
    if (kind == 2) EDIT(world, UPPER, def.mass = 2);
    if (kind == 3) EDIT(world, SHELF, def.pos.x = 20);
    if (kind == 4) must(world, orr_body_remove(world, SHELF));
    if (kind == 5) EDIT(world, HOOK, def.pos.x += 1);
    if (kind == 6) must(world, orr_link_set(world, 1, &link));
    if (kind == 7) must(world, orr_link_remove(world, 1));
    if (kind == 8) must_grab(world, LONER, (orr_pos){25, 5});
    if (kind == 9) CONFIGURE(world, settings.gravity.x = 0.1f);
    if (kind == 10) must_add(world, static_box(28.6, 0.5, 1, 1));
}

static void a_rebuilt_world_inherits_what_the_same_edit_would_leave(void **state) {
    const orr_world *model = settled_world();
    for (int kind = 0; kind < EDITS; kind++) {
        orr_world *edited = rebuilt(model);
        orr_world *heir = from_defs(model);
        edit(edited, kind);
        edit(heir, kind);
        must(heir, orr_world_inherit(heir, model));
        assert_int_equal(sleepers_of(heir), sleepers_of(edited));
        assert_int_equal(sleepers_of(heir) == sleepers_of(model), kind == 0);
        heir = rebuilt(heir);
        edited = rebuilt(edited);
        assert_int_equal(events_in(heir, 5), events_in(edited, 5));
        assert_near(body_of(heir, BOB).pos.x, body_of(edited, BOB).pos.x, 0);
        assert_near(body_of(heir, UPPER).pos.y, body_of(edited, UPPER).pos.y, 0);
        assert_int_equal(orr_world_inherit(heir, model), ORR_CONFLICT);
    }
    assert_true(events_in(from_defs(model), 5) >= 4);
}

static void assert_only_touch_is_with_shape(const orr_world *world, int32_t shape) {
    save(world);
    section found = {0};
    const unsigned char *content = find_section("TSHP", &found) + sizeof found;
    const int32_t shapes[] = {shape, ORR_NO_SHAPE};
    assert_int_equal(found.size, sizeof shapes);
    assert_memory_equal(content, shapes, sizeof shapes);
}

/// A ball rests on the middle one of three tiles, and is near the next. Then it is moved far from all of them.
static void a_touch_keeps_its_shapes_under_other_physics(void **state) {
    orr_shape_def tiles[3];
    for (int i = 0; i < 3; i++) tiles[i] = (orr_shape_def){ORR_BOX, {(float)i, -0.5f}, .size = {1, 1}};
    orr_body_def floor = orr_body_def_default();
    floor.shape = ORR_COMPOUND;
    floor.type = ORR_STATIC;
    floor.shapes = tiles;
    floor.shape_count = COUNT(tiles);
    orr_world *world = open_world();
    must_add(world, floor);
    const orr_body_id id = must_add(world, ball(1.35, 0.5, 0.5, 1));
    run_ticks(world, 10);
    for (int moved = 0; moved < 2; moved++) {
        if (moved) EDIT(world, id, def.pos.y = 9);
        assert_only_touch_is_with_shape(world, 1);
        change_physics();
        assert_only_touch_is_with_shape(restored(), 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_touch_keeps_its_shapes_under_other_physics),
        cmocka_unit_test(other_physics_keeps_sleep_islands_touches_and_overlaps),
        cmocka_unit_test(other_physics_keeps_all_but_the_solvers_sections),
        cmocka_unit_test(other_physics_keeps_touches_across_a_gap),
        cmocka_unit_test(an_unknown_section_is_passed_over_only_if_it_is_another_solvers),
        cmocka_unit_test(an_unset_friction_keeps_its_meaning),
        cmocka_unit_test(a_damaged_state_of_other_physics_is_refused_or_runs_safely),
        cmocka_unit_test(a_rebuilt_world_inherits_what_the_same_edit_would_leave),
    };
    return RUN_ON_EVERY_KERNEL(tests);
}
