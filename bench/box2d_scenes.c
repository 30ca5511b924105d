#include "box2d_scenes.h"

#include <math.h>
#include <stdlib.h>

#include "builder.h"
#include "ragdoll.h"
#include "scenarios.h"

#define PI 3.14159265358979323846
#define DRUM_SPIN ((float)(25 * PI / 180))

static const float usual_friction = 0.6f;
static const orr_pos drum_centre = {0, 10};

/// Sleep is on in the scenes where Box2D's benchmark has it on.
static builder begin(orr_world *world, bool sleep) {
    orr_settings settings = orr_world_def_default().settings;
    settings.sleep = sleep;
    return start_building(world, &settings, 0, 0);
}

static orr_body_def solid(orr_shape shape) {
    orr_body_def def = orr_body_def_default();
    def.shape = shape;
    def.friction = usual_friction;
    def.rolling_resistance = 0.0f;
    return def;
}

static orr_body_def square(float side) {
    orr_body_def def = solid(ORR_BOX);
    def.size = (orr_vec2){side, side};
    return def;
}

static orr_body_def compound(orr_body_type type, const orr_shape_def *shapes, uint32_t count) {
    orr_body_def def = solid(ORR_COMPOUND);
    def.type = type;
    def.shapes = shapes;
    def.shape_count = count;
    return def;
}

/// In Box2D the ground's friction is mixed with that of its load. In Orrery it decides alone, so it is mixed here.
static void add_ground(builder *scene, const orr_shape_def *shapes, uint32_t count, float load_friction) {
    orr_body_def def = compound(ORR_STATIC, shapes, count);
    def.friction = sqrtf(usual_friction * load_friction);
    build_body(scene, &def);
}

static orr_shape_def box_at(double x, double y, float width, float height) {
    orr_shape_def def = orr_shape_def_default();
    def.shape = ORR_BOX;
    def.pos = (orr_vec2){(float)x, (float)y};
    def.size = (orr_vec2){width, height};
    return def;
}

static orr_shape_def outline(orr_shape shape, const orr_vec2 *points, uint32_t count) {
    orr_shape_def def = orr_shape_def_default();
    def.shape = shape;
    def.points = points;
    def.point_count = count;
    return def;
}

static orr_vec2 polar(double radius, double angle) {
    return (orr_vec2){(float)(radius * cos(angle)), (float)(radius * sin(angle))};
}

/// Adds `side` rows of `side` bodies, from `first` up and to the right.
static void add_grid(builder *scene, orr_body_def def, orr_pos first, int side, double pitch) {
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            def.pos = (orr_pos){first.x + column * pitch, first.y + row * pitch};
            build_body(scene, &def);
        }
    }
}

static orr_link_def hinge(orr_body_id a, orr_body_id b, orr_vec2 at_a, orr_vec2 at_b) {
    orr_link_def def = orr_link_def_default();
    def.kind = ORR_HINGE;
    def.a = a;
    def.b = b;
    def.at_a = at_a;
    def.at_b = at_b;
    return def;
}

orr_status build_tumbler(orr_world *world, uint32_t size) {
    (void)size;
    builder scene = begin(world, true);
    const float half = TUMBLER_HALF_SIDE;
    const orr_shape_def walls[] = {box_at(half, 0, 1, 2 * half), box_at(-half, 0, 1, 2 * half),
                                   box_at(0, half, 2 * half, 1), box_at(0, -half, 2 * half, 1)};
    orr_body_def drum = compound(ORR_DYNAMIC, walls, 4);
    drum.pos = drum_centre;
    drum.density = 50.0f;
    orr_link_def motor = hinge(build_body(&scene, &drum), 0, (orr_vec2){0}, (orr_vec2){0});
    motor.anchor = drum_centre;
    motor.motor_speed = DRUM_SPIN;
    motor.max_motor_force = 1e8f;
    build_link(&scene, &motor);
    add_grid(&scene, square(0.25f), (orr_pos){-9, 1}, 45, 0.4);
    return scene.status;
}

static void add_pyramid(builder *scene, orr_pos foot, int base) {
    orr_body_def def = square(1.0f);
    for (int row = 0; row < base; row++) {
        for (int column = 0; column < base - row; column++) {
            def.pos = (orr_pos){foot.x + column - 0.5 * (base - row - 1), foot.y + row + 0.5};
            build_body(scene, &def);
        }
    }
}

orr_status build_large_pyramid(orr_world *world, uint32_t size) {
    (void)size;
    builder scene = begin(world, false);
    orr_body_def ground = solid(ORR_BOX);
    ground.type = ORR_STATIC;
    ground.pos.y = -1;
    ground.size = (orr_vec2){200, 2};
    build_body(&scene, &ground);
    add_pyramid(&scene, (orr_pos){0}, LARGE_PYRAMID_BASE);
    return scene.status;
}

enum { PYRAMID_PITCH = SMALL_PYRAMID_BASE + 1, SHELF_HALF_WIDTH = PYRAMIDS_A_SIDE * PYRAMID_PITCH / 2 };

orr_pos small_pyramid_foot(uint32_t index) {
    const uint32_t shelf = index / PYRAMIDS_A_SIDE;
    return (orr_pos){(index % PYRAMIDS_A_SIDE + 0.5) * PYRAMID_PITCH - SHELF_HALF_WIDTH, shelf * PYRAMID_PITCH};
}

orr_status build_many_pyramids(orr_world *world, uint32_t size) {
    (void)size;
    builder scene = begin(world, false);
    const orr_vec2 ends[] = {{-SHELF_HALF_WIDTH, 0}, {SHELF_HALF_WIDTH, 0}};
    orr_shape_def shelves[PYRAMIDS_A_SIDE];
    for (int i = 0; i < PYRAMIDS_A_SIDE; i++) {
        shelves[i] = outline(ORR_SEGMENT, ends, 2);
        shelves[i].pos.y = (float)(i * PYRAMID_PITCH);
    }
    add_ground(&scene, shelves, PYRAMIDS_A_SIDE, usual_friction);
    for (uint32_t i = 0; i < PYRAMIDS_A_SIDE * PYRAMIDS_A_SIDE; i++) {
        add_pyramid(&scene, small_pyramid_foot(i), SMALL_PYRAMID_BASE);
    }
    return scene.status;
}

/// Returns the quadrilateral between two radii and two angles, whose points it writes to `corners`.
static orr_shape_def sector(orr_vec2 corners[4], double inner, double outer, double from, double to) {
    corners[0] = polar(inner, from);
    corners[1] = polar(outer, from);
    corners[2] = polar(outer, to);
    corners[3] = polar(inner, to);
    return outline(ORR_POLYGON, corners, 4);
}

orr_status build_washer(orr_world *world, uint32_t size) {
    (void)size;
    enum { SECTORS = 36, FINS = 4 };
    builder scene = begin(world, true);
    orr_vec2 corners[SECTORS + FINS][4];
    orr_shape_def shapes[SECTORS + FINS];
    const double step = 2 * PI / SECTORS;
    const double inner = WASHER_RADIUS - 1;
    for (int i = 0, n = 0; i < SECTORS; i++) {
        shapes[n] = sector(corners[n], inner, inner + 2, (i - 0.1) * step, (i + 1.1) * step);
        n++;
        if (i % (SECTORS / FINS) != 0) continue;
        shapes[n] = sector(corners[n], inner - 2, inner, i * step, (i + 1) * step);
        n++;
    }
    orr_body_def drum = compound(ORR_KINEMATIC, shapes, SECTORS + FINS);
    drum.pos = drum_centre;
    drum.vel = (orr_vec2){0.001f, -0.002f};
    drum.spin = DRUM_SPIN;
    build_body(&scene, &drum);
    add_grid(&scene, square(0.2f), (orr_pos){-9.9, 0.1}, 90, 0.21);
    return scene.status;
}

/// Writes the tiles of a floor and two walls, each of which overlaps the next. @return Their number.
static uint32_t tile_bin(orr_shape_def *tiles, int half_width, int height) {
    uint32_t count = 0;
    for (int x = -half_width; x <= half_width; x++) tiles[count++] = box_at(x, 0, 1.1f, 1);
    for (int x = -half_width; x <= half_width; x += 2 * half_width) {
        for (int y = 1; y <= height; y++) tiles[count++] = box_at(x, y, 1, 1.1f);
    }
    return count;
}

orr_status build_compounds(orr_world *world, uint32_t size) {
    (void)size;
    enum { HEIGHT = 100 };
    builder scene = begin(world, true);
    const orr_shape_def triangles[] = {outline(ORR_POLYGON, (const orr_vec2[]){{-1, 0}, {0.5f, 1}, {0, 2}}, 3),
                                       outline(ORR_POLYGON, (const orr_vec2[]){{1, 0}, {0, 2}, {-0.5f, 1}}, 3)};
    orr_body_def def = compound(ORR_DYNAMIC, triangles, 2);
    def.friction = 0.5f;

    orr_shape_def ground[2 * COMPOUNDS_HALF_WIDTH + 2 * HEIGHT + 2];
    const uint32_t tiles = tile_bin(ground, COMPOUNDS_HALF_WIDTH, HEIGHT);
    ground[tiles] = outline(ORR_SEGMENT, (const orr_vec2[]){{-800, -80}, {800, -80}}, 2);
    add_ground(&scene, ground, tiles + 1, def.friction);

    for (int column = 0; column < 20; column++) {
        for (int row = 0; row < 150; row++) {
            def.pos = (orr_pos){2 * column - 19 + (row % 2 ? -0.25 : 0.25), 5.575 + 2.25 * row};
            build_body(&scene, &def);
        }
    }
    return scene.status;
}

orr_status build_smash(orr_world *world, uint32_t size) {
    (void)size;
    orr_settings settings = orr_world_def_default().settings;
    settings.gravity = (orr_vec2){0};
    builder scene = start_building(world, &settings, 0, 0);
    orr_body_def block = square(8.0f);
    block.pos.x = -20;
    block.density = 8.0f;
    const orr_body_id id = build_body(&scene, &block);

    orr_body_def def = square(0.4f);
    for (int column = 0; column < 120; column++) {
        for (int row = 0; row < 80; row++) {
            def.pos = (orr_pos){30 + 0.4 * column, 0.4 * (row - 40)};
            build_body(&scene, &def);
        }
    }
    for (int tick = 0; scene.status == ORR_OK && !orr_world_asleep(world); tick++) {
        if (tick == SCENARIO_TICKS) return ORR_CONFLICT;
        ORR_WITH_ROOM(scene.status, world, orr_world_step(world, SCENARIO_DT));
    }
    block.vel.x = 40.0f;
    if (scene.status == ORR_OK) ORR_WITH_ROOM(scene.status, world, orr_body_set(world, id, &block));
    return scene.status;
}

orr_pos junkyard_pusher_path(long tick) {
    return (orr_pos){60 * sin(0.2 * (double)(tick - 1) * SCENARIO_DT), 0};
}

orr_status build_junkyard(orr_world *world, uint32_t size) {
    (void)size;
    enum { HEIGHT = 50 };
    builder scene = begin(world, true);
    orr_shape_def ground[2 * JUNKYARD_HALF_WIDTH + 2 * HEIGHT + 1];
    add_ground(&scene, ground, tile_bin(ground, JUNKYARD_HALF_WIDTH, HEIGHT), usual_friction);

    // The corners are at 0 to 4 times the golden angle, in the order in which they then lie round the circle.
    static const int multiples[] = {0, 2, 4, 1, 3};
    orr_vec2 corners[5];
    for (int i = 0; i < 5; i++) corners[i] = polar(0.25, multiples[i] * PI * (sqrt(5) - 1));
    orr_body_def def = solid(ORR_POLYGON);
    def.points = corners;
    def.point_count = 5;
    for (int column = 0; column < 200; column++) {
        for (int row = 0; row < 40; row++) {
            def.pos = (orr_pos){0.75 * (column - 100) + (row % 2 ? 0.1 : -0.1), 15 + row};
            build_body(&scene, &def);
        }
    }
    const orr_shape_def blade = box_at(0, 4, 4, 8);
    const orr_body_def pusher = compound(ORR_KINEMATIC, &blade, 1);
    build_body(&scene, &pusher);
    return scene.status;
}

orr_status build_rain(orr_world *world, uint32_t size) {
    (void)size;
    enum { TILES_A_FLOOR = 501, TILES = RAIN_FLOORS * TILES_A_FLOOR, GROUP = 5 };
    orr_shape_def *tiles = malloc(TILES * sizeof *tiles);
    if (!tiles) return ORR_NO_MEMORY;
    builder scene = begin(world, true);
    for (int i = 0; i < TILES; i++) {
        const int storey = i / TILES_A_FLOOR;
        tiles[i] = box_at(0.5 * (i % TILES_A_FLOOR) - RAIN_HALF_WIDTH, storey * RAIN_FLOOR_PITCH, 0.5f, 0.5f);
    }
    add_ground(&scene, tiles, TILES, RAGDOLL_FRICTION);
    free(tiles);

    for (int storey = 0; storey < RAIN_FLOORS; storey++) {
        for (int group = 0; group < RAGDOLLS_A_FLOOR / GROUP; group++) {
            for (int i = 0; i < GROUP; i++) {
                const orr_pos feet = {6.25 * (group + 0.5) - RAIN_HALF_WIDTH + 0.5 * i, 40 + storey * RAIN_FLOOR_PITCH};
                build_ragdoll(&scene, feet, -1 - i);
            }
        }
    }
    return scene.status;
}

orr_status build_spinner(orr_world *world, uint32_t size) {
    (void)size;
    enum { POINTS = 360, BODIES = 6076, COLUMNS = 92 };
    builder scene = begin(world, true);
    orr_vec2 points[POINTS]; // They run clockwise, because Box2D's chains are solid only on their right.
    for (int i = 0; i < POINTS; i++) points[i] = polar(SPINNER_RADIUS, -2 * PI * i / POINTS);
    orr_body_def ring = solid(ORR_CHAIN);
    ring.type = ORR_STATIC;
    ring.pos.y = 32;
    ring.points = points;
    ring.point_count = POINTS;
    ring.loop = true;
    ring.friction = 0.1f;
    const orr_body_id ring_id = build_body(&scene, &ring);

    // The paddle's tip dips 0.2 m into the ring. It is hinged to the ring, not to the world, so that they do not meet.
    orr_body_def paddle = solid(ORR_BOX);
    paddle.pos.y = 12;
    paddle.size = (orr_vec2){0.8f, 40};
    paddle.radius = 0.2f;
    paddle.friction = 0.0f;
    orr_link_def motor = hinge(ring_id, build_body(&scene, &paddle), (orr_vec2){0, -20}, (orr_vec2){0});
    motor.motor_speed = 5.0f;
    motor.max_motor_force = (float)ORR_FORCE_MAX;
    build_link(&scene, &motor);

    orr_body_def kinds[] = {solid(ORR_CAPSULE), solid(ORR_CIRCLE), square(0.7f)};
    kinds[0].length = 0.5f;
    kinds[0].radius = 0.25f;
    kinds[1].radius = 0.35f;
    for (int i = 0; i < BODIES; i++) {
        const int row = i / COLUMNS;
        orr_body_def def = kinds[i % 3];
        def.pos = (orr_pos){0.5 * (i % COLUMNS) - 23, 2 + 0.5 * row};
        def.friction = def.restitution = 0.1f;
        def.density = 0.25f;
        build_body(&scene, &def);
    }
    return scene.status;
}

orr_status build_joint_grid(orr_world *world, uint32_t size) {
    (void)size;
    builder scene = begin(world, false);
    orr_body_def def = solid(ORR_CIRCLE);
    def.radius = 0.4f;
    def.category = 2;
    def.mask = ~2u;
    for (int column = 0; column < JOINT_GRID_SIDE; column++) {
        for (int row = 0; row < JOINT_GRID_SIDE; row++) {
            def.type = row == 0 && abs(column - JOINT_GRID_SIDE / 2) <= 3 ? ORR_STATIC : ORR_DYNAMIC;
            def.pos = (orr_pos){column, -row};
            const orr_body_id id = build_body(&scene, &def);
            const orr_link_def above = hinge(id - 1, id, (orr_vec2){0, -0.5f}, (orr_vec2){0, 0.5f});
            const orr_link_def left = hinge(id - JOINT_GRID_SIDE, id, (orr_vec2){0.5f, 0}, (orr_vec2){-0.5f, 0});
            if (row > 0) build_link(&scene, &above);
            if (column > 0) build_link(&scene, &left);
        }
    }
    return scene.status;
}
