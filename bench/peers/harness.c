#include "harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "box2d_scenarios.h"

enum { WALLS_MAX = 4 };
static const double wall_thickness = 10.0; // In metres. Thick walls keep any engine from losing a ball.

_Noreturn void harness_fail(const char *message) {
    fprintf(stderr, "compare: %s\n", message);
    exit(EXIT_FAILURE);
}

static void read_scene(harness *run) {
    for (uint32_t i = 0; i < run->measured_count; i++) {
        require(orr_body_get(run->world, i + 1, &run->bodies[run->body_count++], &run->asleep[i]) == ORR_OK,
                "the scene's body ids have a gap");
    }
    for (uint32_t i = 0; i < run->link_count; i++) {
        require(orr_link_get(run->world, i + 1, &run->links[i], NULL, NULL) == ORR_OK,
                "the scene's link ids have a gap");
    }
}

void harness_require_plain(const harness *run) {
    for (uint32_t i = 0; i < run->body_count; i++) {
        const orr_body_def *body = &run->bodies[i];
        require(body->shape == ORR_CIRCLE || body->shape == ORR_BOX || body->shape == ORR_PARTICLE,
                "this peer is given only circles, boxes and particles");
        require(body->type != ORR_KINEMATIC, "this peer is given no kinematic bodies");
    }
    for (uint32_t i = 0; i < run->link_count; i++) {
        require(run->links[i].kind == ORR_ROD && run->links[i].b != 0, "this peer is given only rods between bodies");
    }
    require(!run->sleep && !run->scenario->skips_first_tick, "this peer is given none of Box2D's scenes");
}

static void add_wall(harness *run, double x, double y, double width, double height) {
    orr_body_def wall = orr_body_def_default();
    wall.shape = ORR_BOX;
    wall.type = ORR_STATIC;
    wall.pos = (orr_pos){x, y};
    wall.size = (orr_vec2){(float)width, (float)height};
    run->bodies[run->body_count++] = wall;
}

static void add_walls(harness *run, orr_bounds bounds) {
    const double t = wall_thickness;
    const orr_pos middle = {(bounds.min.x + bounds.max.x) / 2, (bounds.min.y + bounds.max.y) / 2};
    const double width = bounds.max.x - bounds.min.x + 2 * t;
    const double height = bounds.max.y - bounds.min.y + 2 * t;
    if (!(bounds.open & ORR_WALL_LEFT)) add_wall(run, bounds.min.x - t / 2, middle.y, t, height);
    if (!(bounds.open & ORR_WALL_RIGHT)) add_wall(run, bounds.max.x + t / 2, middle.y, t, height);
    if (!(bounds.open & ORR_WALL_BOTTOM)) add_wall(run, middle.x, bounds.min.y - t / 2, width, t);
    if (!(bounds.open & ORR_WALL_TOP)) add_wall(run, middle.x, bounds.max.y + t / 2, width, t);
}

/// In Orrery a body that is not dynamic has the friction of its contacts, or else leaves that to the body that touches
/// it. This gives it the friction whose geometric mean with that of the scene's last dynamic body comes to the same.
static void spell_out_materials(harness *run) {
    float friction = ORR_FRICTION_DEFAULT;
    float restitution = 0.0f;
    for (uint32_t i = 0; i < run->body_count; i++) {
        orr_body_def *body = &run->bodies[i];
        if (body->type != ORR_DYNAMIC) continue;
        friction = body->friction = body->friction == ORR_UNSET ? ORR_FRICTION_DEFAULT : body->friction;
        restitution = body->restitution = body->restitution == ORR_UNSET ? 0.0f : body->restitution;
    }
    for (uint32_t i = 0; i < run->body_count; i++) {
        orr_body_def *body = &run->bodies[i];
        if (body->type == ORR_DYNAMIC) continue;
        body->friction = body->friction == ORR_UNSET ? friction : body->friction * body->friction / friction;
        if (body->restitution == ORR_UNSET) body->restitution = restitution;
    }
}

/// Removes the walls, since the engine would otherwise move a body that has sunk into one before it is measured.
static void take_down_walls(orr_world *world) {
    orr_settings settings = orr_world_settings(world);
    settings.bounds.enabled = false;
    orr_status status;
    ORR_WITH_ROOM(status, world, orr_world_configure(world, &settings));
    require(status == ORR_OK, orr_status_text(status));
}

harness harness_open(int argc, char **argv) {
    harness run = {0};
    require(argc == 2 || argc == 3, "the arguments are SCENE[:SIZE] [TICKS]");
    run.scenario = find_any_scenario(argv[1], &run.size);
    require(run.scenario != NULL, "there is no such scene, or not of that size");
    run.ticks = argc == 3 ? strtol(argv[2], NULL, 10) : run.scenario->ticks;
    require(run.ticks > 0, "TICKS must be a whole number above 0");

    const orr_world_def def = orr_world_def_default();
    orr_status status = orr_world_create(&def, &run.world);
    if (status == ORR_OK) status = run.scenario->build(run.world, run.size);
    require(status == ORR_OK, orr_status_text(status));

    const orr_settings settings = orr_world_settings(run.world);
    run.gravity = settings.gravity;
    run.sleep = settings.sleep;
    run.quality.starting_energy = orr_world_totals(run.world).kinetic;
    run.measured_count = orr_world_counts(run.world).bodies;
    run.link_count = orr_world_counts(run.world).links;
    run.bodies = calloc(run.measured_count + WALLS_MAX, sizeof *run.bodies);
    run.asleep = calloc(run.measured_count + WALLS_MAX, sizeof *run.asleep);
    run.states = calloc(run.measured_count, sizeof *run.states);
    run.links = calloc(run.link_count + 1, sizeof *run.links);
    require(run.bodies && run.asleep && run.states && run.links, "out of memory");

    read_scene(&run);
    if (settings.bounds.enabled) add_walls(&run, settings.bounds);
    spell_out_materials(&run);
    take_down_walls(run.world);
    return run;
}

bool harness_measures_tick(const harness *run, long tick) {
    return scenario_measures_tick(run->scenario, tick, run->ticks);
}

void harness_time_tick(harness *run, long tick, double seconds) {
    run->ms_a_tick += 1e3 * seconds * scenario_tick_weight(run->scenario, tick, run->ticks);
}

void harness_measure(harness *run) {
    orr_status status = ORR_OK;
    for (uint32_t i = 0; i < run->measured_count && status == ORR_OK; i++) {
        const body_state state = run->states[i];
        orr_body_def body;
        status = orr_body_get(run->world, i + 1, &body, NULL);
        if (status != ORR_OK || body.type == ORR_STATIC) continue;
        body.pos = (orr_pos){state.x, state.y};
        body.angle = (float)state.angle;
        body.vel = (orr_vec2){(float)state.vx, (float)state.vy};
        body.spin = (float)state.spin;
        ORR_WITH_ROOM(status, run->world, orr_body_set(run->world, i + 1, &body));
    }
    if (status == ORR_OK) status = run->scenario->measure(run->world, run->size, &run->quality);
    if (status == ORR_BAD_VALUE) run->blew_up = true;
    require(status == ORR_OK || status == ORR_BAD_VALUE, orr_status_text(status));
}

void harness_close(harness *run) {
    printf("{\"ms\":%.5f,\"quality\":{", run->ms_a_tick);
    for (int i = 0, printed = 0; i < FIGURES_MAX; i++) {
        if (!run->scenario->figure_names[i]) continue;
        const double figure = run->quality.figures[i];
        printf("%s\"%s\":", printed++ > 0 ? "," : "", run->scenario->figure_names[i]);
        printf(run->blew_up || !isfinite(figure) ? "null" : "%.6g", figure);
    }
    puts("}}");
    orr_world_destroy(run->world);
    free(run->bodies);
    free(run->states);
    free(run->links);
    free(run->asleep);
}
