// Chains, beams, trees and loops of joints hold together, whatever hangs from them.
#include "support/rigs.h"

enum { LINKS = 20 };

typedef struct chain {
    rig machine;
    joint joints[LINKS + 1];
    double lengths[LINKS + 1]; ///< What the gap in each joint should be.
    int joint_count;
    orr_body_id ids[LINKS];
    double length, mass;
} chain;

static void join_in(chain *built, joint link) {
    built->joints[built->joint_count] = link;
    built->lengths[built->joint_count++] = gap_in(&built->machine, &link);
}

static void add_joints(chain *built) {
    const int *order = draw_order("joints", built->joint_count);
    for (int i = 0; i < built->joint_count; i++) add_joint(&built->machine, built->joints[order[i]]);
}

/// The errors of all the joints together, over the chain's length.
static double stretch_of(const chain *built) {
    double sum = 0;
    for (int i = 0; i < built->joint_count; i++) {
        const double error = gap_in(&built->machine, &built->joints[i]) - built->lengths[i];
        sum += built->joints[i].def.kind == ORR_ROPE ? fmax(error, 0) : fabs(error);
    }
    return sum / built->length;
}

/// A straight chain from the origin, at `swing` from the vertical. Its last body is `ratio` times as heavy as the
/// others. Rods and ropes span a gap between one body's end and the next one's.
static chain hang_chain(orr_link_kind kind, double ratio, double swing) {
    draw_frame(0);
    chain built = {.machine = draw_rig(true)};
    const double pitch = draw_scale("pitch", 0.05, 2);
    const double gap = kind == ORR_HINGE ? 0 : pitch * draw_in("gap", 0.2, 0.8);
    const double thickness = (pitch - gap) * draw_in("thickness", 0.15, 0.5);
    const figure_kind shape = draw_bar_kind();
    const double mass = draw_mass_under(ratio);
    const double heading = swing - PI / 2;
    orr_body_def defs[LINKS];
    for (int i = 0; i < LINKS; i++)
        defs[i] = bar(shape, polar(i * pitch + gap, heading), polar((i + 1) * pitch, heading), thickness, mass);
    if (draw_flag("ball")) defs[LINKS - 1] = ball(defs[LINKS - 1].pos.x, defs[LINKS - 1].pos.y, (pitch - gap) / 2, 1);
    defs[LINKS - 1].mass = (float)(ratio * mass);
    for (int i = 0; i < LINKS; i++) defs[i].group = -1;
    place_all(built.machine.world, defs, LINKS, built.ids);
    for (int i = 0; i < LINKS; i++) {
        join_in(&built, span(&built.machine, kind, i ? built.ids[i - 1] : GROUND, built.ids[i],
                             polar(i * pitch, heading), polar(i * pitch + gap, heading)));
    }
    add_joints(&built);
    built.length = LINKS * pitch;
    built.mass = (LINKS - 1 + ratio) * mass;
    return built;
}

static double draw_ratio(void) {
    return draw_flag("thousand") ? 1000 : draw_scale("ratio", 1, 1000);
}

static double draw_swing(void) {
    const double side = draw_sign("side");
    return side * draw_in("swing", 0.1, PI / 2);
}

/// A stretch of 1% would itself give up 1% of the weight times the length, so that is what the energy may gain.
static void require_to_hold(const chain *built, double most_stretch) {
    const double energy = energy_of(built->machine.world);
    for (int tick = 0; tick < 480; tick += 4) {
        advance(built->machine.world, 4);
        require_below(stretch_of(built), most_stretch);
        require_below((energy_of(built->machine.world) - energy) / (built->mass * G * built->length), 0.01);
    }
}

static orr_link_kind draw_line_kind(void) {
    return draw_flag("ropes") ? ORR_ROPE : ORR_ROD;
}

static void hanging_chain_stretches_under_1_percent_and_bears_its_weight(void) {
    const orr_link_kind kind = draw_flag("hinges") ? ORR_HINGE : draw_line_kind();
    const chain built = hang_chain(kind, draw_ratio(), 0);
    require_to_hold(&built, 0.01);
    require_true(orr_world_asleep(built.machine.world));
    double greatest = 0;
    for (orr_link_id id = 1; id <= LINKS; id++) greatest = fmax(greatest, force_in(built.machine.world, id));
    require_near(greatest / (built.mass * G), 1, 0.02);
}

static void swung_chain_of_hinges_stretches_under_1_percent(void) {
    const double ratio = draw_ratio();
    const chain built = hang_chain(ORR_HINGE, ratio, draw_swing());
    require_to_hold(&built, 0.01);
}

static void swung_chain_of_rods_off_centre_stretches_under_1_percent(void) {
    const double ratio = draw_ratio();
    const orr_link_kind kind = draw_line_kind();
    const chain built = hang_chain(kind, ratio, draw_swing());
    require_to_hold(&built, 0.01);
}

static void chain_whose_load_is_struck_stretches_under_1_percent(void) {
    const chain built = hang_chain(ORR_HINGE, draw_ratio(), 0);
    advance(built.machine.world, draw_count("wait", 0, 120));
    const double speed = sqrt(G * built.length) * draw_in("speed", 0.2, 1.4); // That of a fall from up to its length.
    const orr_pos vel = polar(speed, draw_in("heading", -PI, 0));
    set_velocity(built.machine.world, built.ids[LINKS - 1], vel.x, vel.y);
    require_to_hold(&built, 0.01);
}

static void chain_stays_bounded_under_any_load(void) {
    const orr_link_kind kind = draw_flag("hinges") ? ORR_HINGE : draw_line_kind();
    const double ratio = draw_scale("ratio", 1e3, 1e9);
    const chain built = hang_chain(kind, ratio, draw_or_zero("swing", -PI / 2, PI / 2));
    require_to_hold(&built, 1);
}

// The same rope of balls must hold as well when its rods are a hair off the centres.
static void rods_a_millimetre_off_centre_hold_as_those_on_centre_do(void) {
    draw_frame(0);
    chain built = {.machine = draw_rig(true)};
    const double pitch = draw_scale("pitch", 0.05, 1);
    const double ratio = draw_ratio();
    const double mass = draw_mass_under(ratio);
    const double heading = draw_or_zero("swing", -PI / 2, PI / 2) - PI / 2;
    const int every = draw_count("every", 1, LINKS);
    orr_body_def defs[LINKS];
    for (int i = 0; i < LINKS; i++) {
        const orr_pos at = polar((i + 1) * pitch, heading);
        defs[i] = ball(at.x, at.y, pitch / 3, i == LINKS - 1 ? ratio * mass : mass);
        defs[i].group = -1;
    }
    place_all(built.machine.world, defs, LINKS, built.ids);
    for (int i = 0; i < LINKS; i++) {
        joint rod = span(&built.machine, ORR_ROD, i ? built.ids[i - 1] : GROUND, built.ids[i],
                         polar(i * pitch, heading), defs[i].pos);
        if (i > 0) rod.def.at_a = rod.def.at_b = (orr_vec2){0, 0};
        if (i % every == every / 2) rod.def.at_a.x += 1e-3f;
        join_in(&built, rod);
    }
    add_joints(&built);
    built.length = LINKS * pitch;
    built.mass = (LINKS - 1 + ratio) * mass;
    require_to_hold(&built, 0.01);
}

// The planks start as a V, so the bridge has slack, and one of them is the load.
static void bridge_between_two_banks_stretches_under_1_percent(void) {
    draw_frame(0);
    chain built = {.machine = draw_rig(true)};
    const double pitch = draw_scale("pitch", 0.05, 2);
    const orr_pos step = polar(pitch, -draw_in("slope", 0.2, 1));
    const double ratio = draw_ratio();
    const double mass = draw_mass_under(ratio);
    const figure_kind shape = draw_bar_kind();
    orr_pos points[LINKS + 1];
    for (int i = 0; i <= LINKS; i++) points[i] = (orr_pos){i * step.x, fmin(i, LINKS - i) * step.y};
    orr_body_def defs[LINKS];
    for (int i = 0; i < LINKS; i++) defs[i] = bar(shape, points[i], points[i + 1], pitch / 5, mass);
    defs[draw_count("loaded", 0, LINKS - 1)].mass = (float)(ratio * mass);
    place_all(built.machine.world, defs, LINKS, built.ids);
    for (int i = 0; i <= LINKS; i++) {
        const orr_body_id base = i == 0 || i == LINKS ? GROUND : built.ids[i - 1];
        join_in(&built, pin(&built.machine, ORR_HINGE, base, built.ids[i - (i == LINKS)], points[i].x, points[i].y));
    }
    add_joints(&built);
    built.length = LINKS * pitch;
    built.mass = (LINKS - 1 + ratio) * mass;
    require_to_hold(&built, 0.01);
}

// Each bar hangs by its end from the far end of a bar that came before it.
static void tree_of_hinges_with_heavy_leaves_holds_together(void) {
    draw_frame(0);
    chain built = {.machine = draw_rig(true)};
    const double pitch = draw_scale("pitch", 0.05, 2);
    const double ratio = draw_ratio();
    const double mass = draw_mass_under(ratio);
    rng *source = &built.machine.source;
    orr_pos tips[LINKS + 1] = {{0, 0}};
    int parents[LINKS];
    orr_body_def defs[LINKS];
    for (int i = 0; i < LINKS; i++) {
        parents[i] = i - (int)random_below(source, i < 3 ? 1 : 3);
        const orr_pos from = tips[parents[i]];
        const orr_pos step = polar(pitch, random_in(source, -2.2, -0.9));
        tips[i + 1] = (orr_pos){from.x + step.x, from.y + step.y};
        defs[i] = bar(FIGURE_BOX, from, tips[i + 1], pitch / 5, i >= LINKS - 2 ? ratio * mass / 2 : mass);
        defs[i].group = -1;
    }
    place_all(built.machine.world, defs, LINKS, built.ids);
    for (int i = 0; i < LINKS; i++) {
        const orr_body_id base = parents[i] ? built.ids[parents[i] - 1] : GROUND;
        join_in(&built, pin(&built.machine, ORR_HINGE, base, built.ids[i], tips[parents[i]].x, tips[parents[i]].y));
    }
    add_joints(&built);
    built.length = LINKS * pitch;
    built.mass = (LINKS - 2 + ratio) * mass;
    require_to_hold(&built, 0.01);
}

// A platform on two equal arms swings without turning. A third arm is redundant, and must change nothing.
static void parallel_arms_keep_a_heavy_platform_level(void) {
    draw_frame(0);
    chain built = {.machine = draw_rig(true)};
    const double reach = draw_scale("reach", 0.1, 5);
    const int arms = draw_count("arms", 2, 4);
    const double ratio = draw_ratio();
    const double mass = draw_mass_under(ratio);
    const orr_pos down = polar(reach, draw_in("swing", -1.2, 1.2) - PI / 2);
    orr_body_def defs[5];
    for (int i = 0; i < arms; i++)
        defs[i] = bar(FIGURE_BOX, (orr_pos){i * reach, 0}, (orr_pos){i * reach + down.x, down.y}, reach / 10, mass);
    defs[arms] = bar(FIGURE_BOX, down, (orr_pos){(arms - 1) * reach + down.x, down.y}, reach / 5, ratio * mass);
    place_all(built.machine.world, defs, arms + 1, built.ids);
    for (int i = 0; i < arms; i++) {
        join_in(&built, pin(&built.machine, ORR_HINGE, GROUND, built.ids[i], i * reach, 0));
        join_in(&built, pin(&built.machine, ORR_HINGE, built.ids[i], built.ids[arms], i * reach + down.x, down.y));
    }
    add_joints(&built);
    built.length = arms * reach;
    built.mass = (arms + ratio) * mass;
    require_to_hold(&built, 0.01);
    require_near(pose_of(built.machine.world, built.ids[arms]).angle, 0, 0.01);
}

/// Eight welded bars stand out from the ground, and the tip must stay within a fiftieth of one bar's length, or 5 mm.
static void require_beam_to_hold(double pitch, double heading, double ratio) {
    enum { BARS = 8 };
    draw_frame(0);
    chain built = {.machine = draw_rig(true)};
    const double thickness = pitch * draw_in("thickness", 0.1, 1);
    const double mass = draw_mass_under(ratio);
    const double weld_at = draw_flag("at_centres") ? 0.5 : 0;
    orr_body_def defs[BARS];
    for (int i = 0; i < BARS; i++)
        defs[i] = bar(FIGURE_BOX, polar(i * pitch, heading), polar((i + 1) * pitch, heading), thickness, mass);
    defs[BARS - 1].mass = (float)(ratio * mass);
    place_all(built.machine.world, defs, BARS, built.ids);
    for (int i = 0; i < BARS; i++) {
        const orr_pos at = polar((i + weld_at) * pitch, heading);
        join_in(&built, pin(&built.machine, ORR_WELD, i ? built.ids[i - 1] : GROUND, built.ids[i], at.x, at.y));
    }
    add_joints(&built);
    for (int tick = 0; tick < 300; tick++) {
        advance(built.machine.world, 1);
        const pose tip = pose_of(built.machine.world, built.ids[BARS - 1]);
        require_below(hypot(tip.x - defs[BARS - 1].pos.x, tip.y - defs[BARS - 1].pos.y), fmax(0.02 * pitch, 5e-3));
    }
    require_true(orr_world_asleep(built.machine.world));
}

static void beam_of_eight_welded_metre_boxes_sags_under_2_cm(void) {
    require_beam_to_hold(1, draw_flag("leftward") ? PI : 0, 1);
}

static void welded_beam_of_any_size_and_slope_holds_a_load_at_its_tip(void) {
    const double pitch = draw_scale("pitch", 0.05, 5);
    const double heading = draw_in("heading", -PI, PI);
    require_beam_to_hold(pitch, heading, draw_scale("ratio", 1, 1000));
}

int main(void) {
    static const law laws[] = {
        LAW(hanging_chain_stretches_under_1_percent_and_bears_its_weight, 30),
        LAW(swung_chain_of_hinges_stretches_under_1_percent, 20),
        LAW(swung_chain_of_rods_off_centre_stretches_under_1_percent, 20),
        LAW(chain_whose_load_is_struck_stretches_under_1_percent, 12),
        LAW(chain_stays_bounded_under_any_load, 12),
        LAW(rods_a_millimetre_off_centre_hold_as_those_on_centre_do, 12),
        LAW(bridge_between_two_banks_stretches_under_1_percent, 12),
        LAW(tree_of_hinges_with_heavy_leaves_holds_together, 12),
        LAW(parallel_arms_keep_a_heavy_platform_level, 20),
        LAW(beam_of_eight_welded_metre_boxes_sags_under_2_cm, 20),
        LAW(welded_beam_of_any_size_and_slope_holds_a_load_at_its_tip, 30),
    };
    return SWEEP_LAWS(laws);
}
