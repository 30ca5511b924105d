// Any mix of allowed values, however absurd, gives ticks that end, and a state that is finite, can be saved, and goes
// on the same. ORRERY_SEEDS=N tries N worlds, and ORRERY_FIRST_SEED says where they start.
#define _POSIX_C_SOURCE 200809L
#include <float.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/random_world.h"

enum { SEEDS = 100, SLEEPERS = 3, HANG_SECONDS = 400 };

typedef struct generator {
    rng source;
    uint32_t one_in; ///< How seldom a value is not the usual one.
} generator;

static bool chance(generator *from, uint32_t one_in) {
    return random_below(&from->source, one_in) == 0;
}

/// Returns the usual value, or now and then an end of the range or anything between.
static float wild(generator *from, double usual, double low, double high) {
    if (!chance(from, from->one_in)) return (float)usual;
    const uint32_t choice = random_below(&from->source, 4);
    const double middling = choice == 2 ? fmax(low, high * 1e-6) : low;
    return (float)(choice == 0 ? low : choice == 1 ? high : random_scale(&from->source, middling, high));
}

/// Does the same for a range that starts at 0.
static float wild_up_to(generator *from, double usual, double high) {
    return chance(from, 4 * from->one_in) ? 0 : wild(from, usual, FLT_TRUE_MIN, high);
}

static float wild_either_way(generator *from, double usual, double high) {
    const float size = wild_up_to(from, usual, high);
    return size == (float)usual || chance(from, 2) ? size : -size;
}

static orr_vec2 wild_vec(generator *from, orr_vec2 usual, double high) {
    const float x = wild_either_way(from, usual.x, high);
    return (orr_vec2){x, wild_either_way(from, usual.y, high)};
}

/// Most places are in one small region, so that bodies collide.
static orr_pos wild_pos(generator *from) {
    const float x = (float)random_in(&from->source, 0, REGION_SIDE);
    const orr_vec2 usual = {x, (float)random_in(&from->source, 0, REGION_SIDE / 2.0)};
    const orr_vec2 at = chance(from, 4) ? wild_vec(from, usual, ORR_COORD_MAX) : usual;
    return (orr_pos){at.x, at.y};
}

static orr_vec2 wild_vel(generator *from) {
    const double speed = wild_up_to(from, 1, ORR_SPEED_MAX);
    const double heading = random_in(&from->source, -PI, PI);
    return (orr_vec2){(float)(speed * cos(heading)), (float)(speed * sin(heading))};
}

static void wild_geometry(generator *from, orr_body_def *def) {
    static orr_vec2 points[8];
    const orr_vec2 stretch = {wild(from, 1, 7e-3, 1e5), chance(from, 2) ? 1 : wild(from, 1, 7e-3, 1e5)};
    const orr_vec2 offset = wild_vec(from, (orr_vec2){0}, 1e5);
    assert_true(def->point_count <= COUNT(points));
    for (uint32_t i = 0; i < def->point_count; i++)
        points[i] = (orr_vec2){def->points[i].x * stretch.x + offset.x, def->points[i].y * stretch.y + offset.y};
    def->points = points;
    def->radius = wild(from, def->radius, ORR_RADIUS_MIN, ORR_RADIUS_MAX);
    def->size.x = def->length = wild(from, def->size.x, 1e-3, 2e5);
    def->size.y = wild(from, def->size.y, 1e-3, 2e5);
}

static void wild_shapes(generator *from, orr_body_def *def) {
    static orr_shape_def shapes[4];
    *def = random_compound(&from->source, def->type);
    assert_true(def->shape_count <= COUNT(shapes));
    for (uint32_t i = 0; i < def->shape_count; i++) {
        orr_shape_def *shape = &shapes[i];
        *shape = def->shapes[i];
        shape->pos = wild_vec(from, shape->pos, ORR_COORD_MAX);
        shape->angle = wild_either_way(from, shape->angle, 1e6);
        shape->radius = wild(from, shape->radius, ORR_RADIUS_MIN, ORR_RADIUS_MAX);
        shape->size.x = shape->length = wild(from, shape->size.x, 1e-3, 2e5);
        shape->size.y = wild(from, shape->size.y, 1e-3, 2e5);
        shape->density = wild(from, 1, FLT_TRUE_MIN, 1e15);
        shape->friction = wild_up_to(from, ORR_UNSET, 1e3);
        shape->rolling_resistance = wild_up_to(from, ORR_UNSET, 1e3);
        shape->surface_speed = wild_either_way(from, 0, ORR_SPEED_MAX);
    }
    def->shapes = shapes;
}

static void wild_traits(generator *from, orr_body_def *def) {
    def->pos = wild_pos(from);
    def->vel = wild_vel(from);
    def->angle = wild_either_way(from, def->angle, 1e6);
    def->spin = wild_either_way(from, 0, ORR_SPIN_MAX);
    def->mass = chance(from, 16) ? 0 : wild(from, 1, ORR_MASS_MIN, ORR_MASS_MAX);
    def->density = wild(from, 1, FLT_TRUE_MIN, 1e15);
    def->restitution = wild_up_to(from, def->restitution, 1);
    def->friction = wild_up_to(from, ORR_UNSET, 1e3);
    def->rolling_resistance = wild_up_to(from, ORR_UNSET, 1e3);
    def->force = wild_vec(from, (orr_vec2){0}, ORR_FORCE_MAX);
    def->torque = wild_either_way(from, 0, ORR_FORCE_MAX);
    def->gravity_scale = wild_either_way(from, 1, 1e3);
    def->drag = wild_up_to(from, ORR_UNSET, 1e6);
    def->spin_drag = wild_up_to(from, ORR_UNSET, 1e6);
    def->ground_friction = wild_up_to(from, 0, ORR_ACCEL_MAX);
    def->surface_speed = wild_either_way(from, 0, ORR_SPEED_MAX);
    def->fixed_rotation = chance(from, 12);
    def->sensor = chance(from, 12);
    if (chance(from, 4)) def->max_speed = wild_up_to(from, ORR_UNSET, ORR_SPEED_MAX);
    if (chance(from, 4)) def->one_way = wild_vec(from, (orr_vec2){0}, 1e6);
    if (chance(from, 12)) def->attraction = wild_either_way(from, 0, 1e15);
    if (chance(from, 12)) def->category = chance(from, 2) ? 0 : UINT32_MAX;
    if (chance(from, 12)) def->mask = random_below(&from->source, 3);
    if (chance(from, 12)) def->group = chance(from, 2) ? INT32_MIN : INT32_MAX;
    if (chance(from, 4)) def->inertia = wild(from, 0, ORR_INERTIA_MIN, ORR_INERTIA_MAX);
    def->has_center_of_mass = chance(from, 8);
    def->center_of_mass = wild_vec(from, (orr_vec2){0.1f, 0}, ORR_COORD_MAX);
    def->goal = wild_pos(from);
    def->goal_ticks = chance(from, 2) ? 0 : chance(from, 8) ? UINT32_MAX : 1 + random_below(&from->source, 4);
}

static orr_body_id any_body(const orr_world *world, generator *from) {
    const uint32_t last = (uint32_t)orr_world_progress(world).last_body;
    return last - random_below(&from->source, chance(from, 4) || last < 4 ? last : 4);
}

static void add_wild_body(orr_world *world, generator *from) {
    orr_body_def def = chance(from, 5) ? random_ground(&from->source) : random_ball(&from->source);
    if (def.type == ORR_STATIC && chance(from, 2)) def.type = ORR_KINEMATIC;
    if (def.type == ORR_DYNAMIC && chance(from, 3)) def.shape = ORR_BOX;
    (chance(from, 5) ? wild_shapes : wild_geometry)(from, &def);
    wild_traits(from, &def);
    const orr_body_id other = any_body(world, from);
    orr_body_def there;
    if (chance(from, 4) && orr_body_get(world, other, &there, NULL) == ORR_OK) def.pos = there.pos;
    orr_body_id id;
    attempt(world, orr_body_add(world, &def, &id));
}

static void wild_joint(const orr_world *world, generator *from, orr_link_def *def) {
    const uint32_t last = (uint32_t)orr_world_progress(world).last_link;
    def->sprung = def->kind >= ORR_HINGE && def->kind <= ORR_SLIDER && chance(from, 3);
    if (def->sprung || def->kind == ORR_WHEEL) def->target = wild_either_way(from, 0, ORR_REACH_MAX);
    if (def->sprung || def->kind == ORR_WHEEL || def->kind == ORR_SPRING)
        def->stiffness = wild_up_to(from, 0, ORR_STIFFNESS_MAX);
    def->travel = wild_either_way(from, 0, 0.99 * ORR_TRAVEL_MAX);
    def->link_a = 1 + random_below(&from->source, last + 1);
    def->link_b = 1 + random_below(&from->source, last + 1);
    def->ratio = wild(from, 1, ORR_RATIO_MIN, ORR_RATIO_MAX);
    if (def->kind == ORR_GEAR && chance(from, 2)) def->ratio = -def->ratio;
    def->over_a = wild_pos(from);
    def->over_b = wild_pos(from);
    if (def->kind != ORR_MOTOR) return;
    def->vel = wild_vec(from, (orr_vec2){0}, ORR_SPEED_MAX);
    def->spin = wild_either_way(from, 0, ORR_SPIN_MAX);
    def->max_force = wild_up_to(from, 1, ORR_FORCE_MAX);
    def->max_torque = wild_up_to(from, 1, ORR_FORCE_MAX);
    def->along_axis = chance(from, 2);
}

static void add_wild_link(orr_world *world, generator *from) {
    orr_link_def def = link_def((orr_link_kind)random_below(&from->source, ORR_MOTOR + 1), 0, 0);
    def.a = any_body(world, from);
    def.b = chance(from, 6) ? 0 : any_body(world, from);
    def.anchor = wild_pos(from);
    def.length = wild_up_to(from, ORR_UNSET, 3e5);
    def.compliance = wild_up_to(from, 0, 1e6);
    def.frequency = wild(from, 4, FLT_TRUE_MIN, 1e6);
    def.damping = wild_up_to(from, 0.5, 1e3);
    def.collide = chance(from, 2);
    def.at_a = wild_vec(from, (orr_vec2){0}, 3e5);
    def.at_b = wild_vec(from, (orr_vec2){0}, 3e5);
    def.angle = wild_either_way(from, 0, 1e6);
    def.axis = wild_vec(from, def.axis, 1e6);
    if (chance(from, 4)) def.break_force = wild(from, 100, FLT_TRUE_MIN, FLT_MAX);
    if (def.kind == ORR_HINGE || def.kind == ORR_SLIDER || def.kind == ORR_WHEEL) {
        def.limited = chance(from, 2);
        def.lower = wild_either_way(from, 0, 3e5);
        def.upper = fminf(def.lower + wild_up_to(from, 1, 6e5), 3e5f);
        def.motor_speed = wild_either_way(from, 0, ORR_SPEED_MAX);
        def.max_motor_force = wild_up_to(from, 0, ORR_FORCE_MAX);
    }
    wild_joint(world, from, &def);
    orr_link_id id;
    attempt(world, orr_link_add(world, &def, &id));
}

static void add_wild_ring(orr_world *world, generator *from) {
    const orr_body_id last = orr_world_progress(world).last_body;
    for (orr_body_id i = 0; i < 3; i++) {
        orr_link_def def = link_def((orr_link_kind)random_below(&from->source, 3), last - i, last - (i + 1) % 3);
        def.area = wild(from, 1, FLT_TRUE_MIN, 4e10);
        orr_link_id id;
        attempt(world, orr_link_add(world, &def, &id));
    }
}

static void add_wild_grab(orr_world *world, generator *from) {
    orr_grab_def def = orr_grab_def_default();
    def.body = any_body(world, from);
    def.local = wild_vec(from, (orr_vec2){0}, 3e5);
    def.to = wild_pos(from);
    def.frequency = wild(from, def.frequency, FLT_TRUE_MIN, 1e6);
    def.max_force = wild_up_to(from, ORR_UNSET, ORR_FORCE_MAX);
    orr_grab_id id;
    attempt(world, orr_grab_add(world, &def, &id));
}

static void set_wild_body(orr_world *world, generator *from) {
    const orr_body_id id = any_body(world, from);
    orr_body_def def;
    if (orr_body_get(world, id, &def, NULL) != ORR_OK) return;
    if (chance(from, 3)) def.type = (orr_body_type)random_below(&from->source, 3);
    wild_traits(from, &def);
    attempt(world, orr_body_set(world, id, &def));
}

static void push_wildly(orr_world *world, generator *from) {
    const orr_body_id id = any_body(world, from);
    const orr_vec2 impulse = wild_vec(from, (orr_vec2){1, 1}, ORR_FORCE_MAX);
    const orr_pos at = wild_pos(from);
    const float angular = wild_either_way(from, 0, ORR_FORCE_MAX);
    attempt(world, orr_body_push(world, id, impulse, &at, angular));
}

static void wild_command(orr_world *world, generator *from) {
    switch (random_below(&from->source, 16)) {
    case 0: add_wild_ring(world, from); break;
    case 1: add_wild_grab(world, from); break;
    case 2: set_wild_body(world, from); break;
    case 3: push_wildly(world, from); break;
    case 4:
    case 5:
    case 6:
    case 7:
    case 8: add_wild_link(world, from); break;
    default: add_wild_body(world, from);
    }
}

static void configure_wildly(orr_world *world, generator *from) {
    orr_settings settings = orr_world_settings(world);
    settings.gravity = wild_vec(from, settings.gravity, ORR_ACCEL_MAX);
    settings.air_drag = wild_up_to(from, 0, 1e6);
    settings.bounce_threshold = wild_up_to(from, ORR_UNSET, ORR_SPEED_MAX);
    settings.rate = wild(from, 60, 1, 1e4);
    settings.substeps = (int)wild(from, 4, 1, chance(from, 16) ? 256 : 8);
    settings.iterations = (int)wild(from, 16, 1, 256);
    settings.sleep = !chance(from, 8);
    if (chance(from, 2)) {
        const orr_pos min = wild_pos(from);
        const double width = wild(from, REGION_SIDE, 1e-9, 2e5);
        const orr_pos max = {fmin(min.x + width, 1e5), fmin(min.y + wild(from, REGION_SIDE, 1e-9, 2e5), 1e5)};
        settings.bounds = (orr_bounds){!chance(from, 4), (uint8_t)random_below(&from->source, 16), min, max};
        if (chance(from, 2)) settings.bounds.open = 0;
    }
    attempt(world, orr_world_configure(world, &settings));
}

/// A row of boxes and balls that sleep on a floor, each an island of its own.
static orr_world *world_with_sleepers(void) {
    orr_world *world = open_world();
    CONFIGURE(world, (settings.bounds = (orr_bounds){true, 0, {-4, 0}, {12, 9}}));
    for (int i = 0; i < SLEEPERS; i++)
        must_add(world, i % 2 ? dynamic_box(4 * i, 0.5, 1, 1, 1) : ball(4 * i, 0.5, 0.5, 1));
    run_seconds(world, 1.5);
    assert_true(orr_world_asleep(world));
    return world;
}

static orr_status restore_from(const orr_world *world, orr_world **twin) {
    const size_t size = orr_world_save(world, NULL, 0);
    void *bytes = malloc(size);
    orr_world_save(world, bytes, size);
    const orr_world_def def = test_def();
    const orr_status status = orr_world_restore(&def, bytes, size, twin);
    free(bytes);
    return status;
}

static uint64_t seed_under_test;

#define require(holds, ...)                                                                                            \
    do {                                                                                                               \
        if (holds) break;                                                                                              \
        print_error("seed %llu: ", (unsigned long long)seed_under_test);                                               \
        fail_msg(__VA_ARGS__);                                                                                         \
    } while (0)

#define require_accepted(world, call)                                                                                  \
    do {                                                                                                               \
        orr_status status;                                                                                             \
        ORR_WITH_ROOM(status, world, call);                                                                            \
        require(status == ORR_OK, "%s: %s %s", #call, orr_world_refusal(world).field,                                  \
                orr_world_refusal(world).reason);                                                                      \
    } while (0)

/// Gives each def that can be read of a world to one that is thrown away.
static void check_defs_are_accepted(orr_world *world, orr_world *twin) {
    const orr_settings settings = orr_world_settings(world);
    require_accepted(twin, orr_world_configure(twin, &settings));
    orr_view view;
    assert_int_equal(orr_view_acquire(world, &view), ORR_OK);
    for (uint32_t i = 0; i < view.count; i++) {
        orr_body_def def;
        orr_body_id added;
        if (orr_body_get(world, view.id[i], &def, NULL) == ORR_OK)
            require_accepted(twin, orr_body_add(twin, &def, &added));
    }
    assert_int_equal(orr_view_release(world, &view), ORR_OK);
    for (orr_link_id id = 0, added; (id = orr_link_next(world, id)) != 0;) {
        orr_link_def def;
        float force;
        assert_int_equal(orr_link_get(world, id, &def, &force, NULL), ORR_OK);
        require(force >= 0 && isfinite(force), "a link bears %g N", force);
        double travel;
        float speed;
        assert_int_equal(orr_link_travel(world, id, &travel, &speed), ORR_OK);
        require(isfinite(travel) && isfinite(speed), "a link has travelled %g at %g", travel, speed);
        require_accepted(twin, orr_link_add(twin, &def, &added));
    }
    for (orr_grab_id id = 0, added; (id = orr_grab_next(world, id)) != 0;) {
        orr_grab_def def;
        assert_int_equal(orr_grab_get(world, id, &def), ORR_OK);
        require_accepted(twin, orr_grab_add(twin, &def, &added));
    }
}

static void check_readings_are_finite(const orr_world *world) {
    const orr_totals sum = orr_world_totals(world);
    require(isfinite(sum.kinetic + sum.potential + sum.momentum_x + sum.momentum_y + sum.angular_momentum), "%s",
            "a total is not finite");
    uint32_t count;
    const orr_event *events = orr_world_events(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        const orr_event *event = &events[i];
        require(isfinite(event->point.x + event->point.y + event->normal.x + event->normal.y + event->force +
                         event->speed + event->impulse),
                "an event of kind %d is not finite", event->kind);
    }
}

/// Restoring checks that every number of the state is in its range.
static void check_goes_on_the_same(orr_world *world, double dt, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        orr_world *twin;
        require(restore_from(world, &twin) == ORR_OK, "%s", "the saved state is refused");
        require(orr_world_hash(twin) == orr_world_hash(world), "%s", "the restored world has another hash");
        alarm(HANG_SECONDS); // A tick that never ends kills the test.
        must_step(world, dt);
        must_step(twin, dt);
        alarm(0);
        require(orr_world_hash(twin) == orr_world_hash(world), "%s", "the restored world goes on differently");
        check_readings_are_finite(world);
        check_defs_are_accepted(world, twin);
        orr_world_destroy(twin);
    }
}

static void try_absurd_world(const orr_world *sleepers, uint64_t seed) {
    seed_under_test = seed;
    generator from = {{seed}, 2u << seed % 4};
    orr_world *world;
    assert_int_equal(restore_from(sleepers, &world), ORR_OK);
    orr_world_report_contacts(world, chance(&from, 2));
    for (int round = 0; round < 4; round++) {
        if (chance(&from, 4)) configure_wildly(world, &from);
        for (int i = 0; i < (round == 0 ? 16 : 3); i++) wild_command(world, &from);
        check_goes_on_the_same(world, fmax(wild(&from, DT, ORR_DT_MIN, ORR_DT_MAX), ORR_DT_MIN), 2);
    }
    check_goes_on_the_same(world, DT, 1);
    orr_world_destroy(world);
}

/// Two boxes that pass through the sleepers, on ropes whose long levers spin them far past the limit within a tick.
static void add_thrashing_pair(orr_world *world, rng *source) {
    orr_body_id ids[2];
    for (int i = 0; i < 2; i++) {
        orr_body_def def = dynamic_box(1 + 2 * i, 0.5, 0.7, 1, 1);
        def.size.y = (float)random_in(source, 0.6, 1);
        def.mass = (float)random_scale(source, i == 0 ? 1e-3 : 1e3, ORR_MASS_MAX);
        def.category = def.mask = 2;
        ids[i] = must_add(world, def);
    }
    orr_link_def def = link_def(ORR_ROPE, ids[0], ids[1]);
    def.length = (float)random_scale(source, 1, 1e3);
    for (int i = 0; i < 2; i++) {
        def.at_a.y = (float)random_scale(source, i == 0 ? 1e4 : 1, 3e5);
        must_link(world, def);
    }
}

/// Steps a copy in which a ball strikes a sleeper near the end of each late substep. Each makes the tick start over,
/// with whatever has overflowed by then.
static void check_ends_under_fire(const orr_world *world) {
    orr_world *twin;
    require(restore_from(world, &twin) == ORR_OK, "%s", "the saved state is refused");
    for (int i = 0; i < SLEEPERS; i++) must_add(twin, moving(elastic_ball(4 * i, 2.09 - 0.25 * i, 0.1, 1), 0, -60));
    check_goes_on_the_same(twin, DT, 1);
    orr_world_destroy(twin);
}

static void try_thrashing_world(const orr_world *sleepers, uint64_t seed) {
    seed_under_test = seed;
    rng source = {seed};
    orr_world *world;
    assert_int_equal(restore_from(sleepers, &world), ORR_OK);
    add_thrashing_pair(world, &source);
    for (int tick = 0; tick < 16; tick++) {
        check_ends_under_fire(world);
        run_ticks(world, 1);
    }
    check_goes_on_the_same(world, DT, 1);
    orr_world_destroy(world);
}

static uint64_t number_from(const char *variable, uint64_t otherwise) {
    const char *text = getenv(variable);
    return text ? strtoull(text, NULL, 10) : otherwise;
}

static void try_seeds(void (*try_world)(const orr_world *sleepers, uint64_t seed)) {
    const orr_world *sleepers = world_with_sleepers();
    const uint64_t first = number_from("ORRERY_FIRST_SEED", 0);
    const uint64_t end = first + number_from("ORRERY_SEEDS", SEEDS);
    for (uint64_t seed = first; seed < end; seed++) try_world(sleepers, seed);
}

static void absurd_worlds_stay_finite_and_can_be_saved(void **state) {
    try_seeds(try_absurd_world);
}

static void a_tick_that_overflows_while_it_wakes_sleepers_ends(void **state) {
    try_seeds(try_thrashing_world);
}

/// Writes a huge number over each word of a saved state in turn. Most are refused, but not a warm-start impulse.
static void a_state_with_absurd_impulses_stays_finite(void **state) {
    rng source = {3};
    orr_world *world = open_world();
    fill_at_random(world, &source, 16);
    run_seconds(world, 2);
    static char bytes[16384];
    const size_t size = orr_world_save(world, bytes, sizeof bytes);
    assert_true(size <= sizeof bytes);
    int accepted = 0;
    for (size_t at = 0; at < size; at += sizeof(float)) {
        orr_world_save(world, bytes, sizeof bytes);
        memcpy(bytes + at, &(float){9e29f}, sizeof(float));
        const orr_world_def def = test_def();
        orr_world *forged;
        if (orr_world_restore(&def, bytes, size, &forged) != ORR_OK) continue;
        accepted++;
        check_goes_on_the_same(forged, DT, 2);
        orr_world_destroy(forged);
    }
    assert_true(accepted > 50);
}

/// These take ten seconds or more, so they run only with ORRERY_SLOW=1.
static void skip_unless_slow(void) {
    if (!getenv("ORRERY_SLOW")) skip();
}

static void a_tick_with_endless_impacts_is_dropped(void **state) {
    skip_unless_slow();
    orr_world *world = space_world();
    CONFIGURE(world, (settings.substeps = 256, settings.bounds = (orr_bounds){true, 0, {0, 0}, {20, 20}}));
    rng source = {1};
    for (int i = 0; i < 900; i++) {
        const double heading = random_in(&source, -PI, PI);
        const orr_body_def def = elastic_ball(0.6 + 0.64 * (i % 30), 0.6 + 0.64 * floor(i / 30.0), 0.3, 1);
        must_add(world, moving(def, 9000 * cos(heading), 9000 * sin(heading)));
    }
    must_step(world, ORR_DT_MAX);
    assert_true(orr_world_totals(world).kinetic == 0);
    assert_near(body_of(world, 1).pos.x, 0.6, 0);
}

/// Woken a few at a time, this row would take thousands of times the work of the tick that is kept.
static void a_tick_that_wakes_a_long_row_one_by_one_wakes_the_rest_at_once(void **state) {
    enum { ROW = 20000 };
    skip_unless_slow();
    orr_world *world = space_world();
    CONFIGURE(world, settings.substeps = 256);
    for (int i = 0; i < ROW; i++) must_add(world, elastic_ball(0.05 * i, 0, 0.01, 1));
    must_step(world, ORR_DT_MAX);
    assert_true(orr_world_asleep(world));
    must_add(world, moving(elastic_ball(-1, 0, 0.01, 1), 1200, 0));
    alarm(HANG_SECONDS);
    must_step(world, ORR_DT_MAX);
    alarm(0);
    assert_near(body_of(world, ROW).vel.x, 1200, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(absurd_worlds_stay_finite_and_can_be_saved),
        cmocka_unit_test(a_tick_that_overflows_while_it_wakes_sleepers_ends),
        cmocka_unit_test(a_state_with_absurd_impulses_stays_finite),
        cmocka_unit_test(a_tick_with_endless_impacts_is_dropped),
        cmocka_unit_test(a_tick_that_wakes_a_long_row_one_by_one_wakes_the_rest_at_once),
    };
    return RUN_LONG_SUITE(tests);
}
