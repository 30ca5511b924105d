// A motor link drives a body's velocity with a bounded force and torque. Seen from above, it is a table's friction or a
// tyre's grip.
#include "support/rigs.h"

typedef struct puck {
    rig machine;
    orr_body_id id;
    double mass, inertia;
    joint motor; ///< It is not in the world yet.
} puck;

static puck draw_puck(double vx, double vy, double spin) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    puck made = {.machine = draw_rig(false)};
    const double size = draw_scale("size", 0.05, 5);
    made.mass = draw_mass_under(1);
    made.inertia = made.mass * 1.25 * size * size / 12;
    orr_body_def def = moving(dynamic_box(0, 0, size, size / 2, made.mass), vx, vy);
    def.spin = (float)spin;
    made.id = place(made.machine.world, def);
    made.motor = pin(&made.machine, ORR_MOTOR, GROUND, made.id, 0, 0);
    return made;
}

// Friction is the same in every direction, so the puck goes straight and stops after v^2 / (2 a).
static void friction_stops_a_puck_in_a_straight_line(void) {
    const double heading = draw_in("heading", -PI, PI);
    const double speed = draw_scale("speed", 0.5, 30);
    const double seconds = draw_in("seconds", 1, 3);
    const orr_pos vel = polar(speed, heading);
    puck made = draw_puck(vel.x, vel.y, 0);
    made.motor.def.max_force = (float)(made.mass * speed / seconds);
    made.motor = add_joint(&made.machine, made.motor);
    advance(made.machine.world, 30);
    require_near(force_in(made.machine.world, made.motor.id) / made.motor.def.max_force, 1, 0.01);
    advance_to_sleep(made.machine.world, seconds + 1);
    const pose end = pose_of(made.machine.world, made.id);
    const orr_pos way = turned((orr_pos){end.x, end.y}, -heading);
    require_near(way.x / (speed * seconds / 2), 1, 0.01);
    require_near(way.y / way.x, 0, 1e-3);
    require_near(end.angle, 0, 0.01);
    require_true(orr_world_asleep(made.machine.world));
}

static void friction_stops_a_spin_and_never_reverses_it(void) {
    const double way = draw_sign("way");
    const double spin = way * draw_scale("spin", 1, 100);
    const double seconds = draw_in("seconds", 0.2, 2);
    puck made = draw_puck(0, 0, spin);
    made.motor.def.max_torque = (float)(made.inertia * fabs(spin) / seconds);
    add_joint(&made.machine, made.motor);
    for (int tick = 1; tick < 150; tick++) {
        advance(made.machine.world, 1);
        require_near(pose_of(made.machine.world, made.id).spin / spin, fmax(0, 1 - tick * DT / seconds), 0.01);
    }
}

static void friction_holds_a_lesser_force_and_yields_to_a_greater(void) {
    puck made = draw_puck(0, 0, 0);
    const double grip = draw_scale("grip", 1, 100);
    const double pull = draw_flag("greater") ? 1.1 : 0.95;
    const orr_pos force = polar(pull * grip * made.mass, draw_in("heading", -PI, PI));
    made.motor.def.max_force = (float)(grip * made.mass);
    add_joint(&made.machine, made.motor);
    EDIT(made.machine.world, made.id, def.force = to_world(force.x, force.y));
    advance(made.machine.world, 60);
    const pose end = pose_of(made.machine.world, made.id);
    require_near(hypot(end.vx, end.vy) / grip, fmax(0, pull - 1), 2e-3);
    if (pull < 1) require_below(hypot(end.x, end.y), 1e-3);
}

/// Has the motor drive its part at a velocity of the case's frame, as the bodies stand.
static void drive_at(const rig *machine, joint *motor, orr_pos vel) {
    const double turn_of_a = motor->def.b == 0 ? -frame_tilt() : pose_of(machine->world, motor->def.a).angle;
    const orr_pos local = turned(vel, -turn_of_a);
    motor->def.axis = (orr_vec2){1, 0};
    motor->def.vel = (orr_vec2){(float)(motor->sign * local.x), (float)(motor->sign * local.y)};
}

static void motor_reaches_its_velocity_at_the_rate_that_its_force_gives(void) {
    puck made = draw_puck(0, 0, 0);
    const double speed = draw_scale("speed", 1e-3, 30);
    const orr_pos vel = polar(speed, draw_in("heading", -PI, PI));
    drive_at(&made.machine, &made.motor, vel);
    made.motor.def.max_force = (float)(made.mass * speed);
    add_joint(&made.machine, made.motor);
    for (int tick = 1; tick <= 180; tick++) {
        advance(made.machine.world, 1);
        const pose now = pose_of(made.machine.world, made.id);
        const double share = fmin(1, tick * DT);
        require_below(hypot(now.vx - share * vel.x, now.vy - share * vel.y) / speed, 0.01);
    }
}

static void motor_reaches_its_spin_at_the_rate_that_its_torque_gives(void) {
    puck made = draw_puck(0, 0, 0);
    const double way = draw_sign("way");
    const double spin = way * draw_scale("spin", 1e-2, 30);
    made.motor.def.spin = (float)(made.motor.sign * spin);
    made.motor.def.max_torque = (float)(made.inertia * fabs(spin));
    add_joint(&made.machine, made.motor);
    for (int tick = 1; tick <= 180; tick++) {
        advance(made.machine.world, 1);
        require_near(pose_of(made.machine.world, made.id).spin / spin, fmin(1, tick * DT), 0.01);
    }
}

// The friction is between two free bodies, so they end with their common velocity.
static void puck_drags_along_the_tray_that_it_slides_on(void) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    rig machine = draw_rig(false);
    const double size = draw_scale("size", 0.05, 2);
    const double mass = draw_mass_under(1);
    const double tray_mass = mass * draw_scale("tray", 1e-2, 1e2);
    const double speed = draw_in("speed", 0.5, 5);
    const orr_body_def defs[] = {dynamic_box(0, 0, 10 * size, 4 * size, tray_mass),
                                 moving(ball(0, 0, size, mass), speed, 0)};
    orr_body_id ids[2];
    place_all(machine.world, defs, 2, ids);
    joint motor = pin(&machine, ORR_MOTOR, ids[0], ids[1], 0, 0);
    motor.def.max_force = (float)(speed / (1 / mass + 1 / tray_mass));
    add_joint(&machine, motor);
    advance(machine.world, 66);
    for (int i = 0; i < 2; i++)
        require_near(pose_of(machine.world, ids[i]).vx / (speed * mass / (mass + tray_mass)), 1, 0.01);
}

/// A tyre at a point of a car, which grips across the car and rolls freely along it. The car is `a`, on a still ground.
static void add_tyre(const rig *machine, orr_body_id car, orr_body_id ground, double x, double grip) {
    joint tyre = {.def = link_def(ORR_MOTOR, car, ground)};
    tyre.def.at_a = (orr_vec2){(float)x, 0};
    tyre.def.axis = (orr_vec2){0, 1};
    tyre.def.along_axis = true;
    tyre.def.max_force = (float)grip;
    add_joint(machine, tyre);
}

static orr_body_id place_ground(const rig *machine) {
    orr_body_def def = static_box(0, 0, 1, 1);
    def.mask = 0;
    return place(machine->world, def);
}

static void tyre_stops_a_skid_and_leaves_the_rolling_alone(void) {
    const double speed = draw_in("speed", -30, 30);
    const double skid = draw_in("skid", 1, 10);
    const puck car = draw_puck(speed, skid, 0);
    add_tyre(&car.machine, car.id, place_ground(&car.machine), 0, car.mass * skid);
    for (int tick = 1; tick <= 90; tick++) {
        advance(car.machine.world, 1);
        const pose now = pose_of(car.machine.world, car.id);
        require_near(now.vx, speed, 0.01);
        require_near(now.vy / skid, fmax(0, 1 - tick * DT), 0.01);
    }
}

// The grip does no work while it holds, so a turning car goes round a circle of radius v / w at a steady speed.
static void tyre_takes_a_turning_car_round_a_circle(void) {
    const double speed = draw_in("speed", 1, 30);
    const double spin = draw_in("spin", 0.3, 1);
    const puck car = draw_puck(speed, 0, spin);
    add_tyre(&car.machine, car.id, place_ground(&car.machine), 0,
             car.mass * speed * spin * draw_scale("grip", 1.1, 100));
    for (int tick = 0; tick < 240; tick++) {
        advance(car.machine.world, 1);
        const pose now = pose_of(car.machine.world, car.id);
        require_near(hypot(now.x, now.y - speed / spin) * spin / speed, 1, 0.02);
        require_near(hypot(now.vx, now.vy) / speed, 1, 0.02);
    }
}

static void tyres_at_both_ends_stop_a_car_turning(void) {
    const double speed = draw_in("speed", 0, 10);
    const puck car = draw_puck(speed, 0, draw_in("spin", -1, 1));
    const double reach = body_of(car.machine.world, car.id).size.x / 2;
    const orr_body_id ground = place_ground(&car.machine);
    for (int end = -1; end <= 1; end += 2) add_tyre(&car.machine, car.id, ground, end * reach, car.mass * G);
    advance(car.machine.world, 60);
    const pose end = pose_of(car.machine.world, car.id);
    const orr_pos vel = turned((orr_pos){end.vx, end.vy}, -end.angle);
    require_near(end.spin, 0, 1e-3);
    require_near(vel.y, 0, 1e-3);
    require_near(vel.x, speed, 0.02 * speed + 0.01);
}

int main(void) {
    static const law laws[] = {
        LAW(friction_stops_a_puck_in_a_straight_line, 60),
        LAW(friction_stops_a_spin_and_never_reverses_it, 60),
        LAW(friction_holds_a_lesser_force_and_yields_to_a_greater, 60),
        LAW(motor_reaches_its_velocity_at_the_rate_that_its_force_gives, 60),
        LAW(motor_reaches_its_spin_at_the_rate_that_its_torque_gives, 60),
        LAW(puck_drags_along_the_tray_that_it_slides_on, 60),
        LAW(tyre_stops_a_skid_and_leaves_the_rolling_alone, 60),
        LAW(tyre_takes_a_turning_car_round_a_circle, 40),
        LAW(tyres_at_both_ends_stop_a_car_turning, 40),
    };
    return SWEEP_LAWS(laws);
}
