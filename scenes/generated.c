#include "generated.h"

#include <math.h>

#include "builder.h"

/// Returns a number from 0 up to 1. The same numbers are drawn for every engine that the benchmark runs.
static double next_random(builder *scene) {
    scene->seed = scene->seed * 1664525u + 1013904223u;
    return (scene->seed >> 8) / 16777216.0;
}

/// Configures the world. `corner` is the far corner of the walls, or [0,0] for none.
static builder begin(orr_world *world, orr_pos corner, bool gravity, uint32_t bodies, uint32_t links) {
    orr_settings settings = orr_world_def_default().settings;
    settings.sleep = false;
    settings.bounds = (orr_bounds){.enabled = corner.x > 0.0, .max = corner};
    if (!gravity) settings.gravity = (orr_vec2){0};
    return start_building(world, &settings, bodies, links);
}

static void add_rod(builder *scene, orr_body_id a, orr_body_id b) {
    orr_link_def def = orr_link_def_default();
    def.a = a;
    def.b = b;
    def.length = 0.1f;
    build_link(scene, &def);
}

static orr_body_def ball(void) {
    orr_body_def def = orr_body_def_default();
    def.radius = 0.1f;
    def.mass = 1.0f;
    def.rolling_resistance = 0.0f;
    return def;
}

static orr_body_def particle(double x, double y, bool fixed) {
    orr_body_def def = orr_body_def_default();
    def.shape = ORR_PARTICLE;
    def.type = fixed ? ORR_STATIC : ORR_DYNAMIC;
    def.pos = (orr_pos){x, y};
    def.mass = 0.1f;
    return def;
}

/// Builds rows of slightly offset balls in a tall box. With `mixed`, they have many sizes and lie under ten large ones.
static orr_status build_pile(orr_world *world, uint32_t count, bool mixed) {
    const double pitch = mixed ? 0.65 : 0.25;
    const uint32_t columns = (uint32_t)fmax(round(1.6 * sqrt(count)), 1.0);
    const uint32_t rows = (count + columns - 1) / columns;
    const orr_pos corner = {columns * pitch, 2 * rows * pitch + (mixed ? 8 : 0)};
    builder scene = begin(world, corner, true, count + (mixed ? 10 : 0), 0);
    orr_body_def def = ball();
    if (mixed) def.mass = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = i / columns;
        def.pos = (orr_pos){(i % columns + 0.5) * pitch + 0.04 * (next_random(&scene) - 0.5), (row + 0.5) * pitch};
        if (mixed) def.radius = (float)(0.05 + 0.25 * next_random(&scene));
        build_body(&scene, &def);
    }
    def.radius = 2.0f;
    for (int i = 0; mixed && i < 10; i++) {
        def.pos = (orr_pos){(i + 0.5) * corner.x / 10, rows * pitch + 2.5};
        build_body(&scene, &def);
    }
    return scene.status;
}

orr_status generate_pile(orr_world *world, uint32_t count) {
    return build_pile(world, count, false);
}

orr_status generate_mixed(orr_world *world, uint32_t count) {
    return build_pile(world, count, true);
}

orr_status generate_swarm(orr_world *world, uint32_t count) {
    const double pitch = 0.6;
    const uint32_t side = (uint32_t)fmax(ceil(sqrt(count)), 1.0);
    builder scene = begin(world, (orr_pos){side * pitch, side * pitch}, false, count, 0);
    orr_body_def def = ball();
    def.restitution = 1.0f;
    def.friction = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = i / side;
        def.pos = (orr_pos){(i % side + 0.5) * pitch, (row + 0.5) * pitch};
        def.vel.x = (float)(6 * next_random(&scene) - 3);
        def.vel.y = (float)(6 * next_random(&scene) - 3);
        build_body(&scene, &def);
    }
    return scene.status;
}

orr_status generate_cloth(orr_world *world, uint32_t side) {
    builder scene = begin(world, (orr_pos){0}, true, side * side, 2 * side * side);
    for (uint32_t row = 0; row < side; row++) {
        for (uint32_t column = 0; column < side; column++) {
            orr_body_def def = particle(0.1 * column, 0.1 * (side - row), row == 0);
            def.vel.x = 0.02f * (float)row;
            const orr_body_id id = build_body(&scene, &def);
            if (column > 0 && row > 0) add_rod(&scene, id - 1, id);
            if (row > 0) add_rod(&scene, id - side, id);
        }
    }
    return scene.status;
}

orr_status generate_pyramid(orr_world *world, uint32_t base) {
    builder scene = begin(world, (orr_pos){base + 20.0, base + 10.0}, true, base * (base + 1) / 2, 0);
    orr_body_def def = orr_body_def_default();
    def.shape = ORR_BOX;
    def.friction = 0.6f;
    def.rolling_resistance = 0.0f;
    for (uint32_t row = 0; row < base; row++) {
        for (uint32_t column = 0; column < base - row; column++) {
            def.pos = (orr_pos){10.5 + column + 0.5 * row, row + 0.5};
            build_body(&scene, &def);
        }
    }
    return scene.status;
}

orr_status generate_loaded_rope(orr_world *world, uint32_t load) {
    enum { RODS = 50 };
    builder scene = begin(world, (orr_pos){0}, true, RODS + 1, RODS);
    for (int i = 0; i <= RODS; i++) {
        orr_body_def def = particle(0.1 * i, 0.0, i == 0);
        if (i == RODS) def.mass *= (float)load;
        const orr_body_id id = build_body(&scene, &def);
        if (i > 0) add_rod(&scene, id - 1, id);
    }
    return scene.status;
}

const generated_scene generated_scenes[] = {
    {"pile", "1,000 balls fall into a heap.", 1000, generate_pile},
    {"swarm", "1,000 balls bounce about with no gravity and never lose energy.", 1000, generate_swarm},
    {"mixed", "1,000 balls of many sizes, under ten large ones.", 1000, generate_mixed},
    {"cloth", "A net of 40 by 40 particles swings from its top row.", 40, generate_cloth},
    {"pyramid", "210 boxes stand in a pyramid, 20 at the base.", 20, generate_pyramid},
    {0},
};
