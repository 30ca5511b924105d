#include "harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { WALLS_MAX = 4 };
static const double wall_thickness = 10.0; // m. Thick, so that no engine loses a ball through it.

_Noreturn void give_up(const char *complaint) {
    fprintf(stderr, "compare: %s\n", complaint);
    exit(EXIT_FAILURE);
}

static void read_bodies(contest *match) {
    for (uint32_t i = 0; i < match->judged_count; i++) {
        orr_body_def *body = &match->bodies[match->body_count++];
        require(orr_body_get(match->world, i + 1, body, NULL) == ORR_OK, "the scene's body ids have a gap");
        require(body->shape == ORR_CIRCLE || body->shape == ORR_BOX || body->shape == ORR_PARTICLE,
                "the peers are given only circles, boxes and particles");
        require(body->type != ORR_KINEMATIC, "the peers are given no kinematic bodies");
    }
}

static void read_rods(contest *match) {
    for (uint32_t i = 0; i < match->rod_count; i++) {
        orr_link_def *rod = &match->rods[i];
        require(orr_link_get(match->world, i + 1, rod, NULL, NULL) == ORR_OK, "the scene's link ids have a gap");
        require(rod->kind == ORR_ROD && rod->b != 0, "the peers are given only rods between two bodies");
    }
}

static void add_wall(contest *match, double x, double y, double width, double height) {
    orr_body_def wall = orr_body_def_default();
    wall.shape = ORR_BOX;
    wall.type = ORR_STATIC;
    wall.pos = (orr_pos){x, y};
    wall.size = (orr_vec2){(float)width, (float)height};
    match->bodies[match->body_count++] = wall;
}

static void add_walls(contest *match, orr_bounds bounds) {
    const double t = wall_thickness;
    const orr_pos middle = {(bounds.min.x + bounds.max.x) / 2, (bounds.min.y + bounds.max.y) / 2};
    const double width = bounds.max.x - bounds.min.x + 2 * t;
    const double height = bounds.max.y - bounds.min.y + 2 * t;
    if (!(bounds.open & ORR_WALL_LEFT)) add_wall(match, bounds.min.x - t / 2, middle.y, t, height);
    if (!(bounds.open & ORR_WALL_RIGHT)) add_wall(match, bounds.max.x + t / 2, middle.y, t, height);
    if (!(bounds.open & ORR_WALL_BOTTOM)) add_wall(match, middle.x, bounds.min.y - t / 2, width, t);
    if (!(bounds.open & ORR_WALL_TOP)) add_wall(match, middle.x, bounds.max.y + t / 2, width, t);
}

/// In Orrery a wall takes the material of what meets it. The dynamic bodies of a trial share one, so it goes to all.
static void spell_out_materials(contest *match) {
    float friction = 0.4f;
    float restitution = 0.0f;
    for (uint32_t i = 0; i < match->body_count; i++) {
        if (match->bodies[i].friction != ORR_UNSET) friction = match->bodies[i].friction;
        if (match->bodies[i].restitution != ORR_UNSET) restitution = match->bodies[i].restitution;
    }
    for (uint32_t i = 0; i < match->body_count; i++) {
        if (match->bodies[i].friction == ORR_UNSET) match->bodies[i].friction = friction;
        if (match->bodies[i].restitution == ORR_UNSET) match->bodies[i].restitution = restitution;
    }
}

/// Otherwise a body that has sunk into a wall would be moved before it is judged.
static void take_down_walls(orr_world *world) {
    orr_settings settings = orr_world_settings(world);
    settings.bounds.enabled = false;
    orr_status status;
    ORR_WITH_ROOM(status, world, orr_world_configure(world, &settings));
    require(status == ORR_OK, orr_status_text(status));
}

contest contest_open(int argc, char **argv) {
    contest match = {0};
    require(argc == 3, "the arguments are SCENE[:SIZE] TICKS");
    match.trial = find_trial(argv[1], &match.size);
    match.ticks = strtol(argv[2], NULL, 10);
    require(match.trial != NULL, "there is no such scene, or not of that size");
    require(match.ticks > 0, "TICKS must be a whole number above 0");

    const orr_world_def def = orr_world_def_default();
    orr_status status = orr_world_create(&def, &match.world);
    if (status == ORR_OK) status = match.trial->build(match.world, match.size);
    require(status == ORR_OK, orr_status_text(status));

    const orr_settings settings = orr_world_settings(match.world);
    match.gravity = settings.gravity;
    match.quality.starting_energy = orr_world_totals(match.world).kinetic;
    match.judged_count = orr_world_counts(match.world).bodies;
    match.rod_count = orr_world_counts(match.world).links;
    match.bodies = calloc(match.judged_count + WALLS_MAX, sizeof *match.bodies);
    match.states = calloc(match.judged_count, sizeof *match.states);
    match.rods = calloc(match.rod_count + 1, sizeof *match.rods);
    require(match.bodies && match.states && match.rods, "out of memory");

    read_bodies(&match);
    read_rods(&match);
    if (settings.bounds.enabled) add_walls(&match, settings.bounds);
    spell_out_materials(&match);
    take_down_walls(match.world);
    return match;
}

bool contest_judges_tick(const contest *match, long tick) {
    return match->trial->judged_throughout || tick == match->ticks;
}

void contest_judge(contest *match) {
    orr_status status = ORR_OK;
    for (uint32_t i = 0; i < match->judged_count && status == ORR_OK; i++) {
        const body_state state = match->states[i];
        orr_body_def body = match->bodies[i];
        body.pos = (orr_pos){state.x, state.y};
        body.angle = (float)state.angle;
        body.vel = (orr_vec2){(float)state.vx, (float)state.vy};
        body.spin = (float)state.spin;
        ORR_WITH_ROOM(status, match->world, orr_body_set(match->world, i + 1, &body));
    }
    if (status == ORR_OK) status = match->trial->judge(match->world, match->size, &match->quality);
    if (status == ORR_BAD_VALUE) match->blew_up = true;
    require(status == ORR_OK || status == ORR_BAD_VALUE, orr_status_text(status));
}

void contest_close(contest *match, double cpu_seconds_stepping) {
    printf("{\"ms\":%.5f,\"quality\":{", 1e3 * cpu_seconds_stepping / (double)match->ticks);
    for (int i = 0; i < FIGURES_MAX && match->trial->figure_names[i]; i++) {
        const double figure = match->quality.figures[i];
        printf("%s\"%s\":", i > 0 ? "," : "", match->trial->figure_names[i]);
        printf(match->blew_up || !isfinite(figure) ? "null" : "%.6g", figure);
    }
    puts("}}");
    orr_world_destroy(match->world);
    free(match->bodies);
    free(match->states);
    free(match->rods);
}
