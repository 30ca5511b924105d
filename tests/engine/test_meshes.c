// Joints that have too many loops to be solved at once still hold, and add no energy.
#include "support/rigs.h"

enum { SIDE_MAX = 24, SPOKES_MAX = 80 };

typedef struct mesh {
    rig machine;
    joint *joints;
    int joint_count;
    double pitch, mass; ///< The mass is that of all its bodies.
} mesh;

static void join(mesh *made, orr_link_kind kind, orr_body_id base, orr_body_id part, orr_pos at) {
    made->joints[made->joint_count++] = add_joint(&made->machine, pin(&made->machine, kind, base, part, at.x, at.y));
}

/// A square sheet whose top left body is at the origin. The first `held` bodies of its top row are hinged to the
/// ground.
static mesh draw_sheet(int side, int held) {
    draw_frame(0);
    mesh made = {.machine = draw_rig(true), .joints = case_memory(2 * SIDE_MAX * SIDE_MAX, sizeof(joint))};
    const double pitch = made.pitch = draw_scale("pitch", 0.1, 2);
    const double spread = draw_flag("alike") ? 1 : draw_scale("spread", 2, 10);
    const double mass = draw_mass_under(spread);
    const orr_link_kind kind = draw_flag("welded") ? ORR_WELD : ORR_HINGE;
    const bool is_round = draw_flag("round");
    orr_body_id above[SIDE_MAX] = {0};
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            const orr_pos at = {column * pitch, -row * pitch};
            const double own = mass * random_scale(&made.machine.source, 1, spread);
            orr_body_def def =
                is_round ? ball(at.x, at.y, 0.4 * pitch, own) : dynamic_box(at.x, at.y, 0.7 * pitch, 0.7 * pitch, own);
            def.group = -1;
            made.mass += own;
            const orr_body_id id = place(made.machine.world, def);
            if (row > 0 || column < held) join(&made, kind, above[column], id, (orr_pos){at.x, at.y + pitch / 2});
            if (column > 0) join(&made, kind, above[column - 1], id, (orr_pos){at.x - pitch / 2, at.y});
            above[column] = id;
        }
    }
    return made;
}

static double widest_gap(const mesh *made) {
    double widest = 0;
    for (int i = 0; i < made->joint_count; i++) widest = fmax(widest, gap_in(&made->machine, &made->joints[i]));
    return widest;
}

/// The energy is measured against that of lifting the mesh by its pitch.
static void require_to_hold(const mesh *made, double gap_on_the_way, double gap_at_the_end) {
    const double energy = energy_of(made->machine.world);
    for (int tick = 0; tick < 240; tick += 10) {
        advance(made->machine.world, 10);
        require_below((energy_of(made->machine.world) - energy) / (made->mass * G * made->pitch), 0.02);
        require_below(widest_gap(made), gap_on_the_way);
    }
    require_below(widest_gap(made), gap_at_the_end);
}

static void hanging_sheet_holds_and_sleeps(void) {
    const int side = draw_count("side", 12, SIDE_MAX);
    const mesh made = draw_sheet(side, draw_count("held", side / 2 + 1, side));
    require_to_hold(&made, 0.01, 5e-3);
    advance_to_sleep(made.machine.world, 5);
    require_true(orr_world_asleep(made.machine.world));
}

static void sheet_that_swings_by_its_corner_holds(void) {
    const mesh made = draw_sheet(draw_count("side", 12, 16), 1);
    require_to_hold(&made, 0.05, 0.05);
}

static void sheet_that_falls_on_the_floor_closes_its_joints(void) {
    const int side = draw_count("side", 12, 16);
    const mesh made = draw_sheet(side, 0);
    const double top = -(side - 0.5) * made.pitch - draw_in("drop", 0, 1);
    place(made.machine.world, static_box(0, top - 1, 200, 2));
    require_to_hold(&made, 0.1, 0.01);
}

static void hub_holds_dozens_of_spokes(void) {
    draw_frame(0);
    mesh made = {.machine = draw_rig(true), .joints = case_memory(SPOKES_MAX + 1, sizeof(joint))};
    const int count = draw_count("spokes", 40, SPOKES_MAX);
    const double radius = made.pitch = draw_scale("radius", 0.2, 2);
    const double mass = draw_mass_under(100);
    orr_body_def def = ball(0, 0, radius, mass * draw_scale("hub", 10, 100));
    def.group = -1;
    made.mass = def.mass + count * mass;
    const orr_body_id hub = place(made.machine.world, def);
    join(&made, ORR_HINGE, GROUND, hub, (orr_pos){0, 0});
    for (int i = 0; i < count; i++) {
        const double angle = 2 * PI * i / count;
        def = bar(FIGURE_BOX, polar(radius, angle), polar(2 * radius, angle), radius / 10, mass);
        def.group = -1;
        join(&made, ORR_HINGE, hub, place(made.machine.world, def), polar(radius, angle));
    }
    require_to_hold(&made, 5e-3, 5e-3);
}

int main(void) {
    static const law laws[] = {
        LAW(hanging_sheet_holds_and_sleeps, 10),
        LAW(sheet_that_swings_by_its_corner_holds, 10),
        LAW(sheet_that_falls_on_the_floor_closes_its_joints, 10),
        LAW(hub_holds_dozens_of_spokes, 10),
    };
    return SWEEP_LAWS(laws);
}
