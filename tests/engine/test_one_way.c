// A one-way ledge holds a body once it has been clear above the surface, and otherwise does not touch it.
#include "support/floors.h"

/// The law leaves open what happens within this distance of the surface.
#define DOUBT 5e-3

/// The cases keep this far from the surface, which allows for a peak that falls between two ticks.
#define SURE (DOUBT + 1e-3)

/// On a slope, the solid side is either the ledge's own top or the world's up.
static floor_plan draw_ledge(double from, double to, double seam, double top) {
    floor_plan ledge = draw_floor(LEDGE_FLOORS, from, to, seam);
    const bool plumb = frame_tilt() != 0 && fabs(frame_tilt()) < 0.6 && draw_flag("solid_side_plumb");
    // Tilted, the teeth under a concave ledge face the world's up, and are surfaces too.
    const orr_pos up = turned((orr_pos){0, 1}, plumb && ledge.kind != FLOOR_CONCAVE ? -frame_tilt() : 0);
    ledge.def.one_way = (orr_vec2){(float)up.x, (float)up.y};
    ledge.def.pos.y = top;
    return ledge;
}

enum { FLIGHT_TICKS = 130 };

/// A jump with nothing in the way.
typedef struct flight {
    pose at[FLIGHT_TICKS + 1];
    double peak; ///< The greatest height of the body's lowest point.
    int peak_tick, ticks;
    double from, to; ///< The range of x that it could cover.
} flight;

static double foot_of(const figure *shape, pose at) {
    return at.y - depth_of(shape, at.angle);
}

static const flight *draw_jump(const figure *shape, orr_body_def *def) {
    const double vx = draw_or_zero("vx", -6, 6);
    *def = moving(*def, vx, draw_in("vy", 1, 7));
    flight *path = case_memory(1, sizeof *path);
    path->ticks = (int)(def->vel.y / -frame_gravity().y / DT) + 75;
    path->peak = -INFINITY;
    orr_world *world = case_world(true);
    const orr_body_id id = place(world, *def);
    for (int tick = 0; tick <= path->ticks; tick++) {
        const pose now = path->at[tick] = pose_of(world, id);
        if (foot_of(shape, now) > path->peak) {
            path->peak = foot_of(shape, now);
            path->peak_tick = tick;
        }
        const double slide = frame_gravity().x * pow(tick * DT, 2) / 2;
        path->from = fmin(path->from, fmin(now.x, slide) - 2 * shape->radius - 0.1);
        path->to = fmax(path->to, fmax(now.x, slide) + 2 * shape->radius + 0.1);
        advance(world, 1);
    }
    return path;
}

/// Draws a ledge with a seam under the peak of the jump.
static floor_plan draw_ledge_for(const flight *path, const figure *shape, double top) {
    return draw_ledge(path->from, path->to, path->at[path->peak_tick].x + draw_or_zero("seam", -1, 1) * shape->radius,
                      top);
}

static void require_free_flight(orr_world *world, orr_body_id id, const flight *path, int ticks) {
    for (int tick = 1; tick <= ticks; tick++) {
        advance(world, 1);
        const pose now = pose_of(world, id);
        require_near(now.vx, path->at[tick].vx, 1e-3);
        require_near(now.vy, path->at[tick].vy, 1e-3);
        require_near(now.spin, path->at[tick].spin, 1e-3);
        require_near(now.y, path->at[tick].y, 1e-3);
    }
}

static void jump_that_falls_short_is_not_touched(void) {
    draw_frame(draw_or_zero("slope", -0.5, 0.5));
    const figure *shape = draw_figure("body", ANY_FIGURE, 0.05, 5);
    orr_body_def def = draw_body(shape);
    def.angle += (float)draw_or_zero("turn", -PI, PI);
    def.restitution = (float)draw_or_zero("restitution", 0, 1);
    def.fixed_rotation = draw_flag("fixed_rotation");
    if (!def.fixed_rotation) def.spin = (float)draw_or_zero("spin", -5, 5);
    const flight *path = draw_jump(shape, &def);
    // Between two ticks a spinning body can lift its lowest point by this much.
    const double unseen = fabs((double)def.spin) * shape->radius * DT / 2;
    const double top = path->peak + unseen + draw_scale("short_by", SURE, 2 * shape->radius + 0.3);
    const floor_plan ledge = draw_ledge_for(path, shape, top);
    orr_world *world = case_world(true);
    require_free_flight(world, place_on_floor(world, &ledge, def), path, path->ticks);
}

static void jump_that_clears_the_ledge_lands_on_it(void) {
    draw_frame(draw_or_zero("slope", -0.5, 0.5));
    const figure *shape = draw_figure("body", ANY_FIGURE, 0.05, 5);
    orr_body_def def = draw_body(shape);
    draw_stance(shape, &def);
    def.friction = (float)draw_or_zero("friction", 0, 0.4);
    const flight *path = draw_jump(shape, &def);
    const double rise = path->peak - foot_of(shape, path->at[0]);
    const double top = path->peak - draw_scale("clear_by", SURE, fmin(1, rise - SURE));
    const floor_plan ledge = draw_ledge_for(path, shape, top);
    orr_world *world = case_world(true);
    const orr_body_id id = place_on_floor(world, &ledge, def);
    require_free_flight(world, id, path, path->peak_tick);
    advance(world, 60);
    const pose end = pose_of(world, id);
    require_near(foot_of(shape, end), top, DOUBT);
    if (def.friction == 0) require_near(end.vx, path->at[path->peak_tick + 60].vx, 0.03);
}

// The ledges are closer than the body is tall, so it comes to rest with some of them through it.
static void jump_through_a_ladder_lands_on_the_highest_rung_that_it_cleared(void) {
    draw_frame(0);
    const figure *shape = draw_figure("body", ANY_FIGURE, 0.2, 5);
    orr_body_def def = draw_body(shape);
    draw_stance(shape, &def);
    const flight *path = draw_jump(shape, &def);
    const double spacing = draw_scale("spacing", 0.1, 0.6 * shape->height);
    const double top = path->peak - draw_in("clear_by", SURE, fmin(1, spacing - SURE));
    orr_shape_def rungs[5];
    orr_body_def defs[COUNT(rungs)];
    const bool thin = draw_flag("segments");
    const orr_vec2 ends[] = {{(float)path->from, 0}, {(float)path->to, 0}};
    for (int i = 0; i < (int)COUNT(rungs); i++) {
        defs[i] = thin ? static_points(ORR_SEGMENT, ends, 2)
                       : static_box((path->from + path->to) / 2, -0.025, path->to - path->from, 0.05);
        defs[i].pos.y += top + (i - 1) * spacing;
        defs[i].one_way.y = 1;
        rungs[i] = orr_shape_def_default();
        rungs[i].shape = defs[i].shape;
        rungs[i].pos = (orr_vec2){(float)defs[i].pos.x, (float)defs[i].pos.y};
        rungs[i].size = defs[i].size;
        rungs[i].points = defs[i].points;
        rungs[i].point_count = defs[i].point_count;
        rungs[i].own = ORR_OWN_ONE_WAY;
        rungs[i].one_way.y = 1;
    }
    orr_world *world = case_world(true);
    if (draw_flag("one_body")) {
        orr_body_def ladder = static_points(ORR_COMPOUND, NULL, 0);
        ladder.shapes = rungs;
        ladder.shape_count = COUNT(rungs);
        place(world, ladder);
    } else {
        orr_body_id ids[COUNT(defs)];
        place_all(world, defs, COUNT(defs), ids);
    }
    const orr_body_id id = place(world, def);
    require_free_flight(world, id, path, path->peak_tick);
    advance(world, 60);
    require_near(foot_of(shape, pose_of(world, id)), top, DOUBT);
}

static void body_that_falls_from_above_is_held_at_any_speed(void) {
    draw_frame(0);
    const figure *shape = draw_figure("body", ANY_FIGURE, 0.05, 5);
    orr_body_def def = draw_body(shape);
    const bool tumbling = draw_flag("tumbling");
    if (tumbling) def.angle = (float)draw_in("turn", -PI, PI);
    if (!tumbling) draw_stance(shape, &def);
    def.friction = 0;
    const double speed = draw_scale("speed", 0.1, 300);
    const double lift = speed * draw_or_zero("lift_share", 0, 1);
    def.pos.y = depth_of(shape, def.angle) + SURE + speed * DT * draw_in("ticks_away", 0, 3);
    const double span = 3 * shape->radius;
    floor_plan ledge = draw_ledge(-span, span, draw_or_zero("seam", -1, 1) * shape->radius, 0);
    if (lift > 0) ledge.def = moving(ledge.def, 0, lift);
    orr_world *world = case_world(true);
    const orr_body_id id = place_on_floor(world, &ledge, moving(def, 0, lift - speed));
    for (int tick = 1; tick <= 40; tick++) {
        advance(world, 1);
        require_above(pose_of(world, id).y, lift * tick * DT);
    }
    if (!tumbling) require_near(foot_of(shape, pose_of(world, id)), lift * 40 * DT, DOUBT);
}

static void require_steady(orr_world *world, orr_body_id id, orr_body_def start, int ticks) {
    advance(world, ticks);
    const pose now = pose_of(world, id);
    require_near(now.vx, start.vel.x, 1e-3);
    require_near(now.vy, start.vel.y, 1e-3);
    require_near(now.spin, start.spin, 1e-3);
}

static void shot_from_below_is_not_touched(void) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    const figure *shape = draw_figure("body", ANY_FIGURE, 0.05, 5);
    orr_body_def def = draw_body(shape);
    def.angle += (float)draw_or_zero("turn", -PI, PI);
    def.restitution = (float)draw_or_zero("restitution", 0, 1);
    const double vy = draw_scale("vy", 2, 300);
    const double slant = draw_or_zero("slant", -1, 1);
    const double ledge_vy = -vy * draw_or_zero("ledge_share", 0, 1);
    const double span = 2 * shape->radius + 2;
    floor_plan ledge = draw_ledge(-span, span, draw_or_zero("seam", -1, 1) * shape->radius, 0);
    if (ledge_vy < 0) ledge.def = moving(ledge.def, 0, ledge_vy);
    def.pos.y = -ledge.thickness - shape->radius - vy * DT * draw_in("ticks_away", 0, 2);
    def.pos.x = def.pos.y * slant;
    def = moving(def, vy * slant, vy + ledge_vy);
    orr_world *world = case_world(false);
    require_steady(world, place_on_floor(world, &ledge, def), def, 3 + (int)((shape->radius - def.pos.y) / (vy * DT)));
}

// The body's foremost point is below the surface, so no part of it is ever over the ledge and clear of it.
static void body_that_comes_in_at_the_end_is_not_touched(void) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    const figure *shape = draw_figure("body", ANY_FIGURE, 0.05, 5);
    orr_body_def def = draw_body(shape);
    const double direction = draw_sign("direction");
    const double speed = draw_scale("speed", 1, 300);
    const floor_plan ledge = draw_ledge(-1, 1, 0, 0);
    const double end = (direction > 0 ? -ledge.left : right_end_of(&ledge)) + 0.2 * ledge.pitch;
    def.pos.x = -direction * (end + shape->radius + speed * DT * draw_in("ticks_away", 0, 2));
    def.pos.y = -farthest(shape, def.angle, direction, -1e-4).y - draw_scale("below_by", SURE, shape->height);
    def = moving(def, direction * speed, 0);
    orr_world *world = case_world(false);
    const int ticks = (int)fmin(120, 2 + 2 * fabs(def.pos.x) / (speed * DT));
    require_steady(world, place_on_floor(world, &ledge, def), def, ticks);
}

static void body_stays_on_a_ledge_as_it_sleeps_wakes_and_slides(void) {
    draw_frame(draw_or_zero("slope", -0.5, 0.5));
    const figure *shape = draw_figure("body", ANY_FIGURE, 0.05, 5);
    orr_body_def def = draw_body(shape);
    draw_stance(shape, &def);
    def.friction = 0;
    def.pos.y = depth_of(shape, def.angle) + draw_or_zero("gap", 0, 0.01);
    const double direction = draw_sign("direction");
    const double vx = direction * draw_scale("speed", 0.2, 50);
    const double span = 2 * shape->radius + fabs(vx) + fabs(frame_gravity().x);
    const floor_plan ledge = draw_ledge(-span, span, vx * draw_or_zero("seam_ahead", 0, 0.3), 0);
    orr_world *world = case_world(true);
    const orr_body_id id = place_on_floor(world, &ledge, def);
    if (frame_tilt() == 0 && draw_flag("asleep")) advance_to_sleep(world, 2);
    const bool driven = draw_flag("driven");
    for (int tick = 0; tick < 50; tick++) {
        const double expected = vx + frame_gravity().x * tick * DT;
        if (tick == 0 || driven) set_velocity(world, id, expected, pose_of(world, id).vy);
        advance(world, 1);
        const pose now = pose_of(world, id);
        require_near(now.vx, expected + frame_gravity().x * DT, 0.01 * fabs(vx) + 0.02);
        if (tick > 5) require_near(foot_of(shape, now), 0, DOUBT);
    }
}

// Having once been held gives no right to be held again.
static void body_moved_under_the_ledge_that_held_it_must_clear_it_again(void) {
    draw_frame(0);
    const figure *shape = draw_figure("body", ANY_FIGURE, 0.05, 5);
    orr_body_def start = draw_body(shape);
    draw_stance(shape, &start);
    start.pos.y = depth_of(shape, start.angle) + SURE;
    const double span = 2 * shape->radius;
    const floor_plan ledge = draw_ledge(-span, span, draw_or_zero("seam", -1, 1) * shape->radius, 0);
    orr_world *world = case_world(true);
    const orr_body_id id = place_on_floor(world, &ledge, start);
    advance(world, draw_flag("asleep") ? 90 : 20);
    require_near(foot_of(shape, pose_of(world, id)), 0, DOUBT);
    const double down = 2 * shape->radius + ledge.thickness + 0.05;
    const double vy = sqrt(2 * G * (down - draw_scale("short_by", SURE, shape->radius)));
    EDIT(world, id, (def.pos.y -= down, def.vel.y = (float)vy));
    const int ticks = (int)(2 * vy / (G * DT));
    advance(world, ticks);
    require_near(pose_of(world, id).vy, vy - ticks * G * DT, 0.02);
}

int main(void) {
    const law laws[] = {
        LAW(jump_that_falls_short_is_not_touched, 1200),
        LAW(jump_that_clears_the_ledge_lands_on_it, 800),
        LAW(jump_through_a_ladder_lands_on_the_highest_rung_that_it_cleared, 400),
        LAW(body_that_falls_from_above_is_held_at_any_speed, 800),
        LAW(shot_from_below_is_not_touched, 800),
        LAW(body_that_comes_in_at_the_end_is_not_touched, 800),
        LAW(body_stays_on_a_ledge_as_it_sleeps_wakes_and_slides, 600),
        LAW(body_moved_under_the_ledge_that_held_it_must_clear_it_again, 300),
    };
    return SWEEP_LAWS(laws);
}
