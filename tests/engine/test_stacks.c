// Stacks stand and sleep, and light bodies bear heavy ones.
#include "support/floors.h"

enum { CUBES = 20 };

static floor_plan draw_floor_under(double width) {
    return draw_floor(ANY_FLOOR, -2 * width, 2 * width, draw_or_zero("seam", -0.6, 0.6) * width);
}

/// Builds a stack, runs it for at most `seconds`, and requires each cube to be where it would stand.
static orr_world *require_stack_to_stand(bool sleep, double seconds) {
    draw_frame(0);
    const double size = draw_scale("size", 0.05, 1);
    const figure *cube = make_figure(draw_kind("cube", BLOCKS), size, size);
    const int count = draw_flag("all_20") ? CUBES : draw_count("count", 5, CUBES);
    const double gap = draw_or_zero("gap", 0, 1e-3);
    const double jitter = size * draw_or_zero("jitter", 0, 0.03);
    const bool turned_cubes = draw_flag("turned");
    orr_body_def model = draw_body(cube);
    model.friction = (float)draw_in("friction", 0.2, 1);
    rng source = {(uint64_t)draw_count("seed", 1, 9999)};
    orr_body_def defs[CUBES] = {0};
    for (int i = 0; i < count; i++) {
        defs[i] = model;
        defs[i].pos = (orr_pos){random_in(&source, -jitter, jitter), (i + 0.5) * size + (i + 1) * gap};
        if (turned_cubes) defs[i].angle = (float)(random_below(&source, 4) * PI / 2);
    }
    const floor_plan floor = draw_floor_under(size);
    orr_world *world = case_world(true);
    CONFIGURE(world, settings.sleep = sleep);
    orr_body_id ids[CUBES];
    place_all_on_floor(world, &floor, defs, count, ids);
    advance_to_sleep(world, seconds);
    for (int i = count - 1; i >= 0; i--) {
        require_near(pose_of(world, ids[i]).x, defs[i].pos.x, 0.02);
        require_near(pose_of(world, ids[i]).y, (i + 0.5) * size, 0.02);
    }
    return world;
}

static void twenty_cubes_stand_and_sleep(void) {
    require_true(orr_world_asleep(require_stack_to_stand(true, 15)));
}

static void twenty_cubes_stand_with_sleep_off(void) {
    require_stack_to_stand(false, 15);
}

static void require_borne(const orr_body_def *defs, int count, double width) {
    const floor_plan floor = draw_floor_under(width);
    orr_world *world = case_world(true);
    orr_body_id ids[4] = {0};
    const bool load_comes_later = draw_flag("load_later");
    place_all_on_floor(world, &floor, defs, count - load_comes_later, ids);
    if (load_comes_later) {
        advance_to_sleep(world, 2);
        ids[count - 1] = place(world, defs[count - 1]);
    }
    advance_to_sleep(world, 5);
    for (int i = 0; i < count; i++) require_near(pose_of(world, ids[i]).y, defs[i].pos.y, 5e-3);
    advance_to_sleep(world, 5);
    require_true(orr_world_asleep(world));
    for (int i = 0; i < count; i++) require_near(pose_of(world, ids[i]).y, defs[i].pos.y, 5e-3);
}

static double draw_light_mass(double ratio) {
    return draw_flag("one_kilogram") ? 1 : draw_scale("light_mass", 1e-3, 1e3 / ratio);
}

/// These have a flat top and a base that is at least as wide.
enum { BEARERS = BLOCKS | ONLY(FIGURE_CAPSULE) | ONLY(FIGURE_HEXAGON) | ONLY(FIGURE_ARCH) | ONLY(FIGURE_TABLE) };

static void hundred_kilograms_on_one_sink_under_5_mm_and_sleep(void) {
    draw_frame(0);
    const figure *light = draw_figure("light", BEARERS, 0.05, 5);
    const uint32_t loads = BLOCKS | ONLY(FIGURE_CAPSULE) | ONLY(FIGURE_HEXAGON) | ONLY(FIGURE_TRIANGLE);
    const figure *heavy = draw_figure("heavy", loads, fmax(0.05, light->height / 3), fmin(5, 3 * light->width));
    orr_body_def defs[] = {light->def, heavy->def};
    defs[0].mass = (float)draw_light_mass(100);
    defs[0].pos.y = light->height / 2;
    defs[1].mass = 100 * defs[0].mass;
    defs[1].pos = (orr_pos){draw_or_zero("offset", -0.1, 0.1) * light->width, light->height + heavy->height / 2};
    require_borne(defs, 2, light->width);
}

static void heavy_ball_on_a_light_box_sinks_under_5_mm_and_sleeps(void) {
    draw_frame(0);
    const figure *light = draw_figure("light", BLOCKS, 0.05, 5);
    const figure *heavy = draw_figure("heavy", ONLY(FIGURE_CIRCLE), 0.05, 5);
    orr_body_def defs[] = {light->def, heavy->def};
    defs[0].mass = (float)draw_light_mass(100);
    defs[0].pos.y = light->height / 2;
    defs[1].mass = 100 * defs[0].mass;
    defs[1].pos.y = light->height + heavy->height / 2;
    require_borne(defs, 2, light->width);
}

static void heavy_beam_on_two_light_piers_sinks_under_5_mm_and_sleeps(void) {
    draw_frame(0);
    const figure *pier = draw_figure("pier", BEARERS, 0.05, 1);
    const double span = pier->width * draw_in("span", 1.2, 4);
    const figure *beam = make_figure(draw_kind("beam", BLOCKS), span + pier->width, pier->height);
    const double mass = draw_light_mass(100);
    orr_body_def defs[] = {pier->def, pier->def, beam->def};
    for (int i = 0; i < 2; i++) {
        defs[i].mass = (float)mass;
        defs[i].pos = (orr_pos){(i - 0.5) * span, pier->height / 2};
    }
    defs[2].mass = (float)(100 * mass);
    defs[2].pos.y = 1.5 * pier->height;
    require_borne(defs, 3, beam->width);
}

static void light_box_between_heavy_ones_sinks_under_5_mm_and_sleeps(void) {
    draw_frame(0);
    const figure *block = draw_figure("block", BLOCKS, 0.05, 5);
    const double mass = draw_light_mass(100);
    orr_body_def defs[3];
    for (int i = 0; i < 3; i++) {
        defs[i] = block->def;
        defs[i].mass = (float)(i == 1 ? mass : 100 * mass);
        defs[i].pos.y = (i + 0.5) * block->height;
    }
    require_borne(defs, 3, block->width);
}

// The light body may be squeezed out and the heavy one may topple. Only where they end is held against them.
static void light_body_never_ends_inside_one_1000_times_its_mass(void) {
    draw_frame(0);
    const bool boxes = draw_flag("boxes");
    const figure *light = draw_figure("light", boxes ? BLOCKS : ANY_FIGURE, 0.05, 5);
    const double least = fmin(light->width, light->height);
    const figure *heavy = draw_figure("heavy", boxes ? BLOCKS : ANY_FIGURE, least, 5);
    orr_body_def defs[] = {light->def, heavy->def};
    defs[0].mass = (float)draw_light_mass(1000);
    defs[0].friction = (float)draw_in("friction", 0, 1);
    defs[0].pos.y = light->height / 2;
    defs[1].mass = 1000 * defs[0].mass;
    defs[1].angle += (float)draw_or_zero("turn", -0.3, 0.3);
    defs[1].pos.x = draw_or_zero("offset", -0.4, 0.4) * heavy->width;
    defs[1].pos.y = light->height + depth_of(heavy, defs[1].angle) + draw_or_zero("drop", 0, 5);
    const double span = 4 * (light->radius + heavy->radius);
    const floor_plan floor = draw_floor(ANY_FLOOR, -span, span, 0);
    orr_world *world = case_world(true);
    orr_body_id ids[2];
    place_all_on_floor(world, &floor, defs, 2, ids);
    bool left_the_floor = false;
    for (int tick = 0; tick < 300 && !orr_world_asleep(world); tick++) {
        advance(world, 1);
        left_the_floor |= fabs(pose_of(world, ids[0]).x) > span - light->radius;
    }
    const double inside = fmin(least / 4, 0.05);
    const pose end = pose_of(world, ids[0]);
    require_below(overlap_of(light, end, heavy, pose_of(world, ids[1])), inside);
    if (!left_the_floor) require_above(end.y - depth_of(light, end.angle), -inside);
}

int main(void) {
    const law laws[] = {
        LAW(twenty_cubes_stand_and_sleep, 60),
        LAW(twenty_cubes_stand_with_sleep_off, 12),
        LAW(hundred_kilograms_on_one_sink_under_5_mm_and_sleep, 150),
        LAW(heavy_ball_on_a_light_box_sinks_under_5_mm_and_sleeps, 40),
        LAW(heavy_beam_on_two_light_piers_sinks_under_5_mm_and_sleeps, 40),
        LAW(light_box_between_heavy_ones_sinks_under_5_mm_and_sleeps, 40),
        LAW(light_body_never_ends_inside_one_1000_times_its_mass, 150),
    };
    return SWEEP_LAWS(laws);
}
