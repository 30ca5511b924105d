#include "worlds.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../engine/src/step/validate.h"

const double test_masses[3] = {1e-3, 1.0, 1e3};
const double test_radii[3] = {0.05, 0.5, 2.0};

static const char *const fastest_first[] = {"avx512", "avx2", "sse2", "neon", "scalar"};
static const char *kernels[COUNT(fastest_first)]; ///< Those under test, which new worlds take in turn.
static size_t kernel_count, turn;
static orr_world *made[4096];
static size_t made_count;

void check_between(const char *what, double actual, double low, double high, const char *file, int line) {
    if (actual >= low && actual <= high) return;
    print_error("%s is %.9g, not from %.9g to %.9g\n", what, actual, low, high);
    _fail(file, line);
}

static int tidy_up(void **state) {
    while (made_count > 0) orr_world_destroy(made[--made_count]);
    turn = 0;
    return 0;
}

static int run_group(const struct CMUnitTest *tests, size_t count) {
    struct CMUnitTest tidy[64];
    if (count > COUNT(tidy)) return 1;
    for (size_t i = 0; i < count; i++) {
        tidy[i] = tests[i];
        tidy[i].teardown_func = tidy_up;
    }
    for (size_t i = 0; i < kernel_count; i++) printf("kernel %s\n", kernels[i]);
    return _cmocka_run_group_tests(kernels[0], tidy, count, NULL, NULL) != 0;
}

int run_on_every_kernel(const struct CMUnitTest *tests, size_t count) {
    int failed = 0;
    kernel_count = 1;
    for (size_t i = 0; i < COUNT(fastest_first); i++) {
        kernels[0] = orr_kernel_name(fastest_first[i]);
        if (kernels[0]) failed |= run_group(tests, count);
    }
    return failed;
}

int run_on_kernels_in_turn(const struct CMUnitTest *tests, size_t count) {
    kernel_count = 0;
    for (size_t i = 0; i < COUNT(fastest_first); i++) {
        if (orr_kernel_name(fastest_first[i])) kernels[kernel_count++] = fastest_first[i];
    }
#ifdef ORR_UNDER_ASAN
    kernel_count = 1;
#endif
    return run_group(tests, count);
}

orr_world_def test_def(void) {
    orr_world_def def = orr_world_def_default();
    def.kernel = kernels[turn];
    turn = turn + 1 < kernel_count ? turn + 1 : 0;
    return def;
}

static orr_world **next_world(void) {
    assert_true(made_count < COUNT(made));
    made[made_count] = NULL;
    return &made[made_count++];
}

orr_world *world_from(orr_world_def def) {
    orr_world **world = next_world();
    assert_int_equal(orr_world_create(&def, world), ORR_OK);
    return *world;
}

orr_world *open_world(void) {
    return world_from(test_def());
}

orr_world *space_world(void) {
    orr_world_def def = test_def();
    def.settings.gravity.y = 0.0f;
    return world_from(def);
}

orr_world *floor_world(void) {
    orr_world_def def = test_def();
    def.settings.bounds = (orr_bounds){true, ORR_WALL_LEFT | ORR_WALL_RIGHT | ORR_WALL_TOP, {-1, 0}, {1, 1}};
    return world_from(def);
}

orr_world *rebuilt(const orr_world *world) {
    const size_t size = orr_world_save(world, NULL, 0);
    void *bytes = malloc(size);
    orr_world_save(world, bytes, size);
    const orr_world_def def = test_def();
    orr_world **copy = next_world();
    const orr_status status = orr_world_restore(&def, bytes, size, copy);
    free(bytes);
    assert_int_equal(status, ORR_OK);
    return *copy;
}

orr_body_def ball(double x, double y, double radius, double mass) {
    orr_body_def def = orr_body_def_default();
    def.pos = (orr_pos){x, y};
    def.radius = (float)radius;
    def.mass = (float)mass;
    def.rolling_resistance = 0.0f;
    return def;
}

orr_body_def elastic_ball(double x, double y, double radius, double mass) {
    orr_body_def def = ball(x, y, radius, mass);
    def.restitution = 1.0f;
    def.friction = 0.0f;
    return def;
}

orr_body_def particle(double x, double y, double mass) {
    orr_body_def def = ball(x, y, 0.0, mass);
    def.shape = ORR_PARTICLE;
    return def;
}

orr_body_def static_points(orr_shape shape, const orr_vec2 *points, uint32_t count) {
    orr_body_def def = orr_body_def_default();
    def.shape = shape;
    def.type = ORR_STATIC;
    def.points = points;
    def.point_count = count;
    return def;
}

orr_body_def static_box(double x, double y, double width, double height) {
    orr_body_def def = static_points(ORR_BOX, NULL, 0);
    def.pos = (orr_pos){x, y};
    def.size = (orr_vec2){(float)width, (float)height};
    return def;
}

orr_body_def dynamic_box(double x, double y, double width, double height, double mass) {
    orr_body_def def = static_box(x, y, width, height);
    def.type = ORR_DYNAMIC;
    def.mass = (float)mass;
    return def;
}

orr_body_def moving(orr_body_def def, double vx, double vy) {
    def.vel = (orr_vec2){(float)vx, (float)vy};
    if (def.type == ORR_STATIC) def.type = ORR_KINEMATIC;
    return def;
}

orr_link_def link_def(orr_link_kind kind, orr_body_id a, orr_body_id b) {
    orr_link_def def = orr_link_def_default();
    def.kind = kind;
    def.a = a;
    def.b = b;
    return def;
}

orr_body_id must_add(orr_world *world, orr_body_def def) {
    orr_body_id id = 0;
    must(world, orr_body_add(world, &def, &id));
    return id;
}

orr_link_id must_link(orr_world *world, orr_link_def def) {
    orr_link_id id = 0;
    must(world, orr_link_add(world, &def, &id));
    return id;
}

orr_grab_id must_grab(orr_world *world, orr_body_id body, orr_pos to) {
    orr_grab_def def = orr_grab_def_default();
    def.body = body;
    def.to = to;
    orr_grab_id id = 0;
    must(world, orr_grab_add(world, &def, &id));
    return id;
}

void must_be_valid(orr_world *world) {
    const char *problem = orr_validate_world(world);
    if (problem) fail_msg("at tick %llu, %s", (unsigned long long)orr_world_progress(world).tick, problem);
}

void must_step(orr_world *world, double dt) {
    must(world, orr_world_step(world, dt));
    if (orr_world_counts(world).bodies < 2000) must_be_valid(world);
}

void run_ticks(orr_world *world, int ticks) {
    for (int i = 0; i < ticks; i++) must_step(world, DT);
}

void run_seconds(orr_world *world, double seconds) {
    run_ticks(world, (int)lround(seconds / DT));
}

orr_body_def body_of(const orr_world *world, orr_body_id id) {
    orr_body_def def;
    assert_int_equal(orr_body_get(world, id, &def, NULL), ORR_OK);
    return def;
}

bool is_asleep(const orr_world *world, orr_body_id id) {
    orr_body_def def;
    bool asleep = false;
    assert_int_equal(orr_body_get(world, id, &def, &asleep), ORR_OK);
    return asleep;
}

double speed_of(const orr_world *world, orr_body_id id) {
    const orr_vec2 vel = body_of(world, id).vel;
    return hypot((double)vel.x, (double)vel.y);
}

double distance_between(const orr_world *world, orr_body_id a, orr_body_id b) {
    const orr_pos from = body_of(world, a).pos;
    const orr_pos to = body_of(world, b).pos;
    return hypot(to.x - from.x, to.y - from.y);
}

double force_in(const orr_world *world, orr_link_id id) {
    orr_link_def def;
    float force = NAN;
    assert_int_equal(orr_link_get(world, id, &def, &force, NULL), ORR_OK);
    return force;
}

double energy_of(const orr_world *world) {
    const orr_totals totals = orr_world_totals(world);
    return totals.kinetic + totals.potential;
}

int count_events(const orr_world *world, orr_event_kind kind, orr_event *last) {
    uint32_t count = 0;
    const orr_event *events = orr_world_events(world, &count);
    int found = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (events[i].kind != kind) continue;
        found++;
        if (last) *last = events[i];
    }
    return found;
}

double random_in(rng *source, double low, double high) {
    source->state = source->state * 6364136223846793005u + 1442695040888963407u;
    const uint64_t mixed = (source->state ^ source->state >> 31) * 0x9E3779B97F4A7C15u;
    return low + (high - low) * (double)(mixed >> 11) / 9007199254740992.0;
}

// By doubling, since exp and log may differ from one C library to the next and some tests pin a hash.
double random_scale(rng *source, double low, double high) {
    const uint32_t doublings = (uint32_t)ilogb(high / low) + 1;
    const double start = ldexp(low, (int)random_below(source, doublings));
    return random_in(source, start, fmin(2 * start, high));
}

uint32_t random_below(rng *source, uint32_t count) {
    return (uint32_t)random_in(source, 0, count);
}

void observe(crossings *seen, double value, double time, double dt) {
    if (seen->count < 3) seen->peaks[seen->count] = fmax(seen->peaks[seen->count], fabs(value));
    if (seen->last * value < 0) {
        seen->last_time = time - dt * value / (value - seen->last);
        if (seen->count++ == 0) seen->first_time = seen->last_time;
    }
    seen->last = value;
}

double period_of(const crossings *seen) {
    return 2 * (seen->last_time - seen->first_time) / (seen->count - 1);
}

void lay_tiles(orr_world *world, int kind, double width) {
    enum { TILES = 60 };
    orr_vec2 points[TILES + 1];
    for (int i = 0; i <= TILES; i++) points[i] = (orr_vec2){(float)(i * width), 0};
    if (kind == 0) must_add(world, static_points(ORR_CHAIN, points, TILES + 1));
    for (int i = 0; i < TILES && kind > 0; i++) {
        must_add(world,
                 kind == 1 ? static_points(ORR_SEGMENT, points + i, 2) : static_box((i + 0.5) * width, -0.5, width, 1));
    }
}
