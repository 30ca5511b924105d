// What a motor or a belt moves does not fall asleep, however slowly it goes. What they cannot move does.
#include "support/rigs.h"

enum { SECONDS = 10 };

static double draw_creep(void) {
    const double way = draw_sign("way");
    return way * (draw_flag("one_mm") ? 1e-3 : draw_scale("speed", 1e-4, 1e-2));
}

/// Gives the machine two seconds to settle, and returns how a body then moves, as a mean over SECONDS.
static pose mean_motion(orr_world *world, orr_body_id id) {
    advance(world, 120);
    const pose from = pose_of(world, id);
    advance(world, 60 * SECONDS);
    const pose to = pose_of(world, id);
    return (pose){.vx = (to.x - from.x) / SECONDS, .spin = remainder(to.angle - from.angle, 2 * PI) / SECONDS};
}

static void slow_slider_keeps_moving(void) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    rig machine = draw_rig(draw_flag("gravity"));
    const orr_body_def def = draw_body(draw_part("gate", draw_scale("size", 0.05, 5)));
    const orr_body_id gate = place(machine.world, def);
    joint slider = add_joint(&machine, pin(&machine, ORR_SLIDER, GROUND, gate, 0, 0));
    const double force = def.mass * draw_scale("strength", 20, 1e4);
    drive(&slider, 0, force);
    add_joint(&machine, slider);
    if (draw_flag("asleep_first")) advance_to_sleep(machine.world, 2);
    const double speed = draw_creep();
    drive(&slider, speed, force);
    add_joint(&machine, slider);
    require_near(mean_motion(machine.world, gate).vx / speed, 1, 0.02);
}

static void slow_hinge_keeps_turning(void) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    rig machine = draw_rig(draw_flag("gravity"));
    const double length = draw_scale("length", 0.05, 5);
    const double mass = draw_mass_under(1);
    const orr_body_id hand =
        place(machine.world, bar(draw_bar_kind(), polar(0, 0), polar(length, 0), length / 8, mass));
    const double spin = draw_creep() / fmin(length, 1);
    joint hinge = pin(&machine, ORR_HINGE, GROUND, hand, length * draw_or_zero("pivot", 0, 0.5), 0);
    drive(&hinge, spin, mass * length * draw_scale("strength", 20, 1e4));
    add_joint(&machine, hinge);
    require_near(mean_motion(machine.world, hand).spin / spin, 1, 0.02);
}

static void slow_ram_keeps_pushing_a_crate(void) {
    draw_frame(0);
    rig machine = draw_rig(true);
    const double size = draw_scale("size", 0.1, 2);
    const double mass = draw_mass_under(1);
    const double speed = draw_creep();
    const orr_body_def defs[] = {dynamic_box(0, size / 4, size, size / 4, mass),
                                 dynamic_box(copysign(size, speed), size / 4, size, size / 2, mass)};
    const floor_plan floor = draw_floor(ANY_FLOOR, -3 * size, 3 * size, 0);
    orr_body_id ids[2];
    place_all_on_floor(machine.world, &floor, defs, 2, ids);
    joint slider = pin(&machine, ORR_SLIDER, GROUND, ids[0], 0, size / 4);
    drive(&slider, speed, 100 * mass);
    add_joint(&machine, slider);
    require_near(mean_motion(machine.world, ids[1]).vx / speed, 1, 0.05);
}

static void slow_car_keeps_driving(void) {
    draw_frame(0);
    rig machine = draw_rig(true);
    machine.ends = 0; // A wheel's axis turns with `a`, so that must be the chassis.
    const double radius = draw_scale("radius", 0.1, 1);
    const double mass = draw_mass_under(4);
    const orr_body_def defs[] = {dynamic_box(0, 2.5 * radius, 8 * radius, radius, 4 * mass),
                                 ball(-3 * radius, radius, radius, mass), ball(3 * radius, radius, radius, mass)};
    const floor_plan floor = draw_floor(ANY_FLOOR, -6 * radius, 6 * radius, 0);
    orr_body_id ids[3];
    place_all_on_floor(machine.world, &floor, defs, 3, ids);
    const double speed = draw_creep();
    const orr_link_kind kind = draw_flag("sprung") ? ORR_WHEEL : ORR_HINGE;
    for (int i = 1; i < 3; i++) {
        joint axle = pin(&machine, kind, ids[0], ids[i], defs[i].pos.x, radius);
        aim(&machine, &axle, PI / 2);
        if (kind == ORR_WHEEL) axle.def.frequency = 8;
        if (i == 1) drive(&axle, -speed / radius, 10 * mass * radius);
        add_joint(&machine, axle);
    }
    require_near(mean_motion(machine.world, ids[0]).vx / speed, 1, 0.05);
}

static orr_body_def belt_at(double speed, double size) {
    orr_body_def belt = static_box(0, -0.5, 4 * size + 1, 1);
    belt.surface_speed = (float)speed;
    return belt;
}

static void slow_belt_keeps_carrying(void) {
    draw_frame(0);
    orr_world *world = case_world(true);
    const figure *shape = draw_figure("load", STEADY_FIGURES & ~ONLY(FIGURE_CART), 0.05, 5);
    const double speed = draw_creep();
    orr_body_def defs[] = {draw_body(shape), belt_at(speed, shape->width)};
    defs[0].pos.y = shape->height / 2;
    if (draw_flag("kinematic")) defs[1].type = ORR_KINEMATIC;
    orr_shape_def shapes[] = {orr_shape_def_default()};
    if (draw_flag("compound")) {
        shapes[0].shape = ORR_BOX;
        shapes[0].size = defs[1].size;
        shapes[0].own = ORR_OWN_SURFACE_SPEED;
        shapes[0].surface_speed = defs[1].surface_speed;
        defs[1].shape = ORR_COMPOUND;
        defs[1].shapes = shapes;
        defs[1].shape_count = 1;
        defs[1].surface_speed = 0;
    }
    orr_body_id ids[2];
    place_all(world, defs, 2, ids);
    require_near(mean_motion(world, ids[0]).vx / speed, 1, 0.02);
}

// A surface runs clockwise, so a body with such a track drives itself to the right along the floor.
static void body_with_a_slow_track_keeps_crawling(void) {
    draw_frame(0);
    orr_world *world = case_world(true);
    const figure *shape = draw_figure("crawler", BLOCKS, 0.05, 5);
    orr_body_def def = draw_body(shape);
    def.pos.y = shape->height / 2;
    def.surface_speed = (float)draw_creep();
    const floor_plan floor = draw_floor(ANY_FLOOR, -shape->width - 0.2, shape->width + 0.2, 0);
    require_near(mean_motion(world, place_on_floor(world, &floor, def)).vx / def.surface_speed, 1, 0.02);
}

static void slow_belt_keeps_turning_a_roller(void) {
    draw_frame(0);
    rig machine = draw_rig(true);
    const double radius = draw_scale("radius", 0.05, 2);
    const double speed = draw_creep();
    const orr_body_def defs[] = {ball(0, radius, radius, draw_mass_under(1)), belt_at(speed, radius)};
    orr_body_id ids[2];
    place_all(machine.world, defs, 2, ids);
    add_joint(&machine, span(&machine, ORR_ROD, GROUND, ids[0], (orr_pos){3 * radius, radius}, defs[0].pos));
    require_near(mean_motion(machine.world, ids[0]).spin * radius / speed, 1, 0.02);
}

static void stalled_motor_sleeps(void) {
    draw_frame(0);
    rig machine = draw_rig(false);
    const double size = draw_scale("size", 0.05, 5);
    const double mass = draw_mass_under(1);
    const double speed = draw_scale("speed", 1e-3, 1);
    const orr_body_id ram = place(machine.world, dynamic_box(0, 0, size, size, mass));
    joint slider = pin(&machine, ORR_SLIDER, GROUND, ram, 0, 0);
    drive(&slider, speed, mass * draw_scale("strength", 1, 100));
    if (draw_flag("by_a_wall")) {
        place(machine.world, static_box(size + 2 * speed, 0, size, 2 * size));
    } else {
        limit(&slider, -1, 2 * speed);
    }
    add_joint(&machine, slider);
    advance_to_sleep(machine.world, 10);
    require_true(orr_world_asleep(machine.world));
    require_near(pose_of(machine.world, ram).x, 2 * speed, fmin(speed, 5e-3));
}

static void crate_that_a_belt_holds_against_a_wall_sleeps(void) {
    draw_frame(0);
    orr_world *world = case_world(true);
    const double size = draw_scale("size", 0.05, 2);
    const double speed = draw_scale("speed", 1e-3, 0.3);
    const orr_body_def defs[] = {dynamic_box(-2 * speed, size / 4, size, size / 2, draw_mass_under(1)),
                                 belt_at(speed, size + 1), static_box(size, size, size, 2 * size)};
    orr_body_id ids[3];
    place_all(world, defs, 3, ids);
    advance_to_sleep(world, 10);
    require_true(orr_world_asleep(world));
    require_near(pose_of(world, ids[0]).x, 0, fmin(speed, 5e-3));
}

int main(void) {
    static const law laws[] = {
        LAW(slow_slider_keeps_moving, 30),
        LAW(slow_hinge_keeps_turning, 30),
        LAW(slow_ram_keeps_pushing_a_crate, 20),
        LAW(slow_car_keeps_driving, 20),
        LAW(slow_belt_keeps_carrying, 30),
        LAW(body_with_a_slow_track_keeps_crawling, 20),
        LAW(slow_belt_keeps_turning_a_roller, 20),
        LAW(stalled_motor_sleeps, 40),
        LAW(crate_that_a_belt_holds_against_a_wall_sleeps, 30),
    };
    return SWEEP_LAWS(laws);
}
