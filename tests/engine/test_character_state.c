// What a character is to the rest of the engine: its def, its refusals, and a state that is exact.
#include <stdlib.h>

#include "support/random_world.h"

static orr_body_def capsule_at(double x, double y) {
    orr_body_def def = orr_body_def_default();
    def.shape = ORR_CAPSULE;
    def.pos = (orr_pos){x, y};
    def.angle = orr_upright_angle(ORR_CAPSULE, (orr_vec2){0, -1});
    def.character.enabled = true;
    return def;
}

static orr_ground ground_of(const orr_world *world, orr_body_id id) {
    orr_ground ground;
    assert_int_equal(orr_character_ground(world, id, &ground), ORR_OK);
    return ground;
}

static void assert_refused(const orr_world *world, orr_status status, const char *field) {
    assert_int_equal(status, ORR_BAD_VALUE);
    assert_string_equal(orr_world_refusal(world).field, field);
}

static void upright_angle_stands_against_any_gravity(void **state) {
    for (int i = 0; i < 720; i++) {
        const double up = i * PI / 360;
        const orr_vec2 gravity = {(float)(-G * cos(up)), (float)(-G * sin(up))};
        assert_near(remainder(orr_upright_angle(ORR_CAPSULE, gravity) - up, 2 * PI), 0, 3e-7);
        assert_near(remainder(orr_upright_angle(ORR_BOX, gravity) - up + PI / 2, 2 * PI), 0, 3e-7);
    }
    assert_near(orr_upright_angle(ORR_BOX, (orr_vec2){0, -10}), 0, 0);
    assert_near(orr_upright_angle(ORR_CAPSULE, (orr_vec2){0}), (float)(PI / 2), 0);
}

static void only_a_dynamic_box_or_capsule_with_numbers_in_range_is_a_character(void **state) {
    orr_world *world = floor_world();
    const orr_body_id id = must_add(world, capsule_at(0, 1));
    const uint64_t hash = orr_world_hash(world);
    const orr_shape_def shape = orr_shape_def_default();
    orr_body_id added;
#define REFUSED(change, call, field)                                                                                   \
    do {                                                                                                               \
        orr_body_def def = body_of(world, id);                                                                         \
        change;                                                                                                        \
        assert_refused(world, call, field);                                                                            \
    } while (0)
    REFUSED(def.shape = ORR_CIRCLE, orr_body_add(world, &def, &added), "character");
    REFUSED(def.type = ORR_STATIC, orr_body_set(world, id, &def), "character");
    REFUSED(def.type = ORR_KINEMATIC, orr_body_set(world, id, &def), "character");
    REFUSED((def.shape = ORR_COMPOUND, def.radius = 0, def.shapes = &shape, def.shape_count = 1),
            orr_body_set(world, id, &def), "character");
    REFUSED(def.character.max_slope = 1.6f, orr_body_set(world, id, &def), "max_slope");
    REFUSED(def.character.step = -0.5f, orr_body_set(world, id, &def), "step");
    REFUSED(def.character.accel = NAN, orr_body_set(world, id, &def), "accel");
    REFUSED(def.character.air_accel = INFINITY, orr_body_set(world, id, &def), "air_accel");
    assert_refused(world, orr_character_drive(world, id, NULL, NULL), "drive");
    assert_refused(world, orr_character_drive(world, id, &(orr_drive){.has_speed = true, .speed = NAN}, NULL), "speed");
    assert_refused(world, orr_character_drive(world, id, &(orr_drive){.jump = -1}, NULL), "jump");
    assert_refused(world, orr_character_drive(world, id, &(orr_drive){.has_vel = true}, NULL), "vel");
    assert_int_equal(orr_character_drive(world, id + 1, &(orr_drive){0}, NULL), ORR_NOT_FOUND);
    assert_int_equal(orr_world_hash(world), hash);

    EDIT(world, id, def.gravity_scale = 0);
    assert_refused(world, orr_character_drive(world, id, &(orr_drive){.has_speed = true}, NULL), "speed");
    EDIT(world, id, def.character.enabled = false);
    assert_refused(world, orr_character_drive(world, id, &(orr_drive){0}, NULL), "body");
}

static void body_that_is_no_longer_a_character_leaves_no_trace(void **state) {
    orr_world *worlds[] = {floor_world(), floor_world()};
    orr_body_def def = capsule_at(0, 3);
    const orr_body_id id = must_add(worlds[0], def);
    must(worlds[0], orr_character_drive(worlds[0], id, &(orr_drive){.has_speed = true, .speed = 3}, NULL));
    def.character.enabled = false;
    must_add(worlds[1], def);
    for (int i = 0; i < 2; i++) {
        must(worlds[i], orr_body_set(worlds[i], id, &def));
        run_ticks(worlds[i], 90);
    }
    assert_int_equal(orr_world_hash(worlds[0]), orr_world_hash(worlds[1]));
}

static void drive_that_changes_nothing_leaves_the_world_asleep(void **state) {
    orr_world *world = floor_world();
    must_add(world, static_box(2, 2, 1, 4));
    const orr_body_id id = must_add(world, capsule_at(0, 1));
    const orr_drive wish = {.has_speed = true, .speed = 3, .drop = true};
    orr_drive_result result;
    for (int tick = 0; tick < 120; tick++) {
        must(world, orr_character_drive(world, id, &wish, &result));
        assert_int_equal(result.changed, tick == 0);
        run_ticks(world, 1);
    }
    const uint64_t hash = orr_world_hash(world);
    must(world, orr_character_drive(world, id, &wish, &result));
    assert_true(orr_world_asleep(world) && orr_world_hash(world) == hash && ground_of(world, id).grounded);
    must(world, orr_character_drive(world, id, &(orr_drive){.jump = 4}, &result));
    assert_true(result.jumped && !orr_world_asleep(world));
}

static void footing_ends_with_its_ground_and_with_a_move(void **state) {
    orr_world *world = floor_world();
    const orr_body_id ledge = must_add(world, static_box(0, 2, 4, 1));
    const orr_body_id id = must_add(world, capsule_at(0, 3.5));
    run_seconds(world, 2);
    assert_int_equal(ground_of(world, id).body, ledge);
    EDIT(world, id, def.character.accel = 30);
    assert_true(ground_of(world, id).grounded);
    must(world, orr_body_remove(world, ledge));
    assert_false(ground_of(world, id).grounded);
    run_seconds(world, 1);
    assert_true(ground_of(world, id).grounded && ground_of(world, id).body == 0);
    EDIT(world, id, def.pos.y += 0.2);
    orr_drive_result result;
    must(world, orr_character_drive(world, id, &(orr_drive){.jump = 4}, &result));
    assert_false(result.jumped);
    run_ticks(world, 1);
    assert_above(body_of(world, id).pos.y, 1.19);
}

// ---- Random games

static void add_character(orr_world *world, rng *source) {
    orr_body_def def = capsule_at(random_in(source, 1, REGION_SIDE - 1), 0);
    def.pos.y = random_in(source, 0.5, 3);
    def.radius = (float)random_in(source, 0.1, 0.4);
    def.length = (float)random_in(source, 0.1, 1);
    def.mass = (float)random_scale(source, 1, 100);
    if (random_below(source, 2))
        def.shape = ORR_BOX, def.angle = 0, def.size.x = 0.5f, def.radius *= (float)random_below(source, 2);
    must_add(world, def);
}

static void vary_character(orr_world *world, rng *source, orr_body_id id) {
    orr_body_def def;
    if (orr_body_get(world, id, &def, NULL) != ORR_OK) return;
    def.character.enabled = random_below(source, 4) != 0;
    def.character.max_slope = (float)random_in(source, 0, ORR_SLOPE_MAX);
    def.character.step = (float)random_scale(source, 0.01, 3);
    def.character.accel = (float)random_scale(source, 1, ORR_ACCEL_MAX);
    attempt(world, orr_body_set(world, id, &def));
}

static void random_drive(orr_world *world, rng *source, orr_body_id id) {
    orr_drive wish = {.has_speed = random_below(source, 4) != 0};
    wish.has_vel = !wish.has_speed && random_below(source, 2);
    wish.speed = wish.vel.x = (float)random_below(source, 5) * 3 - 6;
    wish.jump = random_below(source, 3) == 0 ? 6 : 0;
    wish.drop = random_below(source, 3) == 0;
    attempt(world, orr_character_drive(world, id, &wish, NULL));
}

static void random_game_command(orr_world *world, rng *source) {
    const uint32_t last = (uint32_t)orr_world_progress(world).last_body;
    const orr_body_id id = 1 + random_below(source, random_below(source, 4) ? 4 : last);
    switch (random_below(source, 16)) {
    case 0: add_character(world, source); break;
    case 1: vary_character(world, source, id); break;
    case 2:
    case 3:
    case 4: random_command(world, source); break;
    default: random_drive(world, source, id);
    }
}

/// Its first four bodies are characters, and it has steps and ledges near the floor.
static void fill_with_a_level(orr_world *world, rng *source) {
    for (int i = 0; i < 4; i++) add_character(world, source);
    for (int i = 0; i < 8; i++) {
        orr_body_def def = static_box(random_in(source, 0, REGION_SIDE), 0, 1, 0.2);
        def.pos.y = random_in(source, 0, i < 5 ? 0.3 : 1.5);
        def.angle = i % 3 == 0 ? (float)random_in(source, -1, 1) : 0;
        def.one_way.y = i >= 5;
        must_add(world, def);
    }
    fill_at_random(world, source, 6);
}

typedef enum variant { PLAIN, SCALAR, ROOMY, RESTORED, ROLLED_BACK, SECOND_GUESSED, VARIANTS } variant;

static void run_ahead_and_roll_back(orr_world *world, rng *source) {
    const size_t size = orr_world_save(world, NULL, 0);
    void *saved = malloc(size);
    orr_world_save(world, saved, size);
    for (int tick = 0; tick < 3; tick++) {
        random_game_command(world, source);
        run_ticks(world, 1);
    }
    must(world, orr_world_restore_in_place(world, saved, size));
    free(saved);
}

static void change_and_undo(orr_world *world, rng *source) {
    assert_int_equal(orr_world_begin(world), ORR_OK);
    for (int i = 0; i < 8; i++) random_game_command(world, source);
    assert_int_equal(orr_world_undo(world), ORR_OK);
}

/// Plays one seeded game, and checks or notes its hashes. @return For how many ticks its first character stood.
static int play(uint64_t seed, variant kind, uint64_t *hashes, int ticks) {
    rng source = {seed};
    rng other = {~seed};
    orr_world_def def = orr_world_def_default();
    if (kind == SCALAR) def.kernel = "scalar";
    if (kind == ROOMY) def.capacity = (orr_capacity){500, 500, 2000};
    orr_world *world = world_from(def);
    fill_with_a_level(world, &source);
    int stood = 0;
    for (int tick = 0; tick < ticks; tick++) {
        if (random_below(&source, 2) == 0) random_game_command(world, &source);
        if (kind == RESTORED && random_below(&other, 8) == 0) world = rebuilt(world);
        if (kind == ROLLED_BACK && random_below(&other, 8) == 0) run_ahead_and_roll_back(world, &other);
        if (kind == SECOND_GUESSED && random_below(&other, 4) == 0) change_and_undo(world, &other);
        run_ticks(world, 1);
        if (kind == PLAIN) hashes[tick] = orr_world_hash(world);
        if (orr_world_hash(world) != hashes[tick]) fail_msg("seed %d, variant %d, tick %d", (int)seed, kind, tick);
        orr_ground ground = {0};
        stood += orr_character_ground(world, 1, &ground) == ORR_OK && ground.grounded;
    }
    return stood;
}

static void hash_does_not_depend_on_kernel_capacity_restoring_or_undone_changes(void **state) {
    const char *seeds = getenv("ORRERY_TEST_SEEDS");
    const uint64_t first = seeds ? strtoull(seeds, NULL, 10) : 0;
    int stood = 0;
    for (uint64_t seed = first; seed < first + 10; seed++) {
        uint64_t hashes[200];
        for (variant kind = PLAIN; kind < VARIANTS; kind++) stood += play(seed, kind, hashes, COUNT(hashes));
    }
    assert_above(stood, 500);
}

static void state_stays_valid_at_the_ends_of_every_range(void **state) {
    for (uint64_t seed = 0; seed < 60; seed++) {
        rng source = {seed};
        orr_world *world = open_world();
        fill_with_a_level(world, &source);
        if (seed % 2) CONFIGURE(world, settings.gravity.y = (float)-random_scale(&source, 1e-30, 1e6));
        for (orr_body_id id = 1; id <= 4; id++) {
            EDIT(world, id, def.character.step = (float)random_scale(&source, 1e-3, ORR_STEP_MAX));
            EDIT(world, id, def.character.accel = def.character.air_accel = (float)random_scale(&source, 1e-3, 1e6));
            EDIT(world, id, def.mass = (float)random_scale(&source, ORR_MASS_MIN, ORR_MASS_MAX));
            EDIT(world, id, def.radius = (float)random_scale(&source, 1e-3, 2));
        }
        const double dt = seed % 3 == 0 ? random_scale(&source, 1e-6, 1) : DT;
        for (int tick = 0; tick < 30; tick++) {
            orr_drive wish = {.has_speed = true, .speed = (float)random_scale(&source, 1e-3, 1e4)};
            wish.jump = tick % 5 == 0 ? wish.speed : 0;
            attempt(world, orr_character_drive(world, 1 + tick % 4, &wish, NULL));
            must_step(world, dt);
        }
        assert_int_equal(orr_world_hash(rebuilt(world)), orr_world_hash(world));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(upright_angle_stands_against_any_gravity),
        cmocka_unit_test(only_a_dynamic_box_or_capsule_with_numbers_in_range_is_a_character),
        cmocka_unit_test(body_that_is_no_longer_a_character_leaves_no_trace),
        cmocka_unit_test(drive_that_changes_nothing_leaves_the_world_asleep),
        cmocka_unit_test(footing_ends_with_its_ground_and_with_a_move),
        cmocka_unit_test(hash_does_not_depend_on_kernel_capacity_restoring_or_undone_changes),
        cmocka_unit_test(state_stays_valid_at_the_ends_of_every_range),
    };
    return RUN_LONG_SUITE(tests);
}
