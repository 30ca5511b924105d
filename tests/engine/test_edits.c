// An edited body behaves like one that was created that way.
#include "support/random_world.h"

enum { SHELF = 1, ON_SHELF, ON_FLOOR, ON_TOP, PEG, HANGING, HELD, BOX, BODIES = BOX };

static orr_world *furnished_world(void) {
    orr_world *world = open_world();
    CONFIGURE(world, (settings.bounds = (orr_bounds){true, 0, {0, 0}, {REGION_SIDE, REGION_SIDE}}));
    must_add(world, static_box(1.5, 1, 2, 0.4));
    must_add(world, ball(1.5, 1.5, 0.3, 1));
    must_add(world, ball(4, 0.3, 0.3, 2));
    must_add(world, ball(4, 0.9, 0.3, 1));
    orr_body_def peg = ball(6, 5, 0.1, 1);
    peg.type = ORR_STATIC;
    must_add(world, peg);
    must_add(world, ball(6, 4, 0.3, 1));
    must_add(world, ball(2, 6, 0.3, 1));
    must_add(world, dynamic_box(6, 0.25, 1, 0.5, 3));
    must_link(world, link_def(ORR_ROD, PEG, HANGING));
    must_grab(world, HELD, (orr_pos){2, 6});
    return world;
}

/// A new world that is given only what can be read of another: none of its contacts, timers or derived values.
static orr_world *created_like(const orr_world *model) {
    orr_world *world = open_world();
    for (orr_body_id id = 1; id <= BODIES; id++) must_add(world, body_of(model, id));
    CONFIGURE(world, settings = orr_world_settings(model));
    orr_link_def link;
    assert_int_equal(orr_link_get(model, 1, &link, NULL, NULL), ORR_OK);
    must_link(world, link);
    orr_grab_def grab;
    if (orr_grab_get(model, 1, &grab) == ORR_OK) must_grab(world, grab.body, grab.to);
    return world;
}

static void assert_alike(const orr_world *edited, const orr_world *created, uint32_t kind, orr_body_id target) {
    for (orr_body_id id = 1; id <= BODIES; id++) {
        const orr_body_def one = body_of(edited, id);
        const orr_body_def other = body_of(created, id);
        const double apart = hypot(one.pos.x - other.pos.x, one.pos.y - other.pos.y);
        const double faster =
            hypotf(one.vel.x - other.vel.x, one.vel.y - other.vel.y) + 0.3 * fabsf(one.spin - other.spin);
        if (!(apart < 5e-3 && faster < 0.04)) {
            fail_msg("edit %u of body %d: body %d is off by %g m and %g m/s", kind, (int)target, (int)id, apart,
                     faster);
        }
    }
}

static void every_edit_of_a_sleeping_touching_linked_or_held_body_is_like_creating_it_so(void **state) {
    rng source = {11};
    orr_world *awake = furnished_world();
    run_seconds(awake, 0.5);
    orr_world *asleep = rebuilt(awake);
    run_seconds(asleep, 2);
    assert_true(orr_world_asleep(asleep));
    for (uint32_t round = 0; round < 4 * edit_kinds * BODIES; round++) {
        const uint32_t kind = round % edit_kinds;
        const orr_body_id id = 1 + round / edit_kinds % BODIES;
        orr_world *world = rebuilt(round / edit_kinds / BODIES % 2 ? asleep : awake);
        run_ticks(world, 1);
        orr_body_def def = body_of(world, id);
        random_edit(&source, kind, &def);
        if (round >= 2 * edit_kinds * BODIES) def.vel.x += 0.5f, def.spin += 1; // Materials and inertia then matter.
        must(world, orr_body_set(world, id, &def));

        orr_world *created = created_like(world);
        run_ticks(world, 15);
        run_ticks(created, 15);
        assert_alike(world, created, kind, id);
    }
}

static void edits_before_the_first_step_give_the_very_hash_of_creating_so(void **state) {
    rng source = {12};
    for (int round = 0; round < 200; round++) {
        orr_world *edited = open_world();
        const orr_body_id id = must_add(edited, round % 2 ? random_ball(&source) : random_ground(&source));
        for (int i = 0; i < 6; i++)
            EDIT(edited, id, random_edit(&source, 1 + random_below(&source, edit_kinds - 1), &def));
        orr_world *created = open_world();
        must_add(created, body_of(edited, id));
        run_ticks(edited, 3);
        run_ticks(created, 3);
        assert_int_equal(orr_world_hash(edited), orr_world_hash(created));
    }
}

static void body_keeps_its_mass_and_inertia_through_a_spell_as_static(void **state) {
    orr_world *world = space_world();
    const orr_body_id id = must_add(world, ball(0, 0, 0.5, 4));
    EDIT(world, id, def.type = ORR_STATIC);
    run_ticks(world, 2);
    EDIT(world, id, (def.type = ORR_DYNAMIC, def.radius = 1));
    must(world, orr_body_push(world, id, (orr_vec2){8, 0}, NULL, 6));
    assert_near(body_of(world, id).vel.x, 2, 1e-6);
    assert_near(body_of(world, id).spin, 3, 1e-6);
}

static void body_left_outside_the_walls_is_moved_in_with_no_speed(void **state) {
    orr_world *world = space_world();
    CONFIGURE(world, (settings.bounds = (orr_bounds){true, ORR_WALL_TOP, {0, 0}, {10, 10}}));
    const orr_body_id id = must_add(world, ball(-5, 20, 0.5, 1));
    assert_true(body_of(world, id).pos.x == 0.5 && body_of(world, id).pos.y == 20);
    EDIT(world, id, def.pos.x = 50);
    assert_true(body_of(world, id).pos.x == 9.5);
    CONFIGURE(world, settings.bounds.max.x = 4);
    run_ticks(world, 10);
    assert_true(body_of(world, id).pos.x == 3.5 && speed_of(world, id) == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_edit_of_a_sleeping_touching_linked_or_held_body_is_like_creating_it_so),
        cmocka_unit_test(edits_before_the_first_step_give_the_very_hash_of_creating_so),
        cmocka_unit_test(body_keeps_its_mass_and_inertia_through_a_spell_as_static),
        cmocka_unit_test(body_left_outside_the_walls_is_moved_in_with_no_speed),
    };
    return RUN_ON_EVERY_KERNEL(tests);
}
