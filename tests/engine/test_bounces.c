// Boxes that meet face to face bounce as balls do, within 2%.
#include "support/floors.h"

#define WITHIN 0.02

/// These figures are their own mirror images, and stand on a flat side or on two feet.
enum { SYMMETRIC = STEADY_FIGURES & ~ONLY(FIGURE_ELL), BOXES = BLOCKS | ONLY(FIGURE_PLANK) | ONLY(FIGURE_POST) };

static double draw_restitution(void) {
    return draw_flag("elastic") ? 1 : draw_or_zero("restitution", 0, 1);
}

// Faces that are out of line would set the boxes turning, so those boxes have their rotation fixed.
static void boxes_that_meet_face_to_face_follow_the_textbook(void) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    const figure *a = draw_figure("a", BOXES, 0.05, 5);
    orr_body_def defs[2] = {draw_body(a)};
    const figure *b = draw_figure("b", BOXES, 0.05, 5);
    defs[1] = draw_body(b);
    if (draw_flag("equal_masses")) defs[1].mass = defs[0].mass;
    const double e = draw_restitution();
    const double closing = draw_scale("closing", 0.2, 300);
    const double va = -closing * draw_or_zero("a_share", 0, 1);
    const double vb = va + closing;
    defs[0].restitution = (float)e;
    defs[0].friction = (float)draw_or_zero("friction", 0, 1);
    defs[0].fixed_rotation = defs[1].fixed_rotation = draw_flag("fixed_rotation");
    if (defs[0].fixed_rotation) defs[0].pos.x = draw_or_zero("offset", -0.35, 0.35) * (a->width + b->width);
    defs[0].pos.y = (a->height + b->height) / 2 + closing * DT * draw_in("ticks_away", 0, 4);
    defs[0].vel.y = (float)va;
    defs[1].vel.y = (float)vb;
    orr_world *world = case_world(false);
    orr_body_id ids[2];
    place_all(world, defs, 2, ids);
    advance(world, 10);
    const double ma = defs[0].mass;
    const double mb = defs[1].mass;
    const double centre = (ma * va + mb * vb) / (ma + mb);
    const pose after[] = {pose_of(world, ids[0]), pose_of(world, ids[1])};
    require_near(after[0].vy, centre + e * closing * mb / (ma + mb), WITHIN * closing);
    require_near(after[1].vy, centre - e * closing * ma / (ma + mb), WITHIN * closing);
    for (int i = 0; i < 2; i++) {
        require_near(after[i].vx, 0, WITHIN * closing);
        require_near(after[i].spin * (i ? b : a)->radius, 0, WITHIN * closing);
    }
}

static void momentum_is_kept_in_any_free_collision(void) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    orr_body_def defs[2];
    const double speed = draw_scale("speed", 0.5, 150);
    double scale = 0;
    double reach = 0;
    for (int i = 0; i < 2; i++) {
        const figure *shape = draw_figure(i ? "b" : "a", ANY_FIGURE, 0.05, 5);
        defs[i] = moving(draw_body(shape), i ? -speed : speed, 0);
        defs[i].angle += (float)draw_or_zero("turn", -PI, PI);
        defs[i].spin = (float)(draw_or_zero("spin_share", -1, 1) * fmin(30, speed / shape->radius));
        defs[i].restitution = (float)draw_or_zero("restitution", 0, 1);
        defs[i].pos.x = (i ? 1 : -1) * (shape->radius + speed * DT);
        defs[i].pos.y = draw_or_zero("offset", -0.2, 0.2) * fmin(shape->width, shape->height);
        scale += defs[i].mass * speed;
        reach += shape->radius;
    }
    orr_world *world = case_world(false);
    orr_body_id ids[2];
    place_all(world, defs, 2, ids);
    const orr_totals before = orr_world_totals(world);
    advance(world, 10 + (int)(reach / (2 * speed * DT)));
    require_near(orr_world_totals(world).momentum_x, before.momentum_x, 1e-5 * scale);
    require_near(orr_world_totals(world).momentum_y, before.momentum_y, 1e-5 * scale);
}

static floor_plan draw_floor_under(const figure *shape, uint32_t kinds) {
    const double span = shape->width + 0.1;
    return draw_floor(kinds, -span, span, draw_or_zero("seam", -0.6, 0.6) * shape->width);
}

/// Returns the height of the body's base at the top of its next bounce, or 0 if it does not rise in 5 s.
static double run_to_next_peak(orr_world *world, orr_body_id id, const figure *shape) {
    for (int tick = 0; pose_of(world, id).vy <= 0; tick++) {
        if (tick * DT > 5) return 0;
        advance(world, 1);
    }
    for (int tick = 0; tick * DT < 5 && pose_of(world, id).vy > 0; tick++) advance(world, 1);
    const pose now = pose_of(world, id);
    return now.y - shape->height / 2 + pow(now.vy - G / 480, 2) / (2 * G);
}

static void each_bounce_of_a_box_peaks_at_e_squared_of_the_last(void) {
    draw_frame(0);
    const figure *shape = draw_figure("box", BOXES, 0.05, 5);
    orr_body_def def = draw_body(shape);
    const double e = draw_in("restitution", 0.3, 0.95);
    double last = draw_scale("drop", 0.11 / (e * e), 10);
    def.restitution = (float)e;
    def.friction = (float)draw_or_zero("friction", 0, 1);
    def.fixed_rotation = draw_flag("fixed_rotation");
    def.pos.y = shape->height / 2 + last;
    const floor_plan floor = draw_floor_under(shape, ANY_FLOOR);
    orr_world *world = case_world(true);
    const orr_body_id id = place_on_floor(world, &floor, def);
    for (int bounce = 0; bounce < 8 && e * e * last > 0.1; bounce++) {
        const double peak = run_to_next_peak(world, id, shape);
        require_near(peak, e * e * last, WITHIN * e * e * last);
        last = peak;
    }
}

// A box that can turn stays flat only while all is exactly symmetric, so it is given only the world's own floor.
static void elastic_box_keeps_its_height_for_100_bounces(void) {
    draw_frame(0);
    const figure *shape = draw_figure("box", BOXES, 0.05, 5);
    orr_body_def def = draw_body(shape);
    const double drop = draw_scale("drop", 0.11, 3.5);
    def.restitution = 1;
    def.friction = 0;
    def.fixed_rotation = shape->kind == FIGURE_HALVES || draw_count("free_if_0", 0, 3) > 0;
    def.pos.y = shape->height / 2 + drop;
    const floor_plan floor = draw_floor_under(shape, def.fixed_rotation ? ANY_FLOOR : ONLY(FLOOR_BOUND));
    orr_world *world = case_world(true);
    const orr_body_id id = place_on_floor(world, &floor, def);
    for (int bounce = 0; bounce < 100; bounce++) require_near(run_to_next_peak(world, id, shape), drop, WITHIN * drop);
}

// The boxes cannot turn, so they always meet face to face.
static void swarm_of_boxes_keeps_its_energy(void) {
    enum { SIDE = 6 };
    draw_frame(0);
    const figure *shape = draw_figure("box", SHARP_BLOCKS, 0.05, 5);
    const double pitch = shape->width * draw_in("pitch", 1.5, 3);
    const double speed = draw_scale("speed", 1, 10);
    const double spread = 1 + draw_or_zero("mass_spread", 0, 9);
    rng source = {(uint64_t)draw_count("seed", 1, 9999)};
    orr_world *world = case_world(false);
    const orr_pos at = frame_origin();
    CONFIGURE(world, (settings.bounds = (orr_bounds){true, 0, at, {at.x + SIDE * pitch, at.y + SIDE * pitch}}));
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            orr_body_def def = shape->def;
            def.pos = (orr_pos){(column + 0.5) * pitch, (row + 0.5) * pitch};
            def.vel.x = (float)random_in(&source, -speed, speed);
            def.vel.y = (float)random_in(&source, -speed, speed);
            def.mass = (float)random_in(&source, 1, spread);
            def.restitution = 1;
            def.friction = 0;
            def.fixed_rotation = true;
            place(world, def);
        }
    }
    const double energy = energy_of(world);
    advance(world, 300);
    require_near(energy_of(world), energy, WITHIN * energy);
}

static void cradle_of_boxes_sends_out_as_many_as_came_in(void) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    const figure *shape = draw_figure("box", BOXES, 0.05, 5);
    orr_body_def defs[7] = {draw_body(shape)};
    const int count = draw_count("count", 3, COUNT(defs));
    const int incoming = draw_count("incoming", 1, 2);
    const double gap = draw_flag("touching") ? 0 : 1e-3;
    const double speed = draw_flag("at_2_m_s") ? 2 : draw_scale("speed", 0.5, 30);
    const double run_up = 0.01 + speed * DT * draw_in("ticks_away", 0, 5);
    defs[0].restitution = 1;
    defs[0].friction = 0;
    defs[0].fixed_rotation = frame_tilt() != 0 || draw_flag("fixed_rotation");
    for (int i = 0; i < count; i++) {
        defs[i] = defs[0];
        defs[i].pos.y = i * (shape->height + gap) - (i < incoming ? run_up : 0);
    }
    orr_world *world = case_world(false);
    orr_body_id ids[COUNT(defs)];
    place_all(world, defs, count, ids);
    if (draw_flag("asleep")) advance_to_sleep(world, 2);
    for (int i = 0; i < incoming; i++) set_velocity(world, ids[i], 0, speed);
    advance(world, 20);
    for (int i = 0; i < count; i++) {
        const pose now = pose_of(world, ids[i]);
        require_near(now.vy, i >= count - incoming ? speed : 0, WITHIN * speed);
        require_near(now.spin * shape->radius, 0, WITHIN * speed);
    }
}

static void body_dropped_flat_bounces_straight_to_the_end(void) {
    draw_frame(0);
    const figure *shape = draw_figure("body", draw_flag("a_box") ? BOXES : SYMMETRIC, 0.05, 5);
    orr_body_def def = draw_body(shape);
    if (ONLY(shape->kind) & BLOCKS && draw_flag("turned")) def.angle = (float)(draw_count("quarters", 1, 3) * PI / 2);
    def.restitution = (float)draw_in("restitution", 0, 0.85);
    def.friction = (float)draw_or_zero("friction", 0, 1);
    def.pos.y = depth_of(shape, def.angle) + draw_scale("drop", 0.05, 10);
    const floor_plan floor = draw_floor_under(shape, ANY_FLOOR);
    orr_world *world = case_world(true);
    const orr_body_id id = place_on_floor(world, &floor, def);
    // The bounces last (1 + e) / (1 - e) times as long as the fall, which is under 18 s.
    for (int tick = 0; tick * DT < 22 && !orr_world_asleep(world); tick++) {
        advance(world, 1);
        const pose now = pose_of(world, id);
        require_near(now.x, 0, 0.01);
        require_near(remainder(now.angle - def.angle, 2 * PI) * shape->radius, 0, 0.01);
    }
    require_near(pose_of(world, id).y, depth_of(shape, def.angle), 5e-3);
}

enum { MOST_BENEATH = 3 };

/// Drops the last of `defs` from its place by way of `drop` above it, and watches how far above theirs they all rise.
static void require_dead_stop(const floor_plan *floor, orr_body_def *defs, int count) {
    const double drop = draw_scale("drop", 0.1, 20);
    const int top = count - 1;
    orr_world *world = case_world(true);
    orr_body_id ids[MOST_BENEATH + 1] = {0};
    const bool settled = count > 1 && draw_flag("settled_first");
    const double last_stretch = fmin(drop, 0.5);
    const double resting_y = defs[top].pos.y;
    defs[top].pos.y += last_stretch;
    defs[top].vel.y = (float)-sqrt(2 * G * (drop - last_stretch));
    place_all_on_floor(world, floor, defs, settled ? top : count, ids);
    if (settled) {
        advance_to_sleep(world, 2);
        ids[top] = place(world, defs[top]);
    }
    advance(world, 1 + (int)((sqrt(2 * G * drop) + defs[top].vel.y) / (G * DT)));
    defs[top].pos.y = resting_y;
    for (int tick = 0; tick < 60; tick++) {
        advance(world, 1);
        for (int i = 0; i < count; i++) {
            const double rebound = pose_of(world, ids[i]).y - defs[i].pos.y;
            require_below(rebound, WITHIN * drop);
        }
    }
    require_near(pose_of(world, ids[top]).y, resting_y, 0.02);
}

static void inelastic_body_does_not_rebound_from_a_floor(void) {
    draw_frame(0);
    const figure *shape = draw_figure("body", ANY_FIGURE, 0.05, 5);
    orr_body_def def = draw_body(shape);
    draw_stance(shape, &def);
    def.pos.y = depth_of(shape, def.angle);
    const floor_plan floor = draw_floor(ANY_FLOOR, -2 * shape->radius, 2 * shape->radius, 0);
    require_dead_stop(&floor, &def, 1);
}

static void inelastic_body_does_not_rebound_from_lighter_ones(void) {
    draw_frame(0);
    const figure *block = draw_figure("beneath", BLOCKS, 0.05, 5);
    const int beneath = draw_flag("just_one") ? 1 : draw_count("count", 2, MOST_BENEATH);
    const double mass = draw_scale("mass", 1e-3, 10);
    const uint32_t kinds = BLOCKS | ONLY(FIGURE_CAPSULE) | ONLY(FIGURE_HEXAGON) | ONLY(FIGURE_TRIANGLE);
    const figure *shape = draw_figure("top", kinds, fmax(0.05, block->height / 2), fmin(5, 2 * block->width));
    orr_body_def defs[MOST_BENEATH + 1];
    for (int i = 0; i < beneath; i++) {
        defs[i] = block->def;
        defs[i].mass = (float)mass;
        defs[i].pos.y = (i + 0.5) * block->height;
    }
    defs[beneath] = shape->def;
    defs[beneath].mass = (float)(mass * draw_scale("ratio", 1, 100));
    defs[beneath].pos.x = draw_or_zero("offset", -0.15, 0.15) * block->width;
    defs[beneath].pos.y = beneath * block->height + shape->height / 2;
    const floor_plan floor = draw_floor_under(block, ANY_FLOOR);
    require_dead_stop(&floor, defs, beneath + 1);
}

int main(void) {
    const law laws[] = {
        LAW(boxes_that_meet_face_to_face_follow_the_textbook, 3000),
        LAW(momentum_is_kept_in_any_free_collision, 1200),
        LAW(each_bounce_of_a_box_peaks_at_e_squared_of_the_last, 400),
        LAW(elastic_box_keeps_its_height_for_100_bounces, 20),
        LAW(swarm_of_boxes_keeps_its_energy, 20),
        LAW(cradle_of_boxes_sends_out_as_many_as_came_in, 600),
        LAW(body_dropped_flat_bounces_straight_to_the_end, 500),
        LAW(inelastic_body_does_not_rebound_from_a_floor, 500),
        LAW(inelastic_body_does_not_rebound_from_lighter_ones, 500),
    };
    return SWEEP_LAWS(laws);
}
