// Bodies of several shapes: their mass, their refusals, their sensors, and how they are stored.
#include <string.h>

#include "support/random_world.h"

static orr_shape_def box_at(double x, double y, double width, double height) {
    orr_shape_def shape = orr_shape_def_default();
    shape.shape = ORR_BOX;
    shape.pos = (orr_vec2){(float)x, (float)y};
    shape.size = (orr_vec2){(float)width, (float)height};
    return shape;
}

static orr_shape_def circle_at(double x, double y, double radius) {
    orr_shape_def shape = orr_shape_def_default();
    shape.pos = (orr_vec2){(float)x, (float)y};
    shape.radius = (float)radius;
    return shape;
}

static orr_shape_def as_sensor(orr_shape_def shape) {
    shape.own |= ORR_OWN_SENSOR;
    shape.sensor = true;
    return shape;
}

static orr_body_def compound(orr_body_type type, const orr_shape_def *shapes, size_t count) {
    orr_body_def def = orr_body_def_default();
    def.shape = ORR_COMPOUND;
    def.type = type;
    def.shapes = shapes;
    def.shape_count = (uint32_t)count;
    return def;
}

static orr_body_def polygon(const orr_vec2 *points, size_t count) {
    orr_body_def def = static_points(ORR_POLYGON, points, (uint32_t)count);
    def.type = ORR_DYNAMIC;
    return def;
}

static orr_body_def placed(orr_body_def def, double x, double y) {
    def.pos = (orr_pos){x, y};
    return def;
}

// ---- Mass

typedef struct mass_data {
    double mass, inertia;
    orr_pos centre;
} mass_data;

/// Measures a body at the origin by how pushes turn it.
static mass_data measured(orr_body_def def) {
    orr_world *world = space_world();
    const orr_body_id id = must_add(world, def);
    mass_data found = {.mass = body_of(world, id).mass};
    must(world, orr_body_push(world, id, (orr_vec2){0}, NULL, 1));
    found.inertia = 1 / body_of(world, id).spin;
    for (int axis = 0; axis < 2; axis++) {
        EDIT(world, id, def.spin = 0);
        must(world, orr_body_push(world, id, axis ? (orr_vec2){1, 0} : (orr_vec2){0, -1}, &(orr_pos){0}, 0));
        *(axis ? &found.centre.y : &found.centre.x) = body_of(world, id).spin * found.inertia;
    }
    return found;
}

#define assert_mass_data(def, within, ...)                                                                             \
    do {                                                                                                               \
        const mass_data found = measured(def);                                                                         \
        const mass_data expected = __VA_ARGS__;                                                                        \
        assert_near(found.mass / expected.mass, 1, within);                                                            \
        assert_near(found.inertia / expected.inertia, 1, within);                                                      \
        assert_near(hypot(found.centre.x - expected.centre.x, found.centre.y - expected.centre.y), 0, 4 * (within));   \
    } while (0)

static void two_half_boxes_have_the_mass_data_of_the_box(void **state) {
    orr_shape_def halves[] = {box_at(-0.75, 0, 1.5, 2), box_at(0.75, 0, 2, 1.5)};
    halves[1].angle = (float)(PI / 2);
    assert_mass_data(compound(ORR_DYNAMIC, halves, 2), 1e-6, {6, 6.5, {0, 0}});
    assert_mass_data(dynamic_box(0, 0, 3, 2, 6), 1e-6, {6, 6.5, {0, 0}});
}

static void densities_weigh_the_shapes_and_mass_scales_the_whole(void **state) {
    orr_shape_def shapes[] = {box_at(0, 1, 1, 1), box_at(4, 1, 1, 1), as_sensor(circle_at(-9, 0, 5))};
    shapes[1].own = ORR_OWN_DENSITY;
    shapes[1].density = 6;
    orr_body_def def = compound(ORR_DYNAMIC, shapes, 3);
    def.density = 2;
    const double inertia = 8.0 / 6 + 2 * 9 + 6;
    assert_mass_data(def, 1e-6, {8, inertia, {3, 1}});
    def.mass = 80;
    assert_mass_data(def, 1e-6, {80, 10 * inertia, {3, 1}});
    def.sensor = true; // Then all are sensors, and all count.
    def.mass = 0;
    assert_percent(measured(def).mass, 8 + 50 * PI, 1e-4);
}

static void inertia_and_centre_of_mass_can_be_given(void **state) {
    orr_body_def defs[] = {dynamic_box(0, 0, 3, 2, 6), ball(0, 0, 2, 6)};
    const double natural[] = {6.5, 12};
    for (size_t i = 0; i < COUNT(defs); i++) {
        defs[i].center_of_mass = (orr_vec2){0.3f, -0.4f};
        assert_mass_data(defs[i], 1e-6, {6, natural[i], {0, 0}});
        defs[i].has_center_of_mass = true;
        assert_mass_data(defs[i], 1e-6, {6, natural[i] + 6 * 0.25, {0.3, -0.4}});
        defs[i].inertia = 40;
        assert_mass_data(defs[i], 1e-6, {6, 40, {0.3, -0.4}});
        defs[i].has_center_of_mass = false;
        assert_mass_data(defs[i], 1e-6, {6, 40, {0, 0}});
    }
}

static void a_weighted_ball_rights_itself(void **state) {
    orr_world *world = floor_world();
    orr_body_def def = ball(0, 0.5, 0.5, 1);
    def.has_center_of_mass = true;
    def.center_of_mass = (orr_vec2){0.25f, 0};
    def.spin_drag = 4;
    const orr_body_id id = must_add(world, def);
    run_seconds(world, 8);
    assert_near(body_of(world, id).angle, -PI / 2, 0.05);
    assert_near(body_of(world, id).pos.y, 0.5, 2e-3);
}

/// Sums a body's mass over a grid of point queries.
static mass_data sampled(orr_body_def def) {
    enum { CELLS = 300 };
    const double side = 8.0 / CELLS;
    orr_world *world = space_world();
    must_add(world, def);
    mass_data sum = {0};
    for (int row = 0; row < CELLS; row++) {
        for (int column = 0; column < CELLS; column++) {
            // The grid is sheared, so that its errors along a level edge cancel.
            const orr_pos at = {-4 + side * (column + fmod(row * 0.618, 1)),
                                -4 + side * (row + fmod(column * 0.382, 1))};
            uint32_t count = 0;
            must(world, orr_world_query(world, &(orr_query){.mask = 1, .pos = at}, NULL, 0, &count));
            const double mass = count * side * side;
            sum = (mass_data){sum.mass + mass,
                              sum.inertia + mass * (at.x * at.x + at.y * at.y),
                              {sum.centre.x + mass * at.x, sum.centre.y + mass * at.y}};
        }
    }
    const orr_pos centre = {sum.centre.x / sum.mass, sum.centre.y / sum.mass};
    return (mass_data){sum.mass, sum.inertia - sum.mass * (centre.x * centre.x + centre.y * centre.y), centre};
}

static const orr_vec2 ell[] = {{-2, -2}, {3, -2}, {3, 0}, {0, 0}, {0, 0}, {0, 3}, {-2, 3}, {-2, -2}};
static const orr_hole ell_hole = {(const orr_vec2[]){{-1.5f, -1.5f}, {2, -1.5f}, {2, -0.4f}, {-1.5f, -0.4f}}, 4};

static void mass_data_is_that_of_the_area_that_a_shape_covers(void **state) {
    orr_shape_def shapes[] = {box_at(-2, 2, 2, 1), circle_at(1, -2, 0.7), circle_at(2.5, 2, 0.8)};
    shapes[0].radius = 0.5f;
    shapes[0].angle = shapes[1].angle = 0.5f;
    shapes[1].shape = ORR_CAPSULE;
    shapes[1].length = 3;
    orr_body_def defs[] = {compound(ORR_DYNAMIC, shapes, 3), polygon(ell, COUNT(ell)), polygon(ell, COUNT(ell)),
                           polygon(ell, COUNT(ell))};
    defs[1].radius = 0.6f;
    defs[2].radius = 0.2f;
    defs[3].radius = 0.7f; // It fills the hole.
    for (size_t i = 0; i < COUNT(defs); i++) {
        defs[i].holes = &ell_hole;
        defs[i].hole_count = i >= 2;
        assert_mass_data(defs[i], 5e-3, sampled(defs[i]));
    }
}

static void a_small_shape_far_from_the_origin_keeps_its_inertia(void **state) {
    const orr_shape_def shape = box_at(9e4, -9e4, 0.01, 0.01);
    orr_world *world = space_world();
    orr_body_def def = compound(ORR_DYNAMIC, &shape, 1);
    def.mass = 6e4f;
    const orr_body_id id = must_add(world, def);
    must(world, orr_body_push(world, id, (orr_vec2){0}, NULL, 1));
    assert_percent(body_of(world, id).spin, 1, 1e-3);
}

// ---- Refusals

static void assert_refused(orr_body_def def, const char *field, const char *words, int32_t shape) {
    orr_world *world = open_world();
    const uint64_t hash = orr_world_hash(world);
    orr_status status;
    orr_body_id id;
    ORR_WITH_ROOM(status, world, orr_body_add(world, &def, &id));
    assert_int_equal(status, ORR_BAD_VALUE);
    const orr_refusal refusal = orr_world_refusal(world);
    assert_string_equal(refusal.field, field);
    if (!strstr(refusal.reason, words)) fail_msg("%s %s", refusal.field, refusal.reason);
    assert_int_equal(refusal.shape, shape);
    assert_int_equal(orr_world_hash(world), hash);
}

#define assert_change_refused(change, field, words, index)                                                             \
    do {                                                                                                               \
        orr_shape_def shapes[] = {box_at(0, 0, 1, 1), box_at(1, 0, 1, 1)};                                             \
        orr_body_def def = compound(ORR_DYNAMIC, shapes, 2);                                                           \
        change;                                                                                                        \
        assert_refused(def, field, words, index);                                                                      \
    } while (0)

static void a_refusal_names_the_shape_and_its_field(void **state) {
    static const orr_vec2 bow_tie[] = {{0, 0}, {1, 1}, {1, 0}, {0, 2}};
    assert_change_refused(shapes[1].size.x = 0, "size", "1 mm", 1);
    assert_change_refused(shapes[0].pos.y = NAN, "pos", "100 km", 0);
    assert_change_refused(shapes[1].shape = ORR_PARTICLE, "shape", "must be a circle", 1);
    assert_change_refused(shapes[1].shape = ORR_COMPOUND, "shape", "must be a circle", 1);
    assert_change_refused(shapes[1].shape = ORR_CHAIN, "shape", "static or kinematic", 1);
    assert_change_refused(shapes[1].shape = ORR_POLYGON, "points", "3 to", 1);
    assert_change_refused((shapes[1].shape = ORR_POLYGON, shapes[1].points = bow_tie, shapes[1].point_count = 4),
                          "points", "cross", 1);
    assert_change_refused((shapes[1].holes = &ell_hole, shapes[1].hole_count = 1), "holes", "polygon", 1);
    assert_change_refused((shapes[1].own = ORR_OWN_FRICTION, shapes[1].friction = -2), "friction", "1,000", 1);
    assert_change_refused((shapes[1].own = ORR_OWN_DENSITY, shapes[1].density = 0), "density", "above 0", 1);
    assert_change_refused(shapes[1].own = 1 << 20, "own", "no field", 1);
}

static void a_refusal_about_the_body_names_no_shape(void **state) {
    assert_change_refused(def.shape_count = 0, "shapes", "at least one", ORR_NO_SHAPE);
    assert_change_refused(def.shapes = NULL, "shapes", "at least one", ORR_NO_SHAPE);
    assert_change_refused(def.shape = ORR_BOX, "shapes", "compound", ORR_NO_SHAPE);
    assert_change_refused(def.radius = 1, "radius", "compound", ORR_NO_SHAPE);
    assert_change_refused((def.mass = 1, def.density = NAN), "density", "above 0", ORR_NO_SHAPE);
    assert_change_refused(def.density = 1e12f, "density", "mass", ORR_NO_SHAPE);
    assert_change_refused(def.inertia = -1, "inertia", "kg m2", ORR_NO_SHAPE);
    assert_change_refused((def.has_center_of_mass = true, def.center_of_mass.x = INFINITY), "center_of_mass", "100 km",
                          ORR_NO_SHAPE);
    assert_change_refused((def = particle(0, 0, 1), def.has_center_of_mass = true), "center_of_mass", "particle",
                          ORR_NO_SHAPE);
    assert_change_refused((def = polygon(ell, COUNT(ell)), def.hole_count = 1), "holes", "3 points", ORR_NO_SHAPE);
}

static void too_many_shapes_or_pieces_are_refused(void **state) {
    static orr_shape_def shapes[ORR_MOVING_SHAPES_MAX + 1];
    static orr_vec2 saw[ORR_CHAIN_MAX];
    for (size_t i = 0; i < COUNT(saw); i++) saw[i] = (orr_vec2){(float)i, i == 0 || i == 40 ? -1.0f : (float)(i % 2)};
    for (size_t i = 0; i < COUNT(shapes); i++) shapes[i] = circle_at((double)i, 0, 0.5);
    must_add(open_world(), compound(ORR_DYNAMIC, shapes, ORR_MOVING_SHAPES_MAX));
    assert_refused(compound(ORR_KINEMATIC, shapes, COUNT(shapes)), "shapes", "1,024", ORR_NO_SHAPE);
    for (size_t i = 0; i < COUNT(shapes); i++)
        shapes[i] = (orr_shape_def){ORR_POLYGON, .points = saw, .point_count = 41};
    assert_refused(compound(ORR_DYNAMIC, shapes, 1000), "shapes", "8,192", ORR_NO_SHAPE);
    for (size_t i = 0; i < 9; i++) shapes[i] = (orr_shape_def){ORR_CHAIN, .points = saw, .point_count = COUNT(saw)};
    assert_refused(compound(ORR_STATIC, shapes, 9), "shapes", "524,288", ORR_NO_SHAPE);
}

// ---- Meeting

enum { TILES = 10000 };

/// A floor of tiles from the origin to the right, listed in no order.
static orr_body_def shuffled_tiles(void) {
    static orr_shape_def tiles[TILES];
    for (uint32_t i = 0; i < TILES; i++) tiles[i] = box_at(i * 7919 % TILES + 0.5, -0.5, 1, 1);
    return compound(ORR_STATIC, tiles, TILES);
}

static void every_one_of_many_tiles_is_where_it_was_put(void **state) {
    orr_world *world = open_world();
    const orr_body_def def = shuffled_tiles();
    must_add(world, def);
    for (int32_t i = 0; i < TILES; i++) {
        orr_ray_hit hit;
        const double x = def.shapes[i].pos.x;
        must(world, orr_world_raycast(world, (orr_pos){x, 1}, (orr_pos){x, -1}, 1, &hit));
        assert_true(hit.hit && hit.shape == i);
    }
    const orr_shape_def legs[] = {box_at(0, 0, 3, 0.2), box_at(-1.4, -0.5, 0.2, 1), circle_at(1.4, -0.8, 0.2)};
    const orr_body_id table = must_add(world, placed(compound(ORR_DYNAMIC, legs, 3), 5000.3, 1.2));
    run_seconds(world, 3);
    assert_near(body_of(world, table).pos.y, 1, 5e-3);
    assert_true(is_asleep(world, table));
}

static bool is_held_up(orr_body_def floor, orr_body_def body) {
    orr_world *world = open_world();
    must_add(world, floor);
    const orr_body_id id = must_add(world, body);
    run_seconds(world, 1);
    return body_of(world, id).pos.y > 0;
}

static void groups_decide_before_masks_for_bodies_and_for_shapes(void **state) {
    static const struct {
        int32_t groups[2];
        uint32_t mask;
        bool meet;
    } cases[] = {{{-3, -3}, 1, false}, {{3, 3}, 2, true}, {{-3, -4}, 1, true}, {{3, 4}, 2, false}, {{0, 0}, 2, false}};
    for (size_t i = 0; i < 2 * COUNT(cases); i++) {
        orr_body_def body = i % 2 ? ball(0, 0.5, 0.5, 1) : dynamic_box(0, 0.5, 1, 1, 1);
        body.group = cases[i / 2].groups[0];
        orr_body_def floor = static_box(0, -0.5, 4, 1);
        orr_shape_def shapes[] = {box_at(9, 0, 1, 1), box_at(0, -0.5, 4, 1)};
        floor.group = shapes[1].group = cases[i / 2].groups[1];
        floor.mask = shapes[1].mask = cases[i / 2].mask;
        shapes[1].own = ORR_OWN_GROUP | ORR_OWN_MASK;
        assert_int_equal(is_held_up(floor, body), cases[i / 2].meet);
        assert_int_equal(is_held_up(compound(ORR_STATIC, shapes, 2), body), cases[i / 2].meet);
    }
}

static void a_chain_may_repeat_its_points(void **state) {
    static const orr_vec2 drawn[] = {{-2, 0}, {-2, 0}, {0, 0}, {1e-4f, 1e-4f}, {2, 0}, {0, -3}, {-2, 1e-4f}, {-2, 0}};
    orr_body_def def = static_points(ORR_CHAIN, drawn, COUNT(drawn));
    def.loop = true;
    assert_true(is_held_up(def, ball(0, 0.5, 0.5, 1)));
    orr_world *world = open_world();
    const orr_body_id id = must_add(world, def);
    const orr_body_def read = body_of(rebuilt(world), id);
    assert_int_equal(read.point_count, COUNT(drawn));
    assert_memory_equal(read.points, drawn, sizeof drawn);
    def.point_count = 4;
    assert_refused(def, "points", "1 mm", ORR_NO_SHAPE);
    assert_refused(static_points(ORR_SEGMENT, drawn, 2), "points", "1 mm", ORR_NO_SHAPE);
}

// ---- Sensors

static void assert_sensed(const orr_world *world, orr_event_kind kind, orr_body_id sensor, int32_t shape,
                          orr_body_id body) {
    orr_event event = {0};
    assert_int_equal(count_events(world, kind, &event), 1);
    assert_true(event.a == sensor && event.b == body);
    assert_int_equal(event.shape_a, shape);
    assert_int_equal(event.shape_b, ORR_NO_SHAPE);
}

static void run_until(orr_world *world, orr_event_kind kind) {
    for (int tick = 0; tick < 120; tick++) {
        run_ticks(world, 1);
        if (count_events(world, kind, NULL) > 0) return;
    }
    fail_msg("no event of kind %d", kind);
}

static void a_foot_senses_the_ground_and_not_its_own_body(void **state) {
    orr_world *world = open_world();
    const orr_body_id ground = must_add(world, shuffled_tiles());
    const orr_shape_def shapes[] = {box_at(0, 0, 1, 2), as_sensor(box_at(0, -1, 0.8, 0.4))};
    const orr_body_id player = must_add(world, placed(compound(ORR_DYNAMIC, shapes, 2), 7, 2));
    run_until(world, ORR_EVENT_ENTER);
    assert_sensed(world, ORR_EVENT_ENTER, player, 1, ground); // It is over two tiles, and enters once.
    run_seconds(world, 2);
    assert_near(body_of(world, player).pos.y, 1, 5e-3);

    world = rebuilt(world);
    run_ticks(world, 1);
    assert_int_equal(count_events(world, ORR_EVENT_ENTER, NULL) + count_events(world, ORR_EVENT_LEAVE, NULL), 0);
    must(world, orr_body_remove(world, player));
    assert_int_equal(count_events(world, ORR_EVENT_BODY_REMOVED, NULL), 1);
    const orr_event *removal = orr_world_events(world, &(uint32_t){0});
    assert_true(removal->shape_a == ORR_NO_SHAPE && removal->shape_b == ORR_NO_SHAPE);
    run_ticks(world, 1);
    assert_sensed(world, ORR_EVENT_LEAVE, player, 1, ground);
}

static void walls_stop_a_sensor_only_if_its_body_has_nothing_solid(void **state) {
    const orr_shape_def shapes[] = {circle_at(0, 0, 0.5), as_sensor(box_at(0, -0.5, 1, 1))};
    for (int all = 0; all < 2; all++) {
        orr_world *world = floor_world();
        orr_body_def def = compound(ORR_DYNAMIC, shapes, 2);
        def.sensor = all;
        const orr_body_id id = must_add(world, def);
        assert_near(body_of(world, id).pos.y, all ? 1 : 0.5, 1e-6);
        run_seconds(world, 1);
        assert_near(body_of(world, id).pos.y, all ? 1 : 0.5, 2e-3);
    }
}

static void each_sensor_shape_reports_what_its_own_filter_lets_in(void **state) {
    orr_shape_def gates[] = {box_at(106, 0, 0.1, 4), box_at(102, 0, 0.1, 4), box_at(104, 0, 0.1, 4),
                             box_at(103, 3, 9, 1)};
    gates[2].own = ORR_OWN_MASK;
    gates[2].mask = 2;
    orr_body_def def = placed(compound(ORR_STATIC, gates, COUNT(gates)), -100, 0);
    def.sensor = true;
    for (int round = 0; round < 4; round++) {
        orr_world *world = space_world();
        const orr_body_id sensor = must_add(world, def);
        orr_body_def runner =
            moving(round % 2 ? ball(0, 0, 0.1, 1) : dynamic_box(0, 0, 0.2, 0.2, 1), round < 2 ? 5 : 600, 0);
        runner.spin = 3;
        const orr_body_id id = must_add(world, runner);
        int seen[COUNT(gates)] = {0};
        for (int tick = 0; tick < 100; tick++) {
            run_ticks(world, 1);
            uint32_t count;
            const orr_event *events = orr_world_events(world, &count);
            for (uint32_t i = 0; i < count; i++) {
                assert_true(events[i].a == sensor && events[i].b == id);
                assert_in_range(events[i].shape_a, 0, COUNT(gates) - 1);
                assert_int_equal(events[i].kind, seen[events[i].shape_a]++ ? ORR_EVENT_LEAVE : ORR_EVENT_ENTER);
            }
        }
        assert_memory_equal(seen, ((int[]){2, 2, 0, 0}), sizeof seen);
    }
}

static void a_sensor_senses_only_the_solid_shapes_of_a_compound(void **state) {
    orr_world *world = space_world();
    orr_body_def zone = static_box(0, 0, 1, 1);
    zone.sensor = true;
    const orr_body_id sensor = must_add(world, zone);
    const orr_shape_def shapes[] = {as_sensor(circle_at(0, 0, 0.2)), circle_at(-2, 0, 0.2)};
    const orr_body_id id = must_add(world, moving(compound(ORR_DYNAMIC, shapes, 2), 2, 0));
    run_until(world, ORR_EVENT_ENTER);
    assert_sensed(world, ORR_EVENT_ENTER, sensor, ORR_NO_SHAPE, id);
    assert_near(body_of(world, id).pos.x, 1.3, 0.04);
}

// ---- Storage

static void what_is_read_of_a_body_rebuilds_it_bit_for_bit(void **state) {
    rng source = {1};
    for (int round = 0; round < 100; round++) {
        orr_world *worlds[] = {floor_world(), floor_world()};
        orr_body_def def = random_compound(&source, ORR_DYNAMIC);
        def.mass = 0;
        def.density = (float)random_scale(&source, 0.1, 10);
        const orr_body_id id = must_add(worlds[0], def);
        for (int i = 0; i < round % 4; i++)
            EDIT(worlds[0], id, random_edit(&source, 1 + random_below(&source, edit_kinds - 1), &def));
        must_add(worlds[1], body_of(worlds[0], id));
        for (int i = 0; i < 2; i++) run_ticks(worlds[i], 10);
        assert_int_equal(orr_world_hash(worlds[0]), orr_world_hash(worlds[1]));
    }
}

/// Makes one of many changes that differ, and returns false after the last.
static bool change_one_field(int which, orr_body_def *def, orr_shape_def *shape) {
    static const orr_vec2 other_points[] = {{-1.5f, -1.5f}, {2, -1.5f}, {2, -0.4f}, {-1.5f, -0.5f}};
    static const orr_hole other_hole = {other_points, 4};
    float *const numbers[] = {
        &def->inertia,     &def->density,        &def->center_of_mass.y, &shape->pos.x,    &shape->angle,
        &shape->radius,    &shape->density,      &shape->restitution,    &shape->friction, &shape->rolling_resistance,
        &shape->one_way.x, &shape->surface_speed};
    switch (which - (int)COUNT(numbers)) {
    case 0: def->group = -1; break;
    case 1: def->has_center_of_mass = false; break;
    case 2: shape->group = 1; break;
    case 3: shape->category = 4; break;
    case 4: shape->mask = 4; break;
    case 5: shape->sensor = true; break;
    case 6: shape->holes = &other_hole; break;
    case 7: shape->own &= ~(uint32_t)ORR_OWN_MASK; break;
    case 8: break;
    case 9: return false;
    default: *numbers[which] += 0.25f;
    }
    return true;
}

static void every_field_is_hashed_saved_and_undone(void **state) {
    const orr_shape_def plain = {ORR_POLYGON,        .points = ell,   .point_count = COUNT(ell),
                                 .holes = &ell_hole, .hole_count = 1, .own = 2 * ORR_OWN_SURFACE_SPEED - 1,
                                 .density = 1};
    orr_world *world = space_world();
    orr_body_def first = compound(ORR_DYNAMIC, &plain, 1);
    first.has_center_of_mass = true;
    const orr_body_id id = must_add(world, first);
    const uint64_t before = orr_world_hash(world);
    uint64_t hashes[32];
    for (int which = 0;; which++) {
        orr_shape_def shape = plain;
        orr_body_def def = body_of(world, id);
        def.shapes = &shape;
        if (!change_one_field(which, &def, &shape)) break;
        must(world, orr_world_begin(world));
        must(world, orr_body_set(world, id, &def));
        hashes[which] = orr_world_hash(world);
        for (int other = 0; other < which; other++) assert_int_not_equal(hashes[which], hashes[other]);
        assert_int_equal(orr_world_hash(rebuilt(world)), hashes[which]);
        must(world, orr_world_undo(world));
        assert_int_equal(orr_world_hash(world), before);
    }
}

static void neighbours_that_differ_only_in_their_centre_of_mass_are_saved_apart(void **state) {
    orr_world *world = space_world();
    for (int i = 0; i < 8; i++) {
        orr_body_def def = ball(2 * i, 0, 0.5, 1);
        def.has_center_of_mass = i % 4 > 0;
        def.center_of_mass.x = i % 4 == 3 ? 0.1f : 0;
        must_add(world, def);
    }
    const orr_world *copy = rebuilt(world);
    for (orr_body_id id = 1; id <= 8; id++) {
        assert_int_equal(body_of(copy, id).has_center_of_mass, body_of(world, id).has_center_of_mass);
        assert_true(body_of(copy, id).center_of_mass.x == body_of(world, id).center_of_mass.x);
    }
}

static void a_rebuilt_world_wakes_only_if_a_shape_differs(void **state) {
    orr_shape_def shapes[] = {box_at(0, 0.5, 1, 1), as_sensor(box_at(0, 0, 1, 1))};
    orr_world *old = open_world();
    must_add(old, static_box(0, -0.5, 9, 1));
    const orr_body_id id = must_add(old, compound(ORR_DYNAMIC, shapes, 2));
    run_seconds(old, 2);
    for (int changed = 0; changed < 2; changed++) {
        orr_world *world = open_world();
        must_add(world, body_of(old, 1));
        orr_body_def def = body_of(old, id);
        shapes[1].size.x += (float)changed;
        def.shapes = shapes;
        must_add(world, def);
        must(world, orr_world_inherit(world, old));
        assert_int_equal(is_asleep(world, id), !changed);
        run_ticks(world, 1);
        assert_int_equal(count_events(world, ORR_EVENT_ENTER, NULL) + count_events(world, ORR_EVENT_LEAVE, NULL), 0);
    }
}

static void bodies_that_are_alike_share_their_shapes(void **state) {
    const orr_shape_def shapes[] = {box_at(0, 0, 1, 1), circle_at(1, 0, 0.5)};
    orr_world *world = space_world();
    for (int i = 0; i < 20; i++)
        must_add(world, placed(i % 2 ? polygon(ell, COUNT(ell)) : compound(ORR_DYNAMIC, shapes, 2), 9 * i, 0));
    const orr_world *worlds[] = {world, rebuilt(world)};
    for (size_t i = 0; i < COUNT(worlds); i++) {
        assert_ptr_equal(body_of(worlds[i], 1).shapes, body_of(worlds[i], 19).shapes);
        assert_ptr_equal(body_of(worlds[i], 2).points, body_of(worlds[i], 20).points);
    }
    EDIT(world, 1, def.shape_count = 1);
    for (orr_body_id id = 2; id < 19; id++) must(world, orr_body_remove(world, id));
    run_ticks(world, 1);
    must(world, orr_world_trim(world));
    assert_int_equal(body_of(world, 1).shape_count, 1);
    assert_true(body_of(world, 19).shape_count == 2 && body_of(world, 19).shapes[1].radius == 0.5f);
    assert_memory_equal(body_of(world, 20).points, ell, sizeof ell);
}

static void points_and_shapes_stay_where_they_are_until_they_are_replaced(void **state) {
    const orr_shape_def shapes[] = {box_at(0, 0, 1, 1), circle_at(1, 0, 0.5)};
    orr_world *world = space_world();
    orr_body_def holed = polygon(ell, COUNT(ell));
    holed.holes = &ell_hole;
    holed.hole_count = 1;
    const orr_body_id ids[] = {must_add(world, holed), must_add(world, compound(ORR_DYNAMIC, shapes, 2))};
    holed.radius = 1;
    must_add(world, holed); // The first body becomes like this one, but must not take its points.
    const orr_body_def before[] = {body_of(world, ids[0]), body_of(world, ids[1])};
    size_t bytes = 0;
    for (int round = 1; round < 9; round++) {
        EDIT(world, ids[0], def.radius = (float)round);
        EDIT(world, ids[1], (def.type = round % 2 ? ORR_STATIC : ORR_DYNAMIC, def.density = 1 + (float)round));
        assert_true(body_of(world, ids[0]).points == before[0].points &&
                    body_of(world, ids[0]).holes == before[0].holes);
        assert_ptr_equal(body_of(world, ids[1]).shapes, before[1].shapes);
        if (round > 1) assert_int_equal(orr_world_counts(world).bytes, bytes);
        bytes = orr_world_counts(world).bytes;
    }
    assert_memory_equal(before[0].points, ell, sizeof ell);
}

static void moving_a_compound_needs_no_memory(void **state) {
    orr_world *world = open_world();
    const orr_body_id id = must_add(world, shuffled_tiles());
    orr_body_def defs[] = {body_of(world, id), shuffled_tiles()};
    for (size_t i = 0; i < COUNT(defs); i++) {
        defs[i].pos.x = 1 + (double)i;
        assert_int_equal(orr_body_set(world, id, &defs[i]), ORR_OK);
    }
}

/// Each word of the state in turn is given values that a count must not be trusted with.
static void damaged_shapes_are_refused_or_run_safely(void **state) {
    orr_world *world = floor_world();
    orr_shape_def shapes[] = {
        as_sensor(circle_at(0, -2, 1)),
        {ORR_POLYGON, .points = ell, .point_count = COUNT(ell), .holes = &ell_hole, .hole_count = 1}};
    must_add(world, compound(ORR_DYNAMIC, shapes, 2));
    must_add(world, ball(0, 0.1, 0.1, 1));
    run_ticks(world, 2);
    uint32_t words[400];
    const size_t size = orr_world_save(world, words, sizeof words);
    assert_true(size <= sizeof words);
    const orr_world_def def = test_def();
    int refusals = 0;
    for (size_t at = 0; at < size / 4; at++) {
        const uint32_t word = words[at];
        const uint32_t damage[] = {0, word + 1, word - 1, UINT32_MAX, 0x20000001};
        for (size_t i = 0; i < COUNT(damage); i++) {
            words[at] = damage[i];
            orr_world *copy = NULL;
            const orr_status status = orr_world_restore(&def, words, size, &copy);
            assert_int_equal(status, copy ? ORR_OK : ORR_BAD_STATE);
            refusals += !copy;
            if (copy && orr_world_progress(copy).tick < ORR_COUNT_MAX) run_ticks(copy, 1);
            orr_world_destroy(copy);
        }
        words[at] = word;
    }
    assert_in_range(refusals, size / 4, size);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_half_boxes_have_the_mass_data_of_the_box),
        cmocka_unit_test(densities_weigh_the_shapes_and_mass_scales_the_whole),
        cmocka_unit_test(inertia_and_centre_of_mass_can_be_given),
        cmocka_unit_test(a_weighted_ball_rights_itself),
        cmocka_unit_test(mass_data_is_that_of_the_area_that_a_shape_covers),
        cmocka_unit_test(a_small_shape_far_from_the_origin_keeps_its_inertia),
        cmocka_unit_test(a_refusal_names_the_shape_and_its_field),
        cmocka_unit_test(a_refusal_about_the_body_names_no_shape),
        cmocka_unit_test(too_many_shapes_or_pieces_are_refused),
        cmocka_unit_test(every_one_of_many_tiles_is_where_it_was_put),
        cmocka_unit_test(groups_decide_before_masks_for_bodies_and_for_shapes),
        cmocka_unit_test(a_chain_may_repeat_its_points),
        cmocka_unit_test(a_foot_senses_the_ground_and_not_its_own_body),
        cmocka_unit_test(walls_stop_a_sensor_only_if_its_body_has_nothing_solid),
        cmocka_unit_test(each_sensor_shape_reports_what_its_own_filter_lets_in),
        cmocka_unit_test(a_sensor_senses_only_the_solid_shapes_of_a_compound),
        cmocka_unit_test(what_is_read_of_a_body_rebuilds_it_bit_for_bit),
        cmocka_unit_test(every_field_is_hashed_saved_and_undone),
        cmocka_unit_test(neighbours_that_differ_only_in_their_centre_of_mass_are_saved_apart),
        cmocka_unit_test(a_rebuilt_world_wakes_only_if_a_shape_differs),
        cmocka_unit_test(bodies_that_are_alike_share_their_shapes),
        cmocka_unit_test(points_and_shapes_stay_where_they_are_until_they_are_replaced),
        cmocka_unit_test(moving_a_compound_needs_no_memory),
        cmocka_unit_test(damaged_shapes_are_refused_or_run_safely),
    };
    return RUN_ON_EVERY_KERNEL(tests);
}
