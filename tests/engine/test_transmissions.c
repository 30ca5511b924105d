// Pulleys and gears pass on force and motion as mechanics says, and a hinge counts its turns.
#include "support/rigs.h"

// ---- Pulleys

typedef struct hoist {
    rig machine;
    orr_body_def defs[2];
    orr_body_id ids[2];
    joint pulley;
    double ratio, drop;
} hoist;

/// Two loads hang `drop` below their points. The second weighs `balance` times what would balance the first.
static hoist draw_hoist(double balance, double drop) {
    draw_frame(0);
    hoist made = {.machine = {.world = case_world(true)}, .drop = drop};
    made.ratio = draw_flag("plain") ? 1 : draw_scale("ratio", 0.2, 5);
    const double size = draw_scale("size", 0.05, 2);
    const figure *shape = draw_part("load", size);
    const double mass = draw_mass_under(1);
    for (int i = 0; i < 2; i++) {
        made.defs[i] = shape->def;
        made.defs[i].pos = (orr_pos){4 * size * i, -drop};
        made.defs[i].mass = (float)(i ? fmax(balance * made.ratio * mass, 2e-6) : mass);
    }
    place_all(made.machine.world, made.defs, 2, made.ids);
    made.pulley = (joint){.def = link_def(ORR_PULLEY, made.ids[0], made.ids[1])};
    made.pulley.def.at_a = made.pulley.def.at_b = (orr_vec2){0, (float)(shape->height * draw_or_zero("eye", 0, 0.5))};
    made.pulley.def.over_a = frame_origin();
    made.pulley.def.over_b = (orr_pos){frame_origin().x + 4 * size, frame_origin().y};
    made.pulley.def.ratio = (float)made.ratio;
    made.pulley = add_joint(&made.machine, made.pulley);
    return made;
}

// With a tension T at a, there is r T at b. The lengths keep a + r b, so T = g (1 + r) / (1 / ma + r^2 / mb).
static void atwoods_machine_accelerates_as_its_masses_and_ratio_give(void) {
    const hoist made = draw_hoist(draw_scale("balance", 1e-3, 1e3), 40);
    const double r = made.ratio;
    const double tension = G * (1 + r) / (1.0 / made.defs[0].mass + r * r / made.defs[1].mass);
    advance(made.machine.world, 60);
    const pose a = pose_of(made.machine.world, made.ids[0]);
    const pose b = pose_of(made.machine.world, made.ids[1]);
    require_near(a.vy, tension / made.defs[0].mass - G, 0.01 * fabs(a.vy) + 1e-3);
    require_near(b.vy, r * tension / made.defs[1].mass - G, 0.01 * fabs(b.vy) + 1e-3);
    require_near(a.y + r * b.y, -(1 + r) * made.drop, 5e-3);
    require_near(force_in(made.machine.world, made.pulley.id) / tension, 1, 0.02);
}

static void balanced_pulley_stays_put(void) {
    const hoist made = draw_hoist(1, draw_in("drop", 2, 10));
    advance_to_sleep(made.machine.world, 5);
    for (int i = 0; i < 2; i++) require_near(pose_of(made.machine.world, made.ids[i]).y, -made.drop, 5e-3);
}

// Both loads are thrown up, so the line is slack until they are back. It then stops them with no bounce.
static void pulley_only_pulls(void) {
    const hoist made = draw_hoist(1, 10);
    const double speed = draw_in("speed", 3, 8);
    for (int i = 0; i < 2; i++) set_velocity(made.machine.world, made.ids[i], 0, speed);
    advance(made.machine.world, 30);
    for (int i = 0; i < 2; i++) require_near(pose_of(made.machine.world, made.ids[i]).vy, speed - G / 2, 1e-3);
    require_near(force_in(made.machine.world, made.pulley.id), 0, 0);
    advance(made.machine.world, 90);
    const pose a = pose_of(made.machine.world, made.ids[0]);
    const pose b = pose_of(made.machine.world, made.ids[1]);
    require_near(a.y + made.ratio * b.y, -(1 + made.ratio) * made.drop, 5e-3);
}

static void swinging_loads_keep_a_pulleys_length_and_gain_no_energy(void) {
    const hoist made = draw_hoist(draw_in("balance", 0.95, 1.05), 20);
    orr_world *world = made.machine.world;
    set_velocity(world, made.ids[0], -draw_in("speed", 0.5, 4), 0);
    const double energy = energy_of(world);
    const double kinetic = orr_world_totals(world).kinetic;
    const orr_link_def *def = &made.pulley.def;
    for (int tick = 0; tick < 180; tick++) {
        advance(world, 1);
        orr_pos a = {0, 0};
        orr_pos b = {0, 0};
        require_true(orr_body_to_world(world, def->a, def->at_a, &a) == ORR_OK);
        require_true(orr_body_to_world(world, def->b, def->at_b, &b) == ORR_OK);
        const double length = hypot(a.x - def->over_a.x, a.y - def->over_a.y) +
                              made.ratio * hypot(b.x - def->over_b.x, b.y - def->over_b.y);
        require_below(length - (1 + made.ratio) * (made.drop - def->at_a.y), 5e-3);
        require_below((energy_of(world) - energy) / kinetic, 0.05);
    }
}

// ---- Gears

enum { WHEELS_MAX = 6 };

typedef struct train {
    rig machine;
    int count;
    orr_body_id ids[WHEELS_MAX];
    joint axles[WHEELS_MAX];
    double gains[WHEELS_MAX]; ///< Each wheel's turn for one of the first.
    double inertia;           ///< Of the whole train, as the first wheel feels it: the sum of I gain^2.
} train;

/// Gears two joints so that the second part moves by `gain` for each unit of the first.
static joint gear(const rig *machine, const joint *first, const joint *second, double gain) {
    joint link = {.def = link_def(ORR_GEAR, 0, 0)};
    link.def.link_a = first->id;
    link.def.link_b = second->id;
    link.def.ratio = (float)(-first->sign * second->sign / gain);
    return add_joint(machine, link);
}

static train draw_train(void) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    train made = {.machine = draw_rig(draw_flag("gravity"))};
    made.count = draw_count("wheels", 2, WHEELS_MAX);
    const double size = draw_scale("size", 0.05, 1);
    const double spread = draw_scale("spread", 1, 1000);
    const double mass = draw_mass_under(spread);
    rng *source = &made.machine.source;
    orr_body_def defs[WHEELS_MAX] = {0};
    for (int i = 0; i < made.count; i++) {
        defs[i] = ball(5 * size * i, 0, size * random_in(source, 1, 2), mass * random_scale(source, 1, spread));
        const double step = random_scale(source, 0.25, 4);
        made.gains[i] = i == 0 ? 1 : made.gains[i - 1] * (random_below(source, 4) ? -step : step);
        made.inertia += defs[i].mass * pow(defs[i].radius * made.gains[i], 2) / 2;
    }
    place_all(made.machine.world, defs, made.count, made.ids);
    for (int i = 0; i < made.count; i++)
        made.axles[i] = add_joint(&made.machine, pin(&made.machine, ORR_HINGE, GROUND, made.ids[i], defs[i].pos.x, 0));
    const int *order = draw_order("gears", made.count - 1);
    for (int k = 0; k < made.count - 1; k++) {
        const int i = order[k];
        gear(&made.machine, &made.axles[i], &made.axles[i + 1], made.gains[i + 1] / made.gains[i]);
    }
    return made;
}

static double greatest_gain(const train *made) {
    double greatest = 0;
    for (int i = 0; i < made->count; i++) greatest = fmax(greatest, fabs(made->gains[i]));
    return greatest;
}

static void require_in_mesh(const train *made) {
    for (int i = 1; i < made->count; i++) {
        const double gain = made->gains[i] / made->gains[i - 1];
        const double driving = travel_of(&made->machine, &made->axles[i - 1]);
        require_near(travel_of(&made->machine, &made->axles[i]), gain * driving, 0.01 * fmax(1, fabs(gain)));
    }
}

static void torque_turns_a_gear_train_as_its_whole_inertia_gives(void) {
    const train made = draw_train();
    const double rate = draw_in("rate", 2, 30) / greatest_gain(&made);
    EDIT(made.machine.world, made.ids[0], def.torque = (float)(rate * made.inertia));
    advance(made.machine.world, 120);
    for (int i = 0; i < made.count; i++)
        require_near(pose_of(made.machine.world, made.ids[i]).spin / (2 * rate * made.gains[i]), 1, 0.01);
    require_in_mesh(&made);
}

// By virtual work, a torque on the last wheel weighs on the first by the last one's gain.
static void motor_holds_a_geared_load_up_to_its_torque(void) {
    train made = draw_train();
    const int last = made.count - 1;
    const double torque = made.inertia * draw_in("strength", 10, 100) / greatest_gain(&made);
    const double load = draw_flag("too_heavy") ? 1.1 : 0.95;
    drive(&made.axles[0], 0, torque);
    add_joint(&made.machine, made.axles[0]);
    EDIT(made.machine.world, made.ids[last], def.torque = (float)(load * torque / made.gains[last]));
    advance(made.machine.world, 60);
    require_near(rate_of(&made.machine, &made.axles[0]) * made.inertia / torque, fmax(0, load - 1), 0.005);
    require_in_mesh(&made);
}

static void gears_stay_in_mesh_over_hundreds_of_turns(void) {
    train made = draw_train();
    const double way = draw_sign("way");
    const double speed = way * draw_in("speed", 30, 100) / greatest_gain(&made);
    drive(&made.axles[0], speed, 100 * fabs(speed) * made.inertia);
    add_joint(&made.machine, made.axles[0]);
    advance(made.machine.world, 1200);
    require_near(travel_of(&made.machine, &made.axles[0]) / (20 * speed), 1, 0.01);
    require_in_mesh(&made);
}

static void limit_on_the_last_wheel_stalls_a_motor_on_the_first(void) {
    train made = draw_train();
    joint *last = &made.axles[made.count - 1];
    const double gain = made.gains[made.count - 1];
    const double speed = 10 / greatest_gain(&made);
    const double stop = fabs(gain) * speed * draw_in("seconds", 0.2, 1.5);
    limit(last, -stop, stop);
    add_joint(&made.machine, *last);
    drive(&made.axles[0], speed, speed * made.inertia * draw_scale("strength", 10, 1e5));
    add_joint(&made.machine, made.axles[0]);
    advance(made.machine.world, 180);
    require_near(travel_of(&made.machine, last), copysign(stop, gain), 0.01);
    require_in_mesh(&made);
}

// A rack of mass m falls and turns a pinion of inertia I and radius r, at the rate g m / (m + I / r^2).
static void falling_rack_turns_its_pinion(void) {
    draw_frame(0);
    rig machine = draw_rig(true);
    const double radius = draw_scale("radius", 0.05, 2);
    const double mass = draw_mass_under(1);
    const double pinion_mass = mass * draw_scale("pinion", 1e-2, 1e2);
    const orr_body_def defs[] = {dynamic_box(2 * radius, 0, radius, 5 * radius, mass), ball(0, 0, radius, pinion_mass)};
    orr_body_id ids[2];
    place_all(machine.world, defs, 2, ids);
    joint rack = pin(&machine, ORR_SLIDER, GROUND, ids[0], 2 * radius, 0);
    aim(&machine, &rack, PI / 2);
    rack = add_joint(&machine, rack);
    const joint pinion = add_joint(&machine, pin(&machine, ORR_HINGE, GROUND, ids[1], 0, 0));
    if (draw_flag("rack_first")) {
        gear(&machine, &rack, &pinion, 1 / radius);
    } else {
        gear(&machine, &pinion, &rack, radius);
    }
    advance(machine.world, 45);
    const double speed = -0.75 * G * mass / (mass + pinion_mass / 2);
    require_near(pose_of(machine.world, ids[0]).vy / speed, 1, 0.01);
    require_near(pose_of(machine.world, ids[1]).spin * radius / speed, 1, 0.01);
    require_near(travel_of(&machine, &pinion) * radius, pose_of(machine.world, ids[0]).y, 5e-3);
}

// The gear acts on the frame that carries both axles too, so all its torques are inner ones.
static void gearbox_in_empty_space_keeps_its_angular_momentum(void) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    rig machine = draw_rig(false);
    const double size = draw_scale("size", 0.05, 2);
    const double mass = draw_mass_under(10);
    const double frame_mass = mass * draw_scale("frame", 0.1, 10);
    const orr_body_def defs[] = {dynamic_box(0, 0, 4 * size, size, frame_mass), ball(-2 * size, 0, size, mass),
                                 ball(2 * size, 0, size, mass)};
    orr_body_id ids[3];
    place_all(machine.world, defs, 3, ids);
    joint first = pin(&machine, ORR_HINGE, ids[0], ids[1], -2 * size, 0);
    const double speed = draw_in("speed", 1, 10);
    drive(&first, speed, 1000 * mass * size * size);
    first = add_joint(&machine, first);
    const joint second = add_joint(&machine, pin(&machine, ORR_HINGE, ids[0], ids[2], 2 * size, 0));
    const double way = draw_sign("way");
    const double gain = way * draw_scale("gain", 0.25, 4);
    gear(&machine, &first, &second, gain);
    advance(machine.world, 180);
    const double wheel = mass * size * size / 2;
    const double whole = frame_mass * 17 * size * size / 12 + 2 * (wheel + 4 * mass * size * size);
    require_near(rate_of(&machine, &second) / (gain * speed), 1, 0.01);
    require_near(pose_of(machine.world, ids[0]).spin * whole / (wheel * speed), -(1 + gain), 0.01 * (1 + fabs(gain)));
}

static void gear_goes_with_either_of_its_joints(void) {
    const train made = draw_train();
    orr_world *world = made.machine.world;
    const int end = draw_flag("last") ? made.count - 1 : 0;
    if (draw_flag("by_its_body")) {
        must(world, orr_body_remove(world, made.ids[end]));
    } else {
        must(world, orr_link_remove(world, made.axles[end].id));
    }
    require_near(orr_world_counts(world).links, 2 * made.count - 3, 0);
    advance(world, 2);
}

// ---- Travel

static void hinge_counts_its_turns(void) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    rig machine = draw_rig(false);
    const double way = draw_sign("way");
    const double spin = way * draw_scale("spin", 2, 600); // That is up to 10 rad in a tick.
    orr_body_def def = draw_body(draw_part("wheel", draw_scale("size", 0.05, 2)));
    def.spin = (float)spin;
    const orr_body_id wheel = place(machine.world, def);
    joint hinge = pin(&machine, ORR_HINGE, GROUND, wheel, 0, 0);
    hinge.def.at_a = hinge.def.a == wheel ? (orr_vec2){0, 0} : hinge.def.at_a;
    const double start = 2 * PI * draw_count("turns", -50, 50);
    hinge.def.travel = hinge.sign * start;
    hinge = add_joint(&machine, hinge);
    require_near(travel_of(&machine, &hinge), start, 1e-4);
    advance(machine.world, 300);
    require_near((travel_of(&machine, &hinge) - start) / (5 * spin), 1, 1e-3);
    require_near(rate_of(&machine, &hinge) / spin, 1, 1e-3);
    require_near(remainder(travel_of(&machine, &hinge) - pose_of(machine.world, wheel).angle, 2 * PI), 0, 1e-3);
}

static void winch_stops_at_limits_that_are_many_turns_apart(void) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    rig machine = draw_rig(false);
    const double length = draw_scale("length", 0.05, 5);
    const double mass = draw_mass_under(1);
    const orr_body_id crank = place(machine.world, bar(FIGURE_BOX, polar(0, 0), polar(length, 0), length / 10, mass));
    joint hinge = pin(&machine, ORR_HINGE, GROUND, crank, length * draw_or_zero("pivot", 0, 0.5), 0);
    const double upper = draw_in("upper", 6.3, 50);
    const double lower = -draw_or_zero("lower", 0, 20);
    const double torque = mass * length * length * draw_scale("strength", 20, 1e5);
    limit(&hinge, lower, upper);
    for (int leg = 0; leg < 2; leg++) {
        drive(&hinge, leg ? -20 : 20, torque);
        hinge = add_joint(&machine, hinge);
        advance(machine.world, 300);
        const double stop = leg ? lower : upper;
        require_near(travel_of(&machine, &hinge), stop, 0.01);
        require_near(remainder(pose_of(machine.world, crank).angle - stop, 2 * PI), 0, 0.01);
    }
}

static void slider_reports_its_travel_down_a_slope(void) {
    draw_frame(draw_in("tilt", -PI, PI));
    rig machine = draw_rig(true);
    const orr_body_id cart = place(machine.world, draw_body(draw_part("cart", draw_scale("size", 0.05, 5))));
    const joint slider = add_joint(&machine, pin(&machine, ORR_SLIDER, GROUND, cart, 0, 0));
    advance(machine.world, 60);
    require_near(travel_of(&machine, &slider), pose_of(machine.world, cart).x, 1e-3);
    require_near(rate_of(&machine, &slider), frame_gravity().x, 0.01);
}

int main(void) {
    static const law laws[] = {
        LAW(atwoods_machine_accelerates_as_its_masses_and_ratio_give, 100),
        LAW(balanced_pulley_stays_put, 40),
        LAW(pulley_only_pulls, 40),
        LAW(swinging_loads_keep_a_pulleys_length_and_gain_no_energy, 40),
        LAW(torque_turns_a_gear_train_as_its_whole_inertia_gives, 60),
        LAW(motor_holds_a_geared_load_up_to_its_torque, 60),
        LAW(gears_stay_in_mesh_over_hundreds_of_turns, 20),
        LAW(limit_on_the_last_wheel_stalls_a_motor_on_the_first, 40),
        LAW(falling_rack_turns_its_pinion, 100),
        LAW(gearbox_in_empty_space_keeps_its_angular_momentum, 40),
        LAW(gear_goes_with_either_of_its_joints, 40),
        LAW(hinge_counts_its_turns, 40),
        LAW(winch_stops_at_limits_that_are_many_turns_apart, 40),
        LAW(slider_reports_its_travel_down_a_slope, 40),
    };
    return SWEEP_LAWS(laws);
}
