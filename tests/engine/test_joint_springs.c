// A spring on a hinge, slider or weld rings at its frequency, or at the one that its stiffness and the masses give.
#include "support/rigs.h"

/// Gives a link a frequency, or the stiffness that has that frequency with this mass or inertia.
static void tune(joint *link, double frequency, double damping, double inertia) {
    link->def.sprung = link->def.kind != ORR_SPRING && link->def.kind != ORR_WHEEL;
    link->def.damping = (float)damping;
    if (draw_flag("by_stiffness")) {
        link->def.stiffness = (float)(inertia * pow(2 * PI * frequency, 2));
    } else {
        link->def.frequency = (float)frequency;
    }
}

typedef struct oscillator {
    rig machine;
    orr_body_id base, part;
    double frequency, damping;
    double rest; ///< The turn or travel that it should ring about.
    bool turns;
} oscillator;

static oscillator draw_oscillator(bool turns) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    oscillator made = {.machine = draw_rig(false), .turns = turns};
    CONFIGURE(made.machine.world, settings.sleep = false); // A small body's last swings are slow enough for sleep.
    made.frequency = draw_scale("frequency", 0.5, 5);
    made.damping = draw_or_zero("damping", 0, 0.3);
    return made;
}

static double displacement_of(const oscillator *made) {
    const pose part = pose_of(made->machine.world, made->part);
    const pose base = made->base ? pose_of(made->machine.world, made->base) : (pose){0};
    return (made->turns ? part.angle - base.angle : part.x - base.x) - made->rest;
}

// From one peak to the next, half a period on, the swing falls by exp(-pi z / sqrt(1 - z^2)).
static void require_to_ring(const oscillator *made) {
    crossings seen = {0};
    for (int tick = 1; seen.count < 4 && tick * DT < 4 / made->frequency; tick++) {
        advance(made->machine.world, 1);
        observe(&seen, displacement_of(made), tick * DT, DT);
    }
    require_above(seen.count, 4);
    require_near(period_of(&seen) * made->frequency * sqrt(1 - made->damping * made->damping), 1, 0.02);
    const double decrement = log(seen.peaks[1] / seen.peaks[2]);
    require_near(decrement / hypot(PI, decrement), made->damping, 0.03);
}

/// Places a bar with its middle `offset` from the origin. Returns its inertia about the origin.
static double place_bar(oscillator *made, double length, double offset, double mass) {
    made->part = place(made->machine.world, dynamic_box(offset, 0, length, length / 5, mass));
    return mass * (1.04 * length * length / 12 + offset * offset);
}

static void torsion_pendulum_rings_about_its_target(void) {
    oscillator made = draw_oscillator(true);
    const double length = draw_scale("length", 0.05, 5);
    const double offset = length * draw_or_zero("offset", 0, 1);
    const double inertia = place_bar(&made, length, offset, draw_mass_under(1));
    joint hinge = pin(&made.machine, ORR_HINGE, GROUND, made.part, 0, 0);
    tune(&hinge, made.frequency, made.damping, inertia);
    made.rest = draw_in("target", 0.3, 1);
    hinge.def.target = (float)(hinge.sign * made.rest);
    add_joint(&made.machine, hinge);
    require_to_ring(&made);
}

// Two free wheels on one axle ring with the reduced inertia, Ia Ib / (Ia + Ib).
static void two_wheels_on_a_torsion_spring_ring_against_each_other(void) {
    oscillator made = draw_oscillator(true);
    const double radius = draw_scale("radius", 0.05, 2);
    const double ratio = draw_scale("ratio", 1, 1000);
    const double mass = draw_mass_under(ratio);
    const orr_body_def defs[] = {ball(0, 0, radius, ratio * mass), ball(0, 0, radius, mass)};
    orr_body_id ids[2];
    place_all(made.machine.world, defs, 2, ids);
    made.base = ids[0];
    made.part = ids[1];
    joint hinge = pin(&made.machine, ORR_HINGE, made.base, made.part, 0, 0);
    tune(&hinge, made.frequency, made.damping, mass * radius * radius / 2 * ratio / (ratio + 1));
    made.rest = draw_in("target", 0.3, 1);
    hinge.def.target = (float)(hinge.sign * made.rest);
    add_joint(&made.machine, hinge);
    require_to_ring(&made);
}

static void slider_rings_about_its_target(void) {
    oscillator made = draw_oscillator(false);
    const double size = draw_scale("size", 0.05, 5);
    const orr_body_def def = draw_body(draw_part("cart", size));
    made.part = place(made.machine.world, def);
    joint slider = pin(&made.machine, ORR_SLIDER, GROUND, made.part, 0, size * draw_or_zero("offset", -1, 1));
    tune(&slider, made.frequency, made.damping, def.mass);
    made.rest = draw_scale("target", 0.1, 2);
    slider.def.target = (float)(slider.sign * made.rest);
    add_joint(&made.machine, slider);
    require_to_ring(&made);
}

static void soft_weld_rings_when_it_is_twisted(void) {
    oscillator made = draw_oscillator(true);
    const double inertia = place_bar(&made, draw_scale("length", 0.05, 5), 0, draw_mass_under(1));
    joint weld = pin(&made.machine, ORR_WELD, GROUND, made.part, 0, 0);
    tune(&weld, made.frequency, made.damping, inertia);
    add_joint(&made.machine, weld);
    EDIT(made.machine.world, made.part, def.spin = (float)(PI * made.frequency));
    require_to_ring(&made);
}

// The link rings as sqrt(k / m) with the reduced mass of its two bodies.
static void spring_or_wheel_with_a_stiffness_rings_as_its_masses_give(void) {
    oscillator made = draw_oscillator(false);
    const double ratio = draw_scale("ratio", 1, 1000);
    const double mass = draw_mass_under(ratio);
    made.rest = draw_in("length", 1, 5);
    const orr_body_def defs[] = {ball(0, 0, 0.2, ratio * mass), ball(made.rest, 0, 0.2, mass)};
    orr_body_id ids[2];
    place_all(made.machine.world, defs, 2, ids);
    made.base = ids[0];
    made.part = ids[1];
    joint link = draw_flag("wheel") ? pin(&made.machine, ORR_WHEEL, made.base, made.part, made.rest, 0)
                                    : span(&made.machine, ORR_SPRING, made.base, made.part, defs[0].pos, defs[1].pos);
    link.def.stiffness = (float)(mass * ratio / (ratio + 1) * pow(2 * PI * made.frequency, 2));
    link.def.damping = (float)made.damping;
    add_joint(&made.machine, link);
    set_velocity(made.machine.world, made.part, made.frequency, 0);
    require_to_ring(&made);
}

// The load is a second body, so the spring's give cannot come from the mass of its own.
static void slider_with_a_stiffness_gives_by_its_load_over_that(void) {
    draw_frame(0);
    rig machine = draw_rig(true);
    CONFIGURE(machine.world, settings.air_drag = 5);
    const double size = draw_scale("size", 0.05, 2);
    const double ratio = draw_scale("ratio", 1, 1000);
    const double mass = draw_mass_under(ratio);
    const double give = draw_scale("give", 0.01, 0.5);
    const orr_body_def defs[] = {dynamic_box(0, 0, size, size, mass), dynamic_box(0, -size, size, size, ratio * mass)};
    orr_body_id ids[2];
    place_all(machine.world, defs, 2, ids);
    joint slider = pin(&machine, ORR_SLIDER, GROUND, ids[0], 0, 0);
    aim(&machine, &slider, PI / 2);
    slider.def.sprung = true;
    slider.def.stiffness = (float)((1 + ratio) * mass * G / give);
    add_joint(&machine, slider);
    add_joint(&machine, pin(&machine, draw_flag("welded") ? ORR_WELD : ORR_HINGE, ids[0], ids[1], 0, -size / 2));
    advance_to_sleep(machine.world, 6);
    require_near(pose_of(machine.world, ids[0]).y / give, -1, 0.02);
}

// The beam comes to rest where k angle = m g (length / 2) cos(angle).
static void beam_on_a_sprung_hinge_or_soft_weld_droops_by_its_moment_over_the_stiffness(void) {
    draw_frame(0);
    rig machine = draw_rig(true);
    const double length = draw_scale("length", 0.1, 5);
    const double mass = draw_mass_under(1);
    const double droop = draw_scale("droop", 0.02, 0.8);
    const orr_body_id beam =
        place(machine.world, bar(draw_bar_kind(), polar(0, 0), polar(length, 0), length / 8, mass));
    joint link = pin(&machine, draw_flag("weld") ? ORR_WELD : ORR_HINGE, GROUND, beam, 0, 0);
    link.def.sprung = true;
    link.def.damping = 1;
    link.def.stiffness = (float)(mass * G * length / 2 * cos(droop) / droop);
    add_joint(&machine, link);
    advance_to_sleep(machine.world, 15);
    require_near(pose_of(machine.world, beam).angle / droop, -1, 0.02);
}

static void spring_wound_through_many_turns_unwinds_them_all(void) {
    oscillator made = draw_oscillator(true);
    const double inertia = place_bar(&made, draw_scale("length", 0.05, 5), 0, draw_mass_under(1));
    joint hinge = pin(&made.machine, ORR_HINGE, GROUND, made.part, 0, 0);
    tune(&hinge, fmin(made.frequency, 1), 1, inertia);
    const double target = draw_in("target", -30, 30);
    hinge.def.target = (float)(hinge.sign * target);
    hinge = add_joint(&made.machine, hinge);
    advance(made.machine.world, 360);
    require_near(travel_of(&made.machine, &hinge), target, 0.01);
}

static void spring_whose_target_is_past_a_limit_stops_there(void) {
    oscillator made = draw_oscillator(draw_flag("hinge"));
    const double mass = draw_mass_under(1);
    const double inertia = place_bar(&made, draw_scale("length", 0.05, 5), 0, mass);
    joint link = pin(&made.machine, made.turns ? ORR_HINGE : ORR_SLIDER, GROUND, made.part, 0, 0);
    tune(&link, draw_scale("stiff", 1, 1000), made.damping, made.turns ? inertia : mass);
    link.def.target = (float)(2 * link.sign);
    made.rest = draw_in("stop", 0.1, 1);
    limit(&link, -1, made.rest);
    add_joint(&made.machine, link);
    advance(made.machine.world, 120);
    require_near(displacement_of(&made), 0, made.turns ? 0.01 : 5e-3);
}

// The springs start at rest, so the bodies can never have more energy of motion than they were given.
static void no_chain_of_sprung_joints_blows_up(void) {
    enum { BARS = 8 };
    draw_frame(0);
    rig machine = draw_rig(false);
    const double pitch = draw_scale("pitch", 0.05, 2);
    const double frequency = draw_scale("frequency", 0.5, 1e5);
    const double damping = draw_or_zero("damping", 0, 2);
    orr_body_def defs[BARS];
    for (int i = 0; i < BARS; i++) {
        const double mass = random_scale(&machine.source, 0.1, 10);
        defs[i] = bar(FIGURE_BOX, polar(i * pitch, 0), polar((i + 1) * pitch, 0), pitch / 4, mass);
        defs[i] = moving(defs[i], 0, pitch * random_in(&machine.source, -5, 5));
        defs[i].group = -1;
    }
    orr_body_id ids[BARS];
    place_all(machine.world, defs, BARS, ids);
    for (int i = 0; i < BARS; i++) {
        static const orr_link_kind kinds[] = {ORR_HINGE, ORR_WELD, ORR_SLIDER};
        joint link =
            pin(&machine, kinds[random_below(&machine.source, 3)], i ? ids[i - 1] : GROUND, ids[i], i * pitch, 0);
        link.def.sprung = true;
        link.def.frequency = (float)frequency;
        link.def.damping = (float)damping;
        add_joint(&machine, link);
    }
    const double kinetic = orr_world_totals(machine.world).kinetic;
    for (int tick = 0; tick < 300; tick++) {
        advance(machine.world, 1);
        require_below(orr_world_totals(machine.world).kinetic / kinetic, 1.05);
    }
}

int main(void) {
    static const law laws[] = {
        LAW(torsion_pendulum_rings_about_its_target, 100),
        LAW(two_wheels_on_a_torsion_spring_ring_against_each_other, 60),
        LAW(slider_rings_about_its_target, 100),
        LAW(soft_weld_rings_when_it_is_twisted, 60),
        LAW(spring_or_wheel_with_a_stiffness_rings_as_its_masses_give, 60),
        LAW(slider_with_a_stiffness_gives_by_its_load_over_that, 40),
        LAW(beam_on_a_sprung_hinge_or_soft_weld_droops_by_its_moment_over_the_stiffness, 40),
        LAW(spring_wound_through_many_turns_unwinds_them_all, 30),
        LAW(spring_whose_target_is_past_a_limit_stops_there, 60),
        LAW(no_chain_of_sprung_joints_blows_up, 30),
    };
    return SWEEP_LAWS(laws);
}
