// Flat is flat: a floor or wall of many parts acts as one slab does.
#include "support/floors.h"

/// Heights agree within 5 mm, and velocities within 1% of the body's speed and 2 cm/s.
#define HEIGHT_WITHIN 5e-3
static double speed_within(double speed) {
    return 0.01 * fabs(speed) + 0.02;
}

/// A blow into the floor may also turn a thousandth of its speed along it.
static double speed_within_after(double speed, double blow) {
    return speed_within(speed) + 1e-3 * blow;
}

/// One body on a floor with seams, and the same body on a slab.
typedef struct twins {
    orr_world *seamed, *whole;
    orr_body_id on_seams, on_slab;
} twins;

static twins place_twins(floor_plan floor, orr_body_def def) {
    twins pair = {.seamed = case_world(true)};
    pair.on_seams = place_on_floor(pair.seamed, &floor, def);
    floor.kind = FLOOR_SLAB;
    pair.whole = case_world(true);
    pair.on_slab = place_on_floor(pair.whole, &floor, def);
    return pair;
}

static void advance_twins(const twins *pair) {
    advance(pair->whole, 1);
    advance(pair->seamed, 1);
}

static void require_alike(const twins *pair, const figure *shape, double speed) {
    const pose seamed = pose_of(pair->seamed, pair->on_seams);
    const pose slab = pose_of(pair->whole, pair->on_slab);
    const double within = speed_within(fmax(fabs(speed), hypot(slab.vx, slab.vy)));
    require_near(seamed.vx, slab.vx, within);
    require_near(seamed.vy, slab.vy, speed_within(fmax(1, fabs(slab.vy))));
    require_near(seamed.y, slab.y, HEIGHT_WITHIN + 0.01 * fmax(0, slab.y - depth_of(shape, slab.angle)));
    require_near(seamed.spin * shape->radius, slab.spin * shape->radius, within);
}

/// Draws a floor under all of a path from x = 0 that starts at `vx` and may be slowed, or sped up by the slope.
static floor_plan draw_floor_under(const figure *shape, double vx, int ticks, double seam) {
    const double time = ticks * DT;
    const double slide = frame_gravity().x * time * time / 2;
    const double margin = 3 * shape->radius + 0.1;
    return draw_floor(SEAMED_FLOORS, fmin(0, vx * time) + fmin(0, slide) - margin,
                      fmax(0, vx * time) + fmax(0, slide) + margin, seam);
}

/// The x of the foremost of the points that a body stands on, from its origin.
static double toe_of(const figure *shape, double angle, double vx) {
    return farthest(shape, angle, copysign(1e-4, vx), -1).x;
}

static double draw_velocity(double least, double most) {
    const double direction = draw_sign("direction");
    return direction * draw_scale("speed", least, most);
}

static void sliding_body_feels_no_seam(void) {
    draw_frame(draw_or_zero("slope", -0.6, 0.6));
    const figure *shape = draw_figure("body", ANY_FIGURE, 0.05, 5);
    orr_body_def def = draw_body(shape);
    draw_stance(shape, &def);
    def.friction = (float)draw_or_zero("friction", 0, 0.4);
    def.restitution = (float)draw_or_zero("restitution", 0, 1);
    def.rolling_resistance = 0;
    def.pos.y = depth_of(shape, def.angle);
    const double vx = draw_velocity(0.05, 300);
    const int ticks = fabs(vx) < 20 ? 50 : 15;
    // Slope and friction together slow it by less than g, so it reaches the first seam.
    const double ahead = draw_in("seam_ahead", 0, 1) * fmin(vx * vx / (2 * G), fabs(vx) * 4 * DT);
    const floor_plan floor = draw_floor_under(shape, vx, ticks, toe_of(shape, def.angle, vx) + copysign(ahead, vx));
    const twins pair = place_twins(floor, moving(def, vx, 0));
    for (int tick = 1; tick <= ticks; tick++) {
        advance_twins(&pair);
        require_alike(&pair, shape, vx);
        const pose now = pose_of(pair.seamed, pair.on_seams);
        require_near(now.y, def.pos.y, HEIGHT_WITHIN);
        if (def.friction == 0) require_near(now.vx, vx + frame_gravity().x * tick * DT, speed_within(vx));
    }
}

/// The last stretch of a fall, which ends with the body's toe at a seam or near one.
typedef struct landing {
    double speed, time, seam;
} landing;

static landing draw_landing(const figure *shape, orr_body_def *def) {
    const double vx = draw_flag("straight_down") ? 0 : draw_velocity(0.1, 50);
    const orr_pos gravity = frame_gravity();
    landing fall = {.speed = sqrt(-2 * gravity.y * draw_scale("drop", 0.01, 1000))};
    fall.time = fmin(fall.speed / -gravity.y, DT * draw_in("ticks_away", 1, 6));
    *def = moving(*def, vx, -fall.speed - gravity.y * fall.time);
    def->pos.y = depth_of(shape, def->angle) + (fall.speed + gravity.y * fall.time / 2) * fall.time;
    fall.seam = toe_of(shape, def->angle, vx) + (vx + gravity.x * fall.time / 2) * fall.time;
    const double side = draw_sign("seam_side");
    fall.seam += side * draw_scale("seam_off", 1e-4, 0.05 + fabs(vx) * DT);
    return fall;
}

static void landing_body_feels_no_seam(void) {
    draw_frame(draw_or_zero("slope", -0.6, 0.6));
    const figure *shape = draw_figure("body", ANY_FIGURE, 0.05, 5);
    orr_body_def def = draw_body(shape);
    draw_stance(shape, &def);
    def.friction = (float)draw_or_zero("friction", 0, 0.4);
    def.rolling_resistance = 0;
    const landing fall = draw_landing(shape, &def);
    // The rebound outlasts the case, so that the twins are not compared in the middle of a second bounce.
    if (fall.speed > 4) def.restitution = (float)draw_or_zero("restitution", 0.5, 1);
    const int ticks = (int)(fall.time / DT) + 15;
    const twins pair = place_twins(draw_floor_under(shape, def.vel.x, ticks, fall.seam), def);
    for (int tick = 1; tick <= ticks; tick++) {
        advance_twins(&pair);
        const pose now = pose_of(pair.seamed, pair.on_seams);
        if (def.friction == 0)
            require_near(now.vx, def.vel.x + frame_gravity().x * tick * DT, speed_within_after(def.vel.x, fall.speed));
    }
    require_alike(&pair, shape, fmax(fabs((double)def.vel.x), (0.1 + def.friction) * fall.speed));
    if (def.restitution == 0) require_near(pose_of(pair.seamed, pair.on_seams).y, depth_of(shape, def.angle), 5e-3);
}

// However it tumbles, a floor with no friction pushes it only along the normal.
static void tumbling_body_is_never_pushed_along_the_floor(void) {
    draw_frame(draw_or_zero("slope", -0.6, 0.6));
    const figure *shape = draw_figure("body", ANY_FIGURE, 0.05, 5);
    orr_body_def def = draw_body(shape);
    def.angle = (float)draw_in("turn", -PI, PI);
    def.spin = (float)draw_or_zero("spin", -10, 10);
    def.friction = 0;
    def.restitution = (float)draw_or_zero("restitution", 0, 1);
    const landing fall = draw_landing(shape, &def);
    const floor_plan floor = draw_floor_under(shape, def.vel.x, 60, fall.seam);
    orr_world *world = case_world(true);
    const orr_body_id id = place_on_floor(world, &floor, def);
    for (int tick = 1; tick <= 60; tick++) {
        advance(world, 1);
        const pose now = pose_of(world, id);
        require_near(now.vx, def.vel.x + frame_gravity().x * tick * DT, speed_within_after(def.vel.x, fall.speed));
        require_above(now.y, 0);
    }
}

enum { BY_SETTING, BY_PUSHING, BY_FORCE };

static int draw_steering(void) {
    static const char *const ways[] = {"set", "push", "force"};
    return draw_choice("steering", ways, 7);
}

// The surface is a wall on either side, a leaning wall or a ceiling, and has no friction to hold the body.
static void body_steered_into_a_wall_moves_freely_along_it(void) {
    const double side = draw_sign("side");
    draw_frame(side * (PI / 2 + draw_or_zero("lean", -0.5, PI / 2)));
    const figure *shape = draw_figure("body", ANY_FIGURE, 0.05, 5);
    orr_body_def def = draw_body(shape);
    draw_stance(shape, &def);
    def.friction = 0;
    def.pos.y = depth_of(shape, def.angle) + draw_or_zero("gap", 0, 0.1);
    const double vx = draw_or_zero("vx", -10, 10);
    const double into = draw_scale("into", 0.5, 30);
    const int steering = draw_steering();
    if (steering == BY_FORCE) def.force = to_world(0, -def.mass * (G + 5 * into));
    const double toe = toe_of(shape, def.angle, vx != 0 ? vx : frame_gravity().x);
    const floor_plan wall = draw_floor_under(shape, vx, 60, toe + draw_or_zero("seam", -0.2, 0.2));
    orr_world *world = case_world(true);
    const orr_body_id id = place_on_floor(world, &wall, moving(def, vx, 0));
    for (int tick = 1; tick <= 60; tick++) {
        const pose before = pose_of(world, id);
        if (steering == BY_SETTING) set_velocity(world, id, before.vx, -into);
        if (steering == BY_PUSHING)
            must(world, orr_body_push(world, id, to_world(0, -def.mass * (into + before.vy)), NULL, 0));
        advance(world, 1);
        const double expected = vx + frame_gravity().x * tick * DT;
        require_near(pose_of(world, id).vx, expected, speed_within_after(expected, into));
        require_above(pose_of(world, id).y, 0);
    }
}

static void body_driven_along_a_floor_feels_no_seam(void) {
    draw_frame(draw_or_zero("slope", -0.6, 0.6));
    const figure *shape = draw_figure("body", ANY_FIGURE, 0.05, 5);
    orr_body_def def = draw_body(shape);
    def.fixed_rotation = true;
    def.friction = (float)draw_or_zero("friction", 0, 1);
    def.gravity_scale = (float)(1 + draw_or_zero("extra_gravity", 0, 4));
    def.pos.y = depth_of(shape, def.angle);
    const double vx = draw_velocity(0.5, 20);
    const double seam = toe_of(shape, def.angle, vx) + vx * draw_or_zero("seam_ahead", 0, 0.05);
    const twins pair = place_twins(draw_floor_under(shape, vx, 60, seam), def);
    if (frame_tilt() == 0 && draw_flag("asleep")) {
        advance_to_sleep(pair.whole, 2);
        advance_to_sleep(pair.seamed, 2);
    }
    for (int tick = 0; tick < 50; tick++) {
        set_velocity(pair.whole, pair.on_slab, vx, pose_of(pair.whole, pair.on_slab).vy);
        set_velocity(pair.seamed, pair.on_seams, vx, pose_of(pair.seamed, pair.on_seams).vy);
        advance_twins(&pair);
        require_alike(&pair, shape, vx);
    }
}

// The load presses the sledge into the floor, where the corners of tiles lie in wait.
static void loaded_sledge_feels_no_seam(void) {
    draw_frame(0);
    const figure *shape = draw_figure("sledge", BLOCKS, 0.05, 5);
    const double vx = draw_velocity(0.2, 30);
    orr_body_def defs[2] = {moving(shape->def, vx, 0), moving(shape->def, vx, 0)};
    for (int i = 0; i < 2; i++) {
        defs[i].pos.y = (i + 0.5) * shape->height;
        defs[i].mass = i == 0 ? 1 : (float)draw_scale("load", 1, 100);
    }
    floor_plan floor = draw_floor_under(shape, vx, 60, toe_of(shape, 0, vx) + vx * draw_in("seam_ahead", 0, 0.5));
    floor.def.friction = 0;
    orr_world *world = case_world(true);
    orr_body_id ids[2];
    place_all_on_floor(world, &floor, defs, 2, ids);
    advance(world, 60);
    for (int i = 0; i < 2; i++) require_near(pose_of(world, ids[i]).vx, vx, speed_within(vx));
}

// What hides the seams must not hide a real edge.
static void step_of_a_centimetre_or_more_stops_a_sliding_block(void) {
    draw_frame(0);
    const figure *shape = draw_figure("block", SHARP_BLOCKS, 0.05, 5);
    orr_body_def def = draw_body(shape);
    def.fixed_rotation = true;
    def.friction = 0;
    const double vx = draw_velocity(0.5, 300);
    const double travel = vx * DT * draw_in("ticks_away", 1, 8);
    const double edge = toe_of(shape, 0, vx) + travel;
    const floor_plan floor = draw_floor_under(shape, vx, 10, edge);
    const double rise = draw_scale("rise", 0.01, 1);
    def.pos.y = shape->height / 2;
    orr_world *world = case_world(true);
    const orr_body_id id = place_on_floor(world, &floor, moving(def, vx, 0));
    place(world, static_box(edge + copysign(floor.pitch / 2, vx), rise - 0.5, floor.pitch, 1));
    advance(world, 40);
    require_near(pose_of(world, id).x, travel, 0.01);
    require_near(pose_of(world, id).y, def.pos.y, HEIGHT_WITHIN);
}

int main(void) {
    const law laws[] = {
        LAW(sliding_body_feels_no_seam, 1200),
        LAW(landing_body_feels_no_seam, 2000),
        LAW(tumbling_body_is_never_pushed_along_the_floor, 1000),
        LAW(body_steered_into_a_wall_moves_freely_along_it, 1000),
        LAW(body_driven_along_a_floor_feels_no_seam, 400),
        LAW(loaded_sledge_feels_no_seam, 300),
        LAW(step_of_a_centimetre_or_more_stops_a_sliding_block, 400),
    };
    return SWEEP_LAWS(laws);
}
