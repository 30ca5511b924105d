// A jointed assembly in empty space keeps its momentum and its angular momentum, and gains no energy.
#include "support/rigs.h"

enum { PARTS_MAX = 8 };

typedef struct assembly {
    rig machine;
    orr_body_def defs[PARTS_MAX];
    orr_body_id ids[PARTS_MAX];
    orr_pos seams[PARTS_MAX]; ///< Where each part meets the one before.
    int count;
    double size, mass, spin;
} assembly;

/// Places the parts as one rigid body that turns about its centre of mass and may drift.
static void set_spinning(assembly *built) {
    const double way = draw_sign("way");
    built->spin = way * (draw_flag("at_30") ? 30 : draw_in("spin", 1, 30));
    const double drift = draw_or_zero("drift", 0, 10);
    orr_pos moment = {0, 0};
    for (const orr_body_def *def = built->defs; def < built->defs + built->count; def++) {
        built->mass += def->mass;
        moment = (orr_pos){moment.x + def->mass * def->pos.x, moment.y + def->mass * def->pos.y};
    }
    for (orr_body_def *def = built->defs; def < built->defs + built->count; def++) {
        *def = moving(*def, drift - built->spin * (def->pos.y - moment.y / built->mass),
                      built->spin * (def->pos.x - moment.x / built->mass));
        def->spin = (float)built->spin;
        def->group = -1;
    }
    place_all(built->machine.world, built->defs, built->count, built->ids);
}

/// Bars end to end, each at up to `bend` from the one before. With `closed` they are a regular polygon.
static assembly draw_row(double bend, bool closed) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    assembly built = {.machine = draw_rig(false)};
    built.count = draw_count("count", closed ? 3 : 2, PARTS_MAX);
    built.size = draw_scale("size", 0.05, 2);
    const double spread = draw_flag("alike") ? 1 : draw_scale("spread", 2, 100);
    const double mass = draw_mass_under(spread);
    const figure_kind shape = draw_bar_kind();
    const double thickness = built.size * draw_in("thickness", 0.1, 0.6);
    orr_pos from = {0, 0};
    double heading = 0;
    for (int i = 0; i < built.count; i++) {
        const orr_pos step = polar(built.size, heading);
        built.seams[i] = from;
        from = (orr_pos){from.x + step.x, from.y + step.y};
        built.defs[i] =
            bar(shape, built.seams[i], from, thickness, mass * random_scale(&built.machine.source, 1, spread));
        heading += closed ? 2 * PI / built.count : random_in(&built.machine.source, -bend, bend);
    }
    set_spinning(&built);
    return built;
}

static joint seam_of(assembly *built, orr_link_kind kind, int i) {
    const orr_body_id before = built->ids[(i + built->count - 1) % built->count];
    return pin(&built->machine, kind, before, built->ids[i], built->seams[i].x, built->seams[i].y);
}

/// The totals as they are seen from the centre of mass, except for the momentum.
static orr_totals inner_totals(const assembly *built) {
    orr_totals totals = orr_world_totals(built->machine.world);
    for (int i = 0; i < built->count; i++) {
        const orr_body_def def = body_of(built->machine.world, built->ids[i]);
        totals.angular_momentum -=
            def.mass / built->mass * (def.pos.x * totals.momentum_y - def.pos.y * totals.momentum_x);
    }
    totals.kinetic -= pow(hypot(totals.momentum_x, totals.momentum_y), 2) / (2 * built->mass);
    return totals;
}

/// Motors can curl a row up until it spins like a skater, twenty times as fast as it began. The law is not for that.
static bool is_far_too_fast(const assembly *built) {
    for (int i = 0; i < built->count; i++) {
        if (fabs(pose_of(built->machine.world, built->ids[i]).spin) > 3 * 30) return true;
    }
    return false;
}

static void require_conserved(const assembly *built, bool has_motor) {
    const orr_totals start = inner_totals(built);
    const double momentum_scale = sqrt(2 * start.kinetic * built->mass) + hypot(start.momentum_x, start.momentum_y);
    const int stride = has_motor ? 1 : 5;
    for (int tick = 0; tick < 600; tick += stride) {
        if (has_motor && is_far_too_fast(built)) return;
        advance(built->machine.world, stride);
        const orr_totals now = inner_totals(built);
        require_near(now.angular_momentum / start.angular_momentum, 1, 0.01);
        require_below(hypot(now.momentum_x - start.momentum_x, now.momentum_y - start.momentum_y) / momentum_scale,
                      1e-3);
        if (!has_motor) require_below(now.kinetic / start.kinetic, 1.001);
    }
}

static void welded_bodies_keep_their_spin(void) {
    assembly built = draw_row(draw_or_zero("bend", 0, 2), false);
    for (int i = 1; i < built.count; i++) add_joint(&built.machine, seam_of(&built, ORR_WELD, i));
    require_conserved(&built, false);
    for (int i = 0; i < built.count; i++)
        require_near(pose_of(built.machine.world, built.ids[i]).spin / built.spin, 1, 0.01);
}

static void hinged_bodies_keep_their_angular_momentum(void) {
    assembly built = draw_row(draw_or_zero("bend", 0, 2), false);
    const double play = draw_or_zero("play", 0.05, 1);
    for (int i = 1; i < built.count; i++) {
        joint hinge = seam_of(&built, ORR_HINGE, i);
        if (play > 0) limit(&hinge, -play, play);
        add_joint(&built.machine, hinge);
    }
    require_conserved(&built, false);
}

static void ring_of_joints_keeps_its_angular_momentum(void) {
    assembly built = draw_row(0, true);
    const orr_link_kind kind = draw_flag("welded") ? ORR_WELD : ORR_HINGE;
    for (int i = 0; i < built.count; i++) add_joint(&built.machine, seam_of(&built, kind, i));
    require_conserved(&built, false);
}

static void bodies_on_sliders_keep_their_angular_momentum(void) {
    assembly built = draw_row(draw_or_zero("bend", 0, 1), false);
    const double play = built.size * draw_in("play", 0.05, 1);
    for (int i = 1; i < built.count; i++) {
        joint slider = seam_of(&built, ORR_SLIDER, i);
        aim(&built.machine, &slider, random_in(&built.machine.source, -PI, PI));
        limit(&slider, -play, play);
        add_joint(&built.machine, slider);
    }
    require_conserved(&built, false);
}

static void bodies_on_rods_keep_their_angular_momentum(void) {
    assembly built = draw_row(draw_or_zero("bend", 0, 1), false);
    const double inset = draw_flag("at_centres") ? 1 : draw_in("inset", 0.3, 0.99);
    const orr_link_kind kind = draw_flag("ropes") ? ORR_ROPE : ORR_ROD;
    for (int i = 1; i < built.count; i++) {
        orr_pos ends[2];
        for (int end = 0; end < 2; end++) {
            const orr_pos centre = built.defs[i - 1 + end].pos;
            ends[end] = (orr_pos){inset * centre.x + (1 - inset) * built.seams[i].x,
                                  inset * centre.y + (1 - inset) * built.seams[i].y};
        }
        joint rod = span(&built.machine, kind, built.ids[i - 1], built.ids[i], ends[0], ends[1]);
        if (inset == 1) rod.def.at_a = rod.def.at_b = (orr_vec2){0, 0};
        add_joint(&built.machine, rod);
    }
    require_conserved(&built, false);
}

static void motors_inside_an_assembly_leave_its_angular_momentum_alone(void) {
    assembly built = draw_row(draw_or_zero("bend", 0, 1), false);
    const double speed = built.spin * draw_or_zero("speed", -0.3, 0.3);
    const double torque = built.mass * built.size * built.size * draw_scale("strength", 0.1, 1e4);
    for (int i = 1; i < built.count; i++) {
        joint hinge = seam_of(&built, ORR_HINGE, i);
        drive(&hinge, speed, torque);
        add_joint(&built.machine, hinge);
    }
    require_conserved(&built, true);
}

int main(void) {
    static const law laws[] = {
        LAW(welded_bodies_keep_their_spin, 30),
        LAW(hinged_bodies_keep_their_angular_momentum, 30),
        LAW(ring_of_joints_keeps_its_angular_momentum, 20),
        LAW(bodies_on_sliders_keep_their_angular_momentum, 20),
        LAW(bodies_on_rods_keep_their_angular_momentum, 30),
        LAW(motors_inside_an_assembly_leave_its_angular_momentum_alone, 20),
    };
    return SWEEP_LAWS(laws);
}
