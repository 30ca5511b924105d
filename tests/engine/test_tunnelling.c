// Nothing passes through anything at up to 300 m/s, and what misses is not touched.
#include "support/floors.h"

#define TOP_SPEED 300.0

/// Bodies that are still this deep in each other, long after they met, are stuck.
#define STUCK 0.01

static double draw_speed(void) {
    return draw_flag("fast") ? draw_in("speed", 100, TOP_SPEED) : draw_scale("speed", 5, 100);
}

static void draw_material(orr_body_def *def) {
    def->restitution = (float)(draw_flag("elastic") ? 1 : draw_or_zero("restitution", 0, 1));
    def->friction = (float)draw_or_zero("friction", 0, 1);
}

static orr_body_def draw_turned_body(const figure *shape) {
    orr_body_def def = draw_body(shape);
    def.angle += (float)draw_or_zero("turn", -PI, PI);
    draw_material(&def);
    return def;
}

static const char *const type_names[] = {"dynamic", "static", "kinematic"};

static void shot_never_crosses_a_wall(void) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    const figure *shape = draw_figure("shot", ANY_FIGURE, 0.05, 5);
    orr_body_def def = draw_turned_body(shape);
    const double speed = draw_speed();
    const double slant = draw_or_zero("slant", -1.4, 1.4);
    const double wall_vy = speed * cos(slant) * draw_or_zero("wall_share", 0, 1);
    def.spin = (float)(draw_or_zero("spin_share", -1, 1) * fmin(100, speed / shape->radius));
    def.pos.y = 1.3 * shape->radius + speed * cos(slant) * DT * draw_in("ticks_away", 0, 2);
    def.pos.x = -def.pos.y * tan(slant);
    const double span = 12 * shape->radius + 0.1 * speed;
    floor_plan wall = draw_floor(ANY_FLOOR & ~(wall_vy > 0 ? ONLY(FLOOR_BOUND) : 0), -span, span,
                                 draw_or_zero("seam", -shape->radius, shape->radius));
    if (wall_vy > 0) wall.def = moving(wall.def, 0, wall_vy);
    orr_world *world = case_world(false);
    const orr_body_id id = place_on_floor(world, &wall, moving(def, speed * sin(slant), wall_vy - speed * cos(slant)));
    const int ticks = 30 + (int)fmin(60, shape->radius / (speed * cos(slant) * DT));
    double least_sunk = INFINITY;
    for (int tick = 1; tick <= ticks; tick++) {
        advance(world, 1);
        const pose now = pose_of(world, id);
        if (fabs(now.x) > span - shape->radius) return;
        const double above_wall = now.y - wall_vy * tick * DT;
        require_above(above_wall, 0);
        if (tick > ticks - 10) least_sunk = fmin(least_sunk, depth_of(shape, now.angle) - above_wall);
    }
    require_below(least_sunk, STUCK);
}

// The face is wider than the shot and neither can turn, so the impulse is along the line of flight.
static void shot_never_passes_through_a_moving_face(void) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    const figure *shape = draw_figure("shot", ANY_FIGURE, 0.05, 2);
    const double width = draw_scale("face", 3 * shape->radius, 5);
    const figure_kind kind = draw_kind("target", BLOCKS);
    const figure *face = make_figure(kind, width, draw_scale("target_thick", 0.05, 5));
    orr_body_def defs[2] = {draw_turned_body(shape)};
    defs[1] = draw_body(face);
    defs[1].friction = 0;
    defs[0].fixed_rotation = defs[1].fixed_rotation = true;
    const double speed = draw_speed();
    const double target_vy = draw_or_zero("target_vy", speed - TOP_SPEED, TOP_SPEED);
    const double closing = target_vy > speed ? speed + target_vy : speed;
    const double touching = face->height / 2 + depth_of(shape, defs[0].angle);
    defs[0].pos.x = draw_or_zero("offset", -1, 1) * (0.4 * width - shape->radius);
    defs[0].pos.y = touching + 0.002 + closing * DT * draw_in("ticks_away", 0, 3);
    defs[0] = moving(defs[0], 0, target_vy - closing);
    defs[1] = moving(defs[1], 0, target_vy);
    orr_world *world = case_world(false);
    orr_body_id ids[2];
    place_all(world, defs, 2, ids);
    for (int tick = 1; tick <= 30; tick++) {
        advance(world, 1);
        const double apart = pose_of(world, ids[0]).y - pose_of(world, ids[1]).y;
        require_above(apart, tick < 30 ? 0 : touching - STUCK);
    }
}

// Their middles are on course to meet. To get past, they must step aside by their thickness within their length.
static void bodies_on_course_to_meet_turn_each_other_aside(void) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    const figure *a = draw_figure("shot", ANY_FIGURE, 0.05, 5);
    orr_body_def defs[2] = {draw_turned_body(a)};
    const figure *b = draw_figure("target", ANY_FIGURE, 0.05, 5);
    defs[1] = draw_turned_body(b);
    defs[1].type = (orr_body_type)draw_choice("target_type", type_names, 7);
    const double speed = draw_speed();
    const double target_speed = defs[1].type == ORR_STATIC ? 0 : draw_or_zero("target_speed", 0, TOP_SPEED);
    const orr_pos target_vel = turned((orr_pos){target_speed, 0}, draw_in("heading", 0.5, PI));
    const orr_pos closing = {speed - target_vel.x, -target_vel.y};
    const double closing_speed = hypot(closing.x, closing.y);
    const double reach = a->radius + b->radius;
    const double time = reach / closing_speed + DT * draw_in("ticks_away", 0.01, 3);
    defs[0].pos = (orr_pos){-closing.x * time, -closing.y * time};
    defs[1].vel = (orr_vec2){(float)target_vel.x, (float)target_vel.y};
    orr_world *world = case_world(false);
    orr_body_id ids[2];
    place_all(world, defs, 2, ids);
    if (target_speed == 0 && draw_flag("asleep")) advance_to_sleep(world, 2);
    set_velocity(world, ids[0], speed, 0);
    double most_change = 0;
    double least_overlap = INFINITY;
    const int ticks = (int)(2 * time / DT) + 30;
    for (int tick = 1; tick <= ticks; tick++) {
        advance(world, 1);
        const pose shot = pose_of(world, ids[0]);
        const pose target = pose_of(world, ids[1]);
        most_change = fmax(most_change, hypot(shot.vx - target.vx - closing.x, shot.vy - target.vy - closing.y));
        if (tick > ticks - 5) least_overlap = fmin(least_overlap, overlap_of(a, shot, b, target));
    }
    const double thickness = fmin(a->width, a->height) + fmin(b->width, b->height);
    require_above(most_change, 0.05 * closing_speed * thickness / reach);
    require_below(least_overlap, STUCK);
}

enum { MOST_IN_ROW = 5 };

/// Fills `defs` with blocks in a row up the frame, from y = 0, with the top one last.
static void draw_row(orr_body_def *defs, int count, const figure *shape) {
    const double gap = draw_scale("gap", 1e-3, 2);
    for (int i = 0; i < count; i++) {
        defs[i] = shape->def;
        defs[i].pos.y = (i + 0.5) * shape->height + (i + 1) * gap;
    }
}

static void elastic_block_hands_its_speed_down_a_row(void) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    const figure *shape = draw_figure("block", BLOCKS, 0.05, 5);
    const int count = draw_count("count", 2, MOST_IN_ROW);
    const double speed = draw_speed();
    const float mass = draw_body(shape).mass;
    const bool fixed = frame_tilt() != 0 || draw_flag("fixed_rotation");
    orr_body_def defs[MOST_IN_ROW] = {0};
    draw_row(defs, count, shape);
    for (int i = 0; i < count; i++) {
        defs[i].mass = mass;
        defs[i].restitution = 1;
        defs[i].friction = 0;
        defs[i].fixed_rotation = fixed;
    }
    orr_world *world = case_world(false);
    orr_body_id ids[MOST_IN_ROW];
    place_all(world, defs, count, ids);
    if (draw_flag("asleep")) advance_to_sleep(world, 2);
    set_velocity(world, ids[count - 1], 0, -speed);
    advance(world, 4 + (int)((defs[count - 1].pos.y - (count - 0.5) * shape->height) / (speed * DT)));
    for (int i = 0; i < count; i++) require_near(pose_of(world, ids[i]).vy, i == 0 ? -speed : 0, 0.02 * speed);
}

static void struck_row_is_not_driven_through_itself_or_a_wall(void) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    const figure *shape = draw_figure("block", BLOCKS, 0.05, 5);
    const int count = draw_count("count", 2, MOST_IN_ROW);
    const double speed = draw_speed();
    orr_body_def defs[MOST_IN_ROW] = {0};
    draw_row(defs, count, shape);
    draw_material(&defs[0]);
    for (int i = 0; i < count; i++) {
        defs[i].mass = (float)draw_scale("mass", 0.1, 10);
        defs[i].restitution = defs[0].restitution;
        defs[i].friction = defs[0].friction;
        defs[i].fixed_rotation = true;
    }
    defs[count - 1].vel.y = (float)-speed;
    const floor_plan wall = draw_floor(ANY_FLOOR, -shape->width, shape->width, 0);
    orr_world *world = case_world(false);
    orr_body_id ids[MOST_IN_ROW];
    place_all_on_floor(world, &wall, defs, count, ids);
    for (int tick = 0; tick < 40; tick++) {
        advance(world, 1);
        for (int i = 0; i < count; i++)
            require_above(pose_of(world, ids[i]).y, i == 0 ? 0 : pose_of(world, ids[i - 1]).y);
    }
}

static void turning_bat_never_sweeps_through_a_body(void) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    const figure *shape = draw_figure("body", ANY_FIGURE, 0.05, 0.5);
    orr_body_def defs[2] = {draw_turned_body(shape)};
    const double arm = draw_in("arm", 1.8, 2.5);
    const figure *bat = make_figure(draw_kind("bat", BLOCKS | ONLY(FIGURE_CAPSULE)), 2 * arm, 0.05);
    defs[1] = bat->def;
    defs[1].type = (orr_body_type)draw_choice("bat_type", type_names, ONLY(ORR_DYNAMIC) | ONLY(ORR_KINEMATIC));
    defs[1].mass = 100 * defs[0].mass;
    defs[1].spin = (float)draw_scale("spin", 5, TOP_SPEED / arm);
    const double distance = draw_in("distance", 0.8, arm - 1.5 * shape->radius);
    defs[0].pos = turned((orr_pos){distance, 0}, draw_in("ahead", 0.6, 2.5));
    orr_world *world = case_world(false);
    orr_body_id ids[2];
    place_all(world, defs, 2, ids);
    for (int tick = 0; tick < 60; tick++) {
        advance(world, 1);
        const pose body = pose_of(world, ids[0]);
        const pose pivot = pose_of(world, ids[1]);
        const orr_pos seen_from_bat = turned((orr_pos){body.x - pivot.x, body.y - pivot.y}, -pivot.angle);
        if (hypot(seen_from_bat.x, seen_from_bat.y) > arm - shape->radius) return;
        require_above(seen_from_bat.y, 0);
    }
}

enum { CAGE_COMPOUND, CAGE_CAPSULES, CAGE_HOLED, CAGE_CHAIN, CAGE_SEGMENTS, CAGE_BOARDS, CAGE_KINDS };
enum { ANY_CAGE = ONLY(CAGE_KINDS) - 1, SOLID_CAGES = ONLY(CAGE_CHAIN) - 1, MOST_SIDES = 16 };

/// A regular polygon about the origin, whose walls lie outside a circle of radius `room`.
typedef struct cage {
    int kind, sides;
    double room, thickness;
} cage;

static cage draw_cage(uint32_t kinds, double least_room, double most_room) {
    static const char *const names[] = {"compound", "capsules", "holed", "chain", "segments", "boards"};
    cage drawn = {.kind = draw_choice("cage", names, kinds)};
    drawn.sides = draw_flag("square") ? 4 : draw_count("sides", 3, MOST_SIDES);
    drawn.room = draw_scale("room", least_room, most_room);
    drawn.thickness = drawn.kind == CAGE_CHAIN || drawn.kind == CAGE_SEGMENTS ? 0 : draw_scale("wall", 0.05, 0.5);
    return drawn;
}

/// The point that is `out` from the axis through the middle of a side, and `along` that side.
static orr_vec2 on_side(const cage *walls, int side, double out, double along) {
    const orr_pos point = turned((orr_pos){along, -out}, 2 * PI * side / walls->sides);
    return (orr_vec2){(float)point.x, (float)point.y};
}

/// Returns the id of one of the cage's bodies, which all have their origin on its axis.
static orr_body_id place_cage(orr_world *world, const cage *walls, orr_body_def def) {
    const double slope = tan(PI / walls->sides);
    const double outer = walls->room + walls->thickness;
    const double middle = walls->room + walls->thickness / 2;
    orr_vec2 inside[MOST_SIDES + 1];
    orr_vec2 outside[MOST_SIDES + 1];
    orr_shape_def shapes[MOST_SIDES];
    for (int i = 0; i <= walls->sides; i++) {
        inside[i] = on_side(walls, i % walls->sides, walls->room, walls->room * slope);
        outside[i] = on_side(walls, i % walls->sides, outer, outer * slope);
    }
    orr_body_id id = 0;
    for (int i = 0; i < walls->sides; i++) {
        shapes[i] = orr_shape_def_default();
        shapes[i].shape = walls->kind == CAGE_CAPSULES ? ORR_CAPSULE : ORR_BOX;
        shapes[i].pos = on_side(walls, i, middle, 0);
        shapes[i].angle = (float)(2 * PI * i / walls->sides);
        shapes[i].size = (orr_vec2){(float)(2 * outer * slope), (float)walls->thickness};
        shapes[i].length = (float)(2 * middle * slope);
        if (walls->kind == CAGE_CAPSULES) shapes[i].radius = (float)(walls->thickness / 2);
        if (walls->kind < CAGE_SEGMENTS) continue;
        const orr_vec2 board[] = {inside[i], inside[i + 1], outside[i + 1], outside[i]};
        orr_body_def side = def;
        side.shape = walls->kind == CAGE_SEGMENTS ? ORR_SEGMENT : ORR_POLYGON;
        side.points = board;
        side.point_count = walls->kind == CAGE_SEGMENTS ? 2 : 4;
        id = place(world, side);
    }
    if (walls->kind >= CAGE_SEGMENTS) return id;
    const orr_hole hole = {inside, walls->sides};
    if (walls->kind < CAGE_HOLED) {
        def.shape = ORR_COMPOUND;
        def.shapes = shapes;
        def.shape_count = walls->sides;
    } else {
        def.shape = walls->kind == CAGE_CHAIN ? ORR_CHAIN : ORR_POLYGON;
        def.points = outside;
        def.point_count = walls->sides;
        def.loop = walls->kind == CAGE_CHAIN;
        def.holes = def.loop ? NULL : &hole;
        def.hole_count = !def.loop;
    }
    return place(world, def);
}

static void run_caged(orr_world *world, const cage *walls, orr_body_id cage_id, const orr_body_id *ids, int count,
                      int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        advance(world, 1);
        const pose axis = pose_of(world, cage_id);
        for (int i = 0; i < count; i++) {
            const pose body = pose_of(world, ids[i]);
            const orr_pos arm = turned((orr_pos){body.x - axis.x, body.y - axis.y}, -axis.angle);
            const double off_side = remainder(atan2(arm.x, -arm.y), 2 * PI / walls->sides);
            const double beyond_wall = hypot(arm.x, arm.y) * cos(off_side) - walls->room - walls->thickness;
            require_below(beyond_wall, 0);
        }
    }
}

static void shoot_in_cage(uint32_t kinds, orr_body_type type) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    const figure *shape = draw_figure("shot", ANY_FIGURE, 0.05, 2);
    orr_body_def def = draw_turned_body(shape);
    const cage walls = draw_cage(kinds, fmax(0.5, 2 * shape->radius), 5);
    const double speed = draw_speed();
    const double heading = draw_flag("at_a_corner") ? PI / walls.sides : draw_or_zero("heading", -PI, PI);
    def = moving(def, speed * sin(heading), -speed * cos(heading));
    def.spin = (float)draw_or_zero("spin", -30, 30);
    orr_body_def cage_def = orr_body_def_default();
    cage_def.type = type;
    if (type == ORR_DYNAMIC) cage_def.mass = def.mass * (float)draw_scale("cage_mass_ratio", 0.1, 100);
    orr_world *world = case_world(draw_flag("gravity"));
    orr_body_id id = draw_flag("cage_last") ? place(world, def) : 0;
    const orr_body_id cage_id = place_cage(world, &walls, cage_def);
    if (id == 0) id = place(world, def);
    run_caged(world, &walls, cage_id, &id, 1, 40);
}

static void shot_never_leaves_a_static_cage(void) {
    shoot_in_cage(ANY_CAGE, ORR_STATIC);
}

static void shot_never_leaves_a_loose_cage(void) {
    shoot_in_cage(SOLID_CAGES, ORR_DYNAMIC);
}

// The load fills little of the drum, so nothing is crushed.
static void turn_drum(int count) {
    draw_frame(0);
    const cage walls = draw_cage(ANY_CAGE, count > 1 ? 1 : 0.5, 5);
    orr_body_def drum = orr_body_def_default();
    drum.type = ORR_KINEMATIC;
    const double direction = draw_sign("direction");
    drum.spin = (float)(direction * (draw_flag("full_speed") ? 20 : draw_in("spin", 2, 20)));
    orr_body_def defs[8];
    const double mass = draw_scale("mass", 1e-2, 1e2);
    const double phase = draw_in("phase", 0, 2 * PI);
    orr_body_def material = drum;
    draw_material(&material);
    for (int i = 0; i < count; i++) {
        defs[i] = draw_figure("load", ANY_FIGURE, 0.05, walls.room * (count > 1 ? 0.25 : 0.5))->def;
        defs[i].pos = turned((orr_pos){0.6 * walls.room, 0}, phase + 2 * PI * i / count);
        defs[i].mass = (float)(mass * (1 + i));
        defs[i].restitution = material.restitution;
        defs[i].friction = material.friction;
    }
    orr_world *world = case_world(true);
    orr_body_id ids[COUNT(defs)];
    const bool drum_last = draw_flag("drum_last");
    if (drum_last) place_all(world, defs, count, ids);
    const orr_body_id drum_id = place_cage(world, &walls, drum);
    if (!drum_last) place_all(world, defs, count, ids);
    run_caged(world, &walls, drum_id, ids, count, 240);
}

static void body_never_leaves_a_turning_drum(void) {
    turn_drum(1);
}

static void load_of_bodies_never_leaves_a_turning_drum(void) {
    turn_drum(draw_count("count", 2, 8));
}

static void require_untouched(const orr_world *world, orr_body_id id, orr_body_def start) {
    const pose now = pose_of(world, id);
    require_near(now.vx, start.vel.x, 1e-3);
    require_near(now.vy, start.vel.y, 1e-3);
    require_near(now.spin, start.spin, 1e-3);
}

/// Gives a spin to half of the bodies that turn about their origin, and returns how far the body can reach down.
static double draw_spin_and_reach(const figure *shape, orr_body_def *def) {
    if (ONLY(shape->kind) & (SHARP_BLOCKS | ONLY(FIGURE_PLANK) | ONLY(FIGURE_POST) | ONLY(FIGURE_CIRCLE)))
        def->spin = (float)draw_or_zero("spin", -50, 50);
    return def->spin != 0 ? shape->radius : depth_of(shape, def->angle);
}

static void shot_that_misses_by_a_centimetre_flies_on_untouched(void) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    const figure *a = draw_figure("shot", ANY_FIGURE, 0.05, 5);
    orr_body_def defs[2] = {draw_turned_body(a)};
    const figure *b = draw_figure("target", ANY_FIGURE, 0.05, 5);
    defs[1] = draw_turned_body(b);
    defs[1].type = (orr_body_type)draw_choice("target_type", type_names, 7);
    const double speed = draw_speed();
    const double drift = defs[1].type == ORR_STATIC ? 0 : draw_or_zero("drift", -100, 100);
    const double distance = a->radius + b->radius + speed * DT * draw_in("ticks_away", 0, 3);
    defs[0].pos = (orr_pos){-distance, farthest(b, defs[1].angle, 0, 1).y + 0.01 + draw_spin_and_reach(a, &defs[0])};
    defs[0].vel = (orr_vec2){(float)(speed - fabs(drift)), (float)drift};
    defs[1].vel = (orr_vec2){(float)-fabs(drift), (float)drift};
    orr_world *world = case_world(false);
    orr_body_id ids[2];
    place_all(world, defs, 2, ids);
    advance(world, 2 + (int)(2 * distance / (speed * DT)));
    for (int i = 0; i < 2; i++) require_untouched(world, ids[i], defs[i]);
}

static void shot_a_centimetre_above_a_floor_flies_on_untouched(void) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    const figure *shape = draw_figure("shot", ANY_FIGURE, 0.05, 5);
    orr_body_def def = draw_turned_body(shape);
    const double speed = draw_speed();
    const floor_plan floor = draw_floor(ANY_FLOOR, 0, 6 * speed * DT, 0);
    def.pos = (orr_pos){-shape->radius - speed * DT * draw_in("ticks_away", 0, 2), 0.01};
    def.pos.y += draw_spin_and_reach(shape, &def);
    def = moving(def, speed, 0);
    orr_world *world = case_world(false);
    const orr_body_id id = place_on_floor(world, &floor, def);
    advance(world, 10 + (int)(2 * shape->radius / (speed * DT)));
    require_untouched(world, id, def);
}

static void body_a_centimetre_behind_a_wall_feels_no_shot(void) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    const figure *shot = draw_figure("shot", ANY_FIGURE, 0.05, 5);
    orr_body_def defs[2] = {draw_turned_body(shot)};
    const figure *hidden = draw_figure("hidden", ANY_FIGURE, 0.05, 5);
    defs[1] = draw_turned_body(hidden);
    const double speed = draw_speed();
    const double span = 3 * (shot->radius + hidden->radius);
    const floor_plan wall = draw_floor(ONLY(FLOOR_SLAB) | ONLY(FLOOR_TILES) | ONLY(FLOOR_COMPOUND), -span, span, 0);
    defs[0].fixed_rotation = true;
    defs[0].pos.y = depth_of(shot, defs[0].angle) + speed * DT * draw_in("ticks_away", 0.01, 3);
    defs[0] = moving(defs[0], 0, -speed);
    defs[1].pos.y = -wall.thickness - 0.01 - farthest(hidden, defs[1].angle, 0, 1).y;
    orr_world *world = case_world(false);
    orr_body_id ids[2];
    place_all_on_floor(world, &wall, defs, 2, ids);
    advance(world, 10);
    require_untouched(world, ids[1], defs[1]);
}

// The crowd presses its outer bodies deep into the ring as they slide from one segment to the next.
static void crowd_that_races_round_a_ring_stays_in_it(void) {
    enum { POINTS = 180, BODIES = 120, LANES = 6 };
    draw_frame(0);
    const double room = draw_in("room", 8, 20);
    const double speed = draw_in("speed", 100, 250);
    orr_vec2 points[POINTS];
    for (int i = 0; i < POINTS; i++) {
        const orr_pos point = turned((orr_pos){room, 0}, 2 * PI * i / POINTS);
        points[i] = (orr_vec2){(float)point.x, (float)point.y};
    }
    orr_body_def ring = static_points(ORR_CHAIN, points, POINTS);
    ring.loop = true;
    ring.friction = 0;
    orr_world *world = case_world(false);
    place(world, ring);
    orr_body_def def = draw_figure("racer", BLOCKS | ONLY(FIGURE_CAPSULE), 0.3, 0.8)->def;
    orr_body_id ids[BODIES];
    for (int i = 0; i < BODIES; i++) {
        const double angle = floor((double)i / LANES) * 2.4 / room;
        def.pos = turned((orr_pos){room - 0.6 - 0.85 * (i % LANES), 0}, angle);
        ids[i] = place(world, moving(def, -speed * sin(angle), speed * cos(angle)));
    }
    for (int tick = 0; tick < 40; tick++) {
        advance(world, 1);
        for (int i = 0; i < BODIES; i++) require_below(hypot(pose_of(world, ids[i]).x, pose_of(world, ids[i]).y), room);
    }
}

int main(void) {
    const law laws[] = {
        LAW(shot_never_crosses_a_wall, 2000),
        LAW(shot_never_passes_through_a_moving_face, 2000),
        LAW(bodies_on_course_to_meet_turn_each_other_aside, 2000),
        LAW(elastic_block_hands_its_speed_down_a_row, 800),
        LAW(struck_row_is_not_driven_through_itself_or_a_wall, 600),
        LAW(turning_bat_never_sweeps_through_a_body, 800),
        LAW(shot_never_leaves_a_static_cage, 600),
        LAW(shot_never_leaves_a_loose_cage, 400),
        LAW(body_never_leaves_a_turning_drum, 300),
        LAW(load_of_bodies_never_leaves_a_turning_drum, 60),
        LAW(shot_that_misses_by_a_centimetre_flies_on_untouched, 3000),
        LAW(shot_a_centimetre_above_a_floor_flies_on_untouched, 1000),
        LAW(body_a_centimetre_behind_a_wall_feels_no_shot, 800),
        LAW(crowd_that_races_round_a_ring_stays_in_it, 5),
    };
    return SWEEP_LAWS(laws);
}
