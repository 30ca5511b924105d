// Limits and contacts stop a joint, whatever its motor or its load.
#include "support/rigs.h"

#define ANGLE_SLACK 0.01
#define TRAVEL_SLACK 5e-3

/// What a motor could do to its own body alone, in m/s2 or rad/s2: from brisk to absurd.
static double draw_strength(void) {
    return draw_scale("strength", 30, 1e7);
}

/// An impact stops one body within a substep, and its joints catch up with it in the next.
static double blow_slack(double speed) {
    return TRAVEL_SLACK + speed * DT / 2;
}

static void motor_stalls_at_a_hinges_limit_and_backs_off_it(void) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    rig machine = draw_rig(false);
    const double length = draw_scale("length", 0.05, 5);
    const double mass = draw_mass_under(1);
    const orr_body_id arm = place(machine.world, bar(draw_bar_kind(), polar(0, 0), polar(length, 0), length / 8, mass));
    const double way = draw_sign("way");
    const double stop = draw_in("stop", 0.05, 3);
    const double other = draw_or_zero("other", 0, 3);
    const double speed = draw_scale("speed", 1, 100);
    const double torque = draw_strength() * mass * length * length / 3;
    joint hinge = pin(&machine, ORR_HINGE, GROUND, arm, 0, 0);
    limit(&hinge, way > 0 ? -other : -stop, way > 0 ? stop : other);
    for (int leg = 0; leg < 2; leg++) {
        drive(&hinge, (leg ? -way : way) * speed, torque);
        hinge = add_joint(&machine, hinge);
        for (int tick = 0; tick < 420; tick++) {
            advance(machine.world, 1);
            require_between(way * pose_of(machine.world, arm).angle, -other - ANGLE_SLACK, stop + ANGLE_SLACK);
            require_below(gap_in(&machine, &hinge), TRAVEL_SLACK);
        }
        require_near(way * pose_of(machine.world, arm).angle, leg ? -other : stop, ANGLE_SLACK);
    }
}

static void motor_stalls_at_a_sliders_limit(void) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    rig machine = draw_rig(draw_flag("gravity"));
    const double size = draw_scale("size", 0.05, 5);
    const orr_body_def def = draw_body(draw_part("ram", size));
    const orr_body_id ram = place(machine.world, def);
    const double way = draw_sign("way");
    const double stop = draw_scale("stop", 0.02, 2);
    joint slider = pin(&machine, ORR_SLIDER, GROUND, ram, 0, size * draw_or_zero("offset", -1, 1));
    limit(&slider, -stop, stop);
    const double speed = draw_scale("speed", 1, 50);
    drive(&slider, way * speed, draw_strength() * def.mass);
    add_joint(&machine, slider);
    for (int tick = 0; tick < 180; tick++) {
        advance(machine.world, 1);
        require_below(way * pose_of(machine.world, ram).x, stop + TRAVEL_SLACK);
    }
    const pose end = pose_of(machine.world, ram);
    require_near(way * end.x, stop, TRAVEL_SLACK);
    require_near(end.y, 0, TRAVEL_SLACK);
    require_near(end.angle, 0, ANGLE_SLACK);
}

// Neither body is held, so the limit has only the two of them to work with.
static void motor_between_two_free_bodies_stalls_at_its_limit(void) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    rig machine = draw_rig(false);
    const double length = draw_scale("length", 0.05, 5);
    const double ratio = draw_scale("ratio", 1, 1000);
    const double mass = draw_mass_under(ratio);
    const orr_body_def defs[] = {bar(FIGURE_BOX, polar(-length, 0), polar(0, 0), length / 5, ratio * mass),
                                 bar(FIGURE_BOX, polar(0, 0), polar(length, 0), length / 5, mass)};
    orr_body_id ids[2];
    place_all(machine.world, defs, 2, ids);
    const double stop = draw_in("stop", 0.1, 2);
    joint hinge = pin(&machine, ORR_HINGE, ids[0], ids[1], 0, 0);
    limit(&hinge, -stop, stop);
    const double speed = draw_scale("speed", 1, 30);
    drive(&hinge, speed, draw_strength() * mass * length * length / 3);
    add_joint(&machine, hinge);
    advance(machine.world, 240);
    const pose base = pose_of(machine.world, ids[0]);
    require_near(remainder(pose_of(machine.world, ids[1]).angle - base.angle, 2 * PI), stop, ANGLE_SLACK);
    require_near(base.spin, 0, 0.01 * speed);
}

/// Bars in a row from the origin, each hinged to the last within `play` either way, sag or are driven onto the limits.
static void require_arc(bool driven) {
    enum { BARS_MAX = 12 };
    draw_frame(0);
    rig machine = draw_rig(!driven);
    CONFIGURE(machine.world, settings.air_drag = 1);
    const int count = draw_count("count", 2, BARS_MAX);
    const double pitch = draw_scale("pitch", 0.05, 2);
    const double play = draw_or_zero("play", 0.02, 1.2 / count);
    const double ratio = draw_flag("loaded") ? draw_scale("ratio", 1, 1000) : 1;
    const double mass = draw_mass_under(ratio);
    const double torque = driven ? draw_strength() * (count + ratio) * mass * pow(count * pitch, 2) : 0;
    const figure_kind shape = draw_bar_kind();
    orr_body_def defs[BARS_MAX] = {0};
    for (int i = 0; i < count; i++)
        defs[i] = bar(shape, polar(i * pitch, 0), polar((i + 1) * pitch, 0), pitch / 5, mass);
    defs[count - 1].mass = (float)(ratio * mass);
    orr_body_id ids[BARS_MAX];
    place_all(machine.world, defs, count, ids);
    const int *order = draw_order("joints", count);
    for (int k = 0; k < count; k++) {
        const int i = order[k];
        joint hinge = pin(&machine, ORR_HINGE, i ? ids[i - 1] : GROUND, ids[i], i * pitch, 0);
        limit(&hinge, -play, play);
        drive(&hinge, -1, fmin(torque, ORR_FORCE_MAX));
        add_joint(&machine, hinge);
    }
    for (int tick = 1; tick <= 600; tick++) {
        advance(machine.world, 1);
        for (int i = 0; i < count; i++) {
            const double bend =
                pose_of(machine.world, ids[i]).angle - (i ? pose_of(machine.world, ids[i - 1]).angle : 0);
            require_between(bend, -play - ANGLE_SLACK, (tick < 600 ? play : -play) + ANGLE_SLACK);
        }
    }
}

static void chain_hangs_in_an_arc_on_its_limits(void) {
    require_arc(false);
}

static void chain_of_motors_curls_up_to_its_limits(void) {
    require_arc(true);
}

// The limit is on a light carriage, and the momentum is in a load that is welded to it.
static void limit_stops_a_heavy_load_on_a_light_carriage(void) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    rig machine = draw_rig(false);
    const double size = draw_scale("size", 0.05, 2);
    const double ratio = draw_scale("ratio", 1, 1000);
    const double mass = draw_mass_under(ratio);
    const double speed = draw_scale("speed", 0.5, 20);
    const double stop = draw_in("stop", 0.05, 0.5);
    const orr_body_def defs[] = {moving(dynamic_box(0, 0, size, size, mass), speed, 0),
                                 moving(dynamic_box(-size, 0, size, size, ratio * mass), speed, 0)};
    orr_body_id ids[2];
    place_all(machine.world, defs, 2, ids);
    joint slider = pin(&machine, ORR_SLIDER, GROUND, ids[0], 0, 0);
    limit(&slider, -100, stop);
    add_joint(&machine, slider);
    add_joint(&machine, pin(&machine, ORR_WELD, ids[0], ids[1], -size / 2, 0));
    for (int tick = 0; tick < 90; tick++) {
        advance(machine.world, 1);
        require_below(pose_of(machine.world, ids[1]).x + size, stop + TRAVEL_SLACK);
    }
    require_near(pose_of(machine.world, ids[1]).vx, 0, 0.02 * speed);
}

static void overloaded_car_rests_on_its_wheels_limits(void) {
    draw_frame(0);
    rig machine = draw_rig(true);
    const double radius = draw_scale("radius", 0.05, 1);
    const double ratio = draw_scale("ratio", 20, 1000);
    const double mass = draw_mass_under(ratio);
    const double stop = fmin(0.1, radius / 2);
    const orr_body_def defs[] = {dynamic_box(0, 2.5 * radius, 8 * radius, radius, ratio * mass),
                                 ball(-3 * radius, radius, radius, mass), ball(3 * radius, radius, radius, mass)};
    const floor_plan floor = draw_floor(ANY_FLOOR, -6 * radius, 6 * radius, 0);
    orr_body_id ids[3];
    place_all_on_floor(machine.world, &floor, defs, 3, ids);
    for (int i = 1; i < 3; i++) {
        joint wheel = pin(&machine, ORR_WHEEL, ids[0], ids[i], defs[i].pos.x, radius);
        if (wheel.sign < 0) { // The axis turns with `a`, so that must be the chassis.
            wheel = (joint){.def = link_def(ORR_WHEEL, ids[0], ids[i]), .sign = 1};
            wheel.def.at_a = (orr_vec2){(float)defs[i].pos.x, (float)(-1.5 * radius)};
        }
        aim(&machine, &wheel, PI / 2);
        wheel.def.frequency = 0.5f;
        limit(&wheel, -stop, stop);
        add_joint(&machine, wheel);
    }
    advance_to_sleep(machine.world, 5);
    for (int i = 1; i < 3; i++) {
        const double axle = pose_of(machine.world, ids[i]).y;
        require_near(axle, radius, TRAVEL_SLACK);
        require_near(pose_of(machine.world, ids[0]).y - axle, 1.5 * radius - stop, TRAVEL_SLACK);
    }
}

/// A ram is driven down the frame onto a floor, with up to two loose blocks in between.
static void require_ram_to_stall(int blocks) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    rig machine = draw_rig(false);
    const double size = draw_scale("size", 0.1, 5);
    const figure *shape = draw_part("ram", size);
    const double gap = draw_in("gap", 0, 0.5);
    orr_body_def defs[3] = {draw_body(shape)};
    const double rest = blocks * size / 2 + shape->height / 2;
    defs[0].pos.y = rest + gap;
    for (int i = 0; i < blocks; i++)
        defs[1 + i] = dynamic_box(0, (i + 0.5) * size / 2, size, size / 2, defs[0].mass * draw_scale("block", 0.1, 10));
    const floor_plan floor = draw_floor(ANY_FLOOR, -2 * size, 2 * size, draw_or_zero("seam", -0.6, 0.6) * size);
    orr_body_id ids[3];
    place_all_on_floor(machine.world, &floor, defs, 1 + blocks, ids);
    joint slider = pin(&machine, ORR_SLIDER, GROUND, ids[0], 0, defs[0].pos.y);
    aim(&machine, &slider, PI / 2);
    const double speed = draw_scale("speed", 0.3, 10);
    drive(&slider, -speed, draw_strength() * defs[0].mass);
    add_joint(&machine, slider);
    for (int tick = 0; tick < 240; tick++) {
        advance(machine.world, 1);
        require_above(pose_of(machine.world, ids[0]).y, rest - (1 + blocks) * TRAVEL_SLACK);
    }
    require_near(pose_of(machine.world, ids[0]).y, rest, (1 + blocks) * TRAVEL_SLACK);
}

static void ram_stalls_against_a_wall(void) {
    require_ram_to_stall(0);
}

static void ram_stalls_against_blocks_that_it_presses_to_a_wall(void) {
    require_ram_to_stall(draw_count("blocks", 1, 2));
}

static void arm_stalls_against_the_floor(void) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    rig machine = draw_rig(false);
    const double length = draw_scale("length", 0.2, 5);
    const figure *shape = make_figure(draw_bar_kind(), length, length / 4);
    const double height = length * draw_in("height", 0.25, 0.7);
    orr_body_def def = draw_body(shape);
    def.pos = (orr_pos){length / 2, height};
    const floor_plan floor = draw_floor(ANY_FLOOR, -2 * length, 2 * length, 0);
    const orr_body_id arm = place_on_floor(machine.world, &floor, def);
    joint hinge = pin(&machine, ORR_HINGE, GROUND, arm, 0, height);
    const double speed = draw_scale("speed", 0.5, 10);
    drive(&hinge, -speed, draw_strength() * def.mass * length * length / 3);
    add_joint(&machine, hinge);
    for (int tick = 1; tick <= 240; tick++) {
        advance(machine.world, 1);
        const pose now = pose_of(machine.world, arm);
        require_between(now.y - depth_of(shape, now.angle), -TRAVEL_SLACK, tick < 240 ? height : TRAVEL_SLACK);
        require_below(gap_in(&machine, &hinge), tick < 240 ? blow_slack(speed * length) : TRAVEL_SLACK);
    }
}

// The blow goes through both centres, so with no restitution nothing is left of the motion.
static void heavy_body_with_a_light_bumper_stops_at_a_wall(void) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    rig machine = draw_rig(false);
    const double size = draw_scale("size", 0.1, 2);
    const figure *shape = draw_part("bumper", size);
    const double ratio = draw_scale("ratio", 1, 1000);
    const double mass = draw_mass_under(ratio);
    const double speed = draw_scale("speed", 1, 30);
    const double start = shape->height / 2 + draw_in("gap", 0.01, 0.5);
    const double seam = start + shape->height / 2;
    orr_body_def defs[] = {moving(shape->def, 0, -speed),
                           moving(dynamic_box(0, seam + size, size, 2 * size, ratio * mass), 0, -speed)};
    defs[0].pos.y = start;
    defs[0].mass = (float)mass;
    const floor_plan floor = draw_floor(ANY_FLOOR, -2 * size, 2 * size, draw_or_zero("seam", -0.6, 0.6) * size);
    orr_body_id ids[2];
    place_all_on_floor(machine.world, &floor, defs, 2, ids);
    const orr_link_kind kind = draw_flag("hinged") ? ORR_HINGE : ORR_WELD;
    joint link = pin(&machine, kind, ids[1], ids[0], 0, draw_flag("at_centre") ? start : seam);
    if (kind == ORR_HINGE) limit(&link, 0, 0);
    add_joint(&machine, link);
    for (int tick = 0; tick < 45; tick++) {
        advance(machine.world, 1);
        const pose bumper = pose_of(machine.world, ids[0]);
        require_above(bumper.y - depth_of(shape, bumper.angle), -TRAVEL_SLACK);
        require_below(gap_in(&machine, &link), tick < 44 ? blow_slack(speed) : TRAVEL_SLACK);
    }
    require_near(pose_of(machine.world, ids[1]).vy / speed, 0, 0.1);
}

int main(void) {
    static const law laws[] = {
        LAW(motor_stalls_at_a_hinges_limit_and_backs_off_it, 60),
        LAW(motor_stalls_at_a_sliders_limit, 60),
        LAW(motor_between_two_free_bodies_stalls_at_its_limit, 60),
        LAW(chain_hangs_in_an_arc_on_its_limits, 30),
        LAW(chain_of_motors_curls_up_to_its_limits, 30),
        LAW(limit_stops_a_heavy_load_on_a_light_carriage, 60),
        LAW(overloaded_car_rests_on_its_wheels_limits, 40),
        LAW(ram_stalls_against_a_wall, 60),
        LAW(ram_stalls_against_blocks_that_it_presses_to_a_wall, 40),
        LAW(arm_stalls_against_the_floor, 60),
        LAW(heavy_body_with_a_light_bumper_stops_at_a_wall, 100),
    };
    return SWEEP_LAWS(laws);
}
