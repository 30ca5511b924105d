// What it costs to add a body and remove one in every tick, in a large level in which little moves.
//
// Three worlds run in turns. One has no bullets. In another a gun fires one in each tick, which flies along the level
// and is removed some ticks later. In the third as many bullets fly, and are never added or removed, which tells the
// cost of the edits from the cost of moving those bodies.
#include <stdio.h>
#include <stdlib.h>

#include "builder.h"
#include "scenarios.h"

enum { FLOORS = 10, TILES_A_FLOOR = 500, TILES = FLOORS * TILES_A_FLOOR, MOVERS = 50 };
enum { FLOOR_PITCH = 10, TURN_TICKS = 50 };
static const float bullet_speed = 100.0f;

typedef enum gunfire { NO_BULLETS, FIRED_BULLETS, LASTING_BULLETS, GUNFIRE_COUNT } gunfire;

static void check(const builder *scene) {
    if (scene->status == ORR_OK) return;
    fprintf(stderr, "bullets: %s\n", orr_status_text(scene->status));
    exit(1);
}

static void add_tiles(builder *scene, bool as_one_body) {
    static orr_shape_def shapes[TILES];
    orr_body_def def = orr_body_def_default();
    def.type = ORR_STATIC;
    def.shape = ORR_BOX;
    for (int i = 0; i < TILES; i++) {
        const int storey = i / TILES_A_FLOOR;
        def.pos = (orr_pos){i % TILES_A_FLOOR + 0.5, storey * FLOOR_PITCH + 0.5};
        shapes[i] = orr_shape_def_default();
        shapes[i].shape = ORR_BOX;
        shapes[i].pos = (orr_vec2){(float)def.pos.x, (float)def.pos.y};
        if (!as_one_body) build_body(scene, &def);
    }
    def.shape = ORR_COMPOUND;
    def.pos = (orr_pos){0};
    def.shapes = shapes;
    def.shape_count = TILES;
    if (as_one_body) build_body(scene, &def);
}

/// Adds boxes, capsules and balls that slide along the floors for ever, and bounce off the ends of the level.
static void add_movers(builder *scene) {
    for (int i = 0; i < MOVERS; i++) {
        orr_body_def def = orr_body_def_default();
        def.shape = (const orr_shape[]){ORR_BOX, ORR_CAPSULE, ORR_CIRCLE}[i % 3];
        def.pos = (orr_pos){5 + 9.9 * i, i % FLOORS * FLOOR_PITCH + 1.5};
        def.vel.x = i % 2 ? 5.0f : -5.0f;
        def.friction = def.rolling_resistance = 0.0f;
        def.restitution = 1.0f;
        def.fixed_rotation = true;
        build_body(scene, &def);
    }
}

static void fire(builder *scene, uint64_t shot) {
    orr_body_def def = orr_body_def_default();
    def.radius = 0.05f;
    def.pos = (orr_pos){(double)(10 + shot * 37 % (TILES_A_FLOOR - 20)), (double)(shot % FLOORS * FLOOR_PITCH + 5)};
    def.vel.x = shot % 2 ? bullet_speed : -bullet_speed;
    def.gravity_scale = def.friction = 0.0f;
    def.restitution = 1.0f;
    build_body(scene, &def);
}

static builder build_level(bool as_one_body, gunfire kind, uint32_t flight_ticks) {
    orr_world_def def = orr_world_def_default();
    def.settings.bounds = (orr_bounds){.enabled = true, .max = {TILES_A_FLOOR, FLOORS * FLOOR_PITCH}};
    builder scene = {0};
    scene.status = orr_world_create(&def, &scene.world);
    add_tiles(&scene, as_one_body);
    add_movers(&scene);
    for (uint64_t shot = 0; kind != NO_BULLETS && shot < flight_ticks; shot++) fire(&scene, shot);
    check(&scene);
    return scene;
}

/// @return The CPU time of the turn, in seconds.
static double take_turn(builder *scene, gunfire kind, uint32_t flight_ticks) {
    orr_world *world = scene->world;
    const double start = cpu_seconds();
    for (int tick = 0; tick < TURN_TICKS; tick++) {
        if (kind == FIRED_BULLETS) {
            const orr_body_id last = orr_world_progress(world).last_body;
            ORR_WITH_ROOM(scene->status, world, orr_body_remove(world, last + 1 - flight_ticks));
            fire(scene, last);
            check(scene);
        }
        ORR_WITH_ROOM(scene->status, world, orr_world_step(world, SCENARIO_DT));
        check(scene);
    }
    return cpu_seconds() - start;
}

static void compare(bool as_one_body, uint32_t flight_ticks, long turns) {
    builder scenes[GUNFIRE_COUNT];
    double us[GUNFIRE_COUNT] = {0};
    for (gunfire kind = 0; kind < GUNFIRE_COUNT; kind++) {
        scenes[kind] = build_level(as_one_body, kind, flight_ticks);
        take_turn(&scenes[kind], kind, flight_ticks);
    }
    for (long turn = 0; turn < turns; turn++) {
        for (gunfire kind = 0; kind < GUNFIRE_COUNT; kind++) {
            us[kind] += 1e6 * take_turn(&scenes[kind], kind, flight_ticks) / (double)(turns * TURN_TICKS);
        }
    }
    printf("| %s | %u | %.1f | %.1f | %.1f | %+.1f%% | %+.1f%% |\n", as_one_body ? "one compound" : "static bodies",
           flight_ticks, us[NO_BULLETS], us[LASTING_BULLETS], us[FIRED_BULLETS],
           100 * (us[FIRED_BULLETS] / us[NO_BULLETS] - 1), 100 * (us[FIRED_BULLETS] / us[LASTING_BULLETS] - 1));
    for (gunfire kind = 0; kind < GUNFIRE_COUNT; kind++) orr_world_destroy(scenes[kind].world);
}

int main(int argc, char **argv) {
    // The default is long enough to include many compactions and rebuilds of the BVH.
    const long turns = (argc > 1 ? strtol(argv[1], NULL, 10) : 20000) / TURN_TICKS;
    if (argc > 2 || turns < 1) {
        fprintf(stderr, "usage: orrery_bench_bullets [TICKS], of which there must be at least %d\n", TURN_TICKS);
        return 2;
    }
    puts("| tiles | ticks of flight | no bullets, µs | lasting, µs | fired, µs | fired over none | fired over lasting "
         "|");
    puts("|---|--:|--:|--:|--:|--:|--:|");
    for (uint32_t flight_ticks = 3; flight_ticks <= 30; flight_ticks *= 10) {
        compare(false, flight_ticks, turns);
        compare(true, flight_ticks, turns);
    }
    return 0;
}
