// What has nothing to drive it comes to rest and sleeps: blobs and ragdolls.
#include "support/rigs.h"

typedef struct blob {
    orr_world *world;
    orr_blob_def def;
    orr_soft_ids ids;
    double radius;
} blob;

/// Adds a blob with its centre at a point of the case's frame.
static void place_blob(blob *made, double x, double y) {
    const orr_pos at = turned((orr_pos){x, y}, frame_tilt());
    made->def.pos = (orr_pos){frame_origin().x + at.x, frame_origin().y + at.y};
    must(made->world, orr_blob_add(made->world, &made->def, &made->ids));
}

/// A blob that is `drop` radii above a floor.
static blob draw_blob(double drop, double tilt) {
    draw_frame(tilt);
    blob made = {.world = case_world(true), .def = orr_blob_def_default(), .radius = draw_scale("radius", 0.05, 5)};
    made.def.radius = (float)made.radius;
    if (!draw_flag("24_beads")) made.def.segments = draw_count("beads", 6, 96);
    made.def.soft.mass = (float)draw_scale("mass", 1e-2, 1e3);
    if (!draw_flag("usual_give"))
        made.def.soft.compliance =
            (float)(draw_or_zero("give", 0, 0.2) * made.radius / made.def.segments / made.def.soft.mass);
    const floor_plan floor = draw_floor(ANY_FLOOR, -10 * made.radius, 10 * made.radius, 0);
    lay_floor(made.world, &floor);
    place_blob(&made, 0, (1 + drop) * made.radius);
    return made;
}

static double middle_of(const blob *made) {
    double sum = 0;
    for (uint32_t i = 0; i < made->ids.body_count; i++) sum += pose_of(made->world, made->ids.first_body + i).x;
    return sum / made->ids.body_count;
}

// A ring of few beads may tip from a corner onto a side, but no farther.
static void blob_settles_where_it_is_put_and_sleeps(void) {
    const blob made = draw_blob(draw_or_zero("drop", 0, 2), 0);
    advance_to_sleep(made.world, 20);
    require_near(middle_of(&made) / made.radius, 0, 0.5);
    require_true(orr_world_asleep(made.world));
}

static void blob_stays_where_it_settles_with_sleep_off(void) {
    const blob made = draw_blob(0, 0);
    CONFIGURE(made.world, settings.sleep = false);
    advance(made.world, 1800);
    require_near(middle_of(&made) / made.radius, 0, 0.5);
    require_below(orr_world_totals(made.world).kinetic / (made.def.soft.mass * G * made.radius), 1e-4);
}

static void blob_that_is_set_rolling_stops(void) {
    const blob made = draw_blob(0, 0);
    const double speed = sqrt(G * made.radius) * draw_in("speed", -0.5, 0.5);
    for (uint32_t i = 0; i < made.ids.body_count; i++) set_velocity(made.world, made.ids.first_body + i, speed, 0);
    advance_to_sleep(made.world, 60);
    require_true(orr_world_asleep(made.world));
}

static void blob_rolls_down_a_slope(void) {
    const blob made = draw_blob(0, -draw_in("slope", 0.6, 0.8));
    advance(made.world, (int)(2 * sqrt(made.radius) / DT));
    require_above(middle_of(&made) / made.radius, 2);
}

// Drag on its wobble must not slow a blob that flies or spins.
static void blob_in_empty_space_keeps_its_momentum_and_its_spin(void) {
    draw_frame(0);
    blob made = {.world = case_world(false), .def = orr_blob_def_default(), .radius = draw_scale("radius", 0.05, 5)};
    made.def.radius = (float)made.radius;
    made.def.segments = draw_count("beads", 6, 48);
    made.def.soft.compliance = (float)(draw_or_zero("give", 0, 1e-3) / made.def.segments);
    place_blob(&made, 0, 0);
    const double spin = draw_in("spin", 1, 30);
    double before = 0;
    for (orr_body_id id = 1; id <= made.ids.body_count; id++) {
        const pose at = pose_of(made.world, id);
        set_velocity(made.world, id, 1 - spin * at.y, spin * at.x);
        before += spin * (at.x * at.x + at.y * at.y);
    }
    advance(made.world, 600);
    double after = 0;
    for (orr_body_id id = 1; id <= made.ids.body_count; id++) {
        const pose at = pose_of(made.world, id);
        after += (at.x - 10) * at.vy - at.y * (at.vx - 1);
    }
    require_near(middle_of(&made), 10, 0.01);
    require_near(after / before, 1, 0.01);
}

static void blob_that_is_thrown_at_the_floor_keeps_its_shape_and_gains_no_energy(void) {
    const blob made = draw_blob(0.5, 0);
    const double speed = sqrt(G * made.radius) * draw_in("speed", 1, 4);
    for (uint32_t i = 0; i < made.ids.body_count; i++) set_velocity(made.world, made.ids.first_body + i, 0, -speed);
    const double energy = energy_of(made.world);
    for (int tick = 0; tick < 180; tick++) {
        advance(made.world, 1);
        require_below((energy_of(made.world) - energy) / (made.def.soft.mass * speed * speed), 0.01);
    }
    double area = 0;
    for (uint32_t i = 0; i < made.ids.body_count; i++) {
        const pose a = pose_of(made.world, made.ids.first_body + i);
        const pose b = pose_of(made.world, made.ids.first_body + (i + 1) % made.ids.body_count);
        area += (a.x * b.y - a.y * b.x) / 2;
    }
    orr_link_def def;
    require_true(orr_link_get(made.world, made.ids.first_link, &def, NULL, NULL) == ORR_OK);
    require_near(area / made.ids.link_count / def.area, 1, 0.02);
}

static void blob_under_a_heavy_lid_sleeps(void) {
    const blob made = draw_blob(0, 0);
    const double mass = made.def.soft.mass * draw_scale("lid", 0.5, 10);
    orr_body_def lid = dynamic_box(0, 2.2 * made.radius, 8 * made.radius, 0.2 * made.radius, mass);
    lid.fixed_rotation = true;
    lid.drag = 1; // The blob is a spring with little mass, and could not still so heavy a lid.
    place(made.world, lid);
    advance_to_sleep(made.world, 30);
    require_true(orr_world_asleep(made.world));
}

static void blobs_in_a_tub_sleep(void) {
    blob made = draw_blob(0, 0);
    const double r = made.radius;
    for (int side = -1; side <= 1; side += 2) place(made.world, static_box(side * 2.3 * r, 5 * r, r, 10 * r));
    for (int i = draw_count("more", 1, 3); i > 0; i--) place_blob(&made, (i % 2 - 0.5) * r, (1 + 2.1 * i) * r);
    advance_to_sleep(made.world, 30);
    require_true(orr_world_asleep(made.world));
}

/// A bone runs from where it is hinged to its parent. Lengths are shares of the doll's height.
typedef struct bone {
    int parent;
    orr_pos from, to;
    double thickness, mass, lower, upper;
} bone;

static const bone skeleton[] = {
    {0, {0, 0.5}, {0, 0.66}, 0.12, 0.22, 0, 0},
    {0, {0, 0.66}, {0, 0.84}, 0.13, 0.28, -0.6, 0.2},
    {1, {0, 0.84}, {0, 1}, 0.1, 0.08, -0.6, 0.5},
    {0, {0, 0.5}, {0.02, 0.27}, 0.08, 0.1, -0.3, 1.6},
    {3, {0.02, 0.27}, {0.02, 0}, 0.06, 0.06, -2, 0},
    {0, {0, 0.5}, {-0.02, 0.27}, 0.08, 0.1, -0.3, 1.6},
    {5, {-0.02, 0.27}, {-0.04, 0}, 0.06, 0.06, -2, 0},
    {1, {0, 0.8}, {0.04, 0.63}, 0.05, 0.03, -0.8, 2.5},
    {7, {0.04, 0.63}, {0.08, 0.45}, 0.04, 0.02, 0, 2.2},
    {1, {0, 0.8}, {-0.04, 0.63}, 0.05, 0.03, -0.8, 2.5},
    {9, {-0.04, 0.63}, {-0.04, 0.45}, 0.04, 0.02, 0, 2.2},
};
enum { BONES = COUNT(skeleton) };

typedef struct doll_plan {
    double height, mass, friction;
    figure_kind shape;
    bool limited;
} doll_plan;

static orr_pos on_doll(const doll_plan *plan, orr_pos point, pose at) {
    const orr_pos arm = turned((orr_pos){point.x * plan->height, (point.y - 0.5) * plan->height}, at.angle);
    return (orr_pos){at.x + arm.x, at.y + arm.y};
}

static void add_doll(rig *machine, const doll_plan *plan, pose at, int group, joint *joints) {
    orr_body_def defs[BONES];
    for (int i = 0; i < BONES; i++) {
        defs[i] = bar(plan->shape, on_doll(plan, skeleton[i].from, at), on_doll(plan, skeleton[i].to, at),
                      skeleton[i].thickness * plan->height, skeleton[i].mass * plan->mass);
        defs[i] = moving(defs[i], at.vx, 0);
        defs[i].group = group;
    }
    orr_body_id ids[BONES];
    place_all(machine->world, defs, BONES, ids);
    for (int i = 1; i < BONES; i++) {
        const orr_pos point = on_doll(plan, skeleton[i].from, at);
        joint hinge = pin(machine, ORR_HINGE, ids[skeleton[i].parent], ids[i], point.x, point.y);
        if (plan->limited) limit(&hinge, skeleton[i].lower, skeleton[i].upper);
        drive(&hinge, 0, plan->friction * plan->mass * G * plan->height);
        joints[i - 1] = add_joint(machine, hinge);
    }
}

/// The friction in a joint is a share of the doll's weight times its height: 0.001 is 1.2 N m for a grown person.
static void require_dolls_to_sleep(int count) {
    draw_frame(0);
    rig machine = draw_rig(true);
    doll_plan plan = {.height = draw_scale("height", 1, 5)};
    plan.mass = draw_scale("mass", 0.1, 1e3);
    plan.friction = draw_scale("friction", 3e-4, 1e-2);
    plan.shape = draw_flag("boxes") ? FIGURE_BOX : FIGURE_CAPSULE;
    plan.limited = draw_flag("limited");
    const floor_plan floor = draw_floor(ANY_FLOOR, -5 * plan.height, 5 * plan.height, 0);
    lay_floor(machine.world, &floor);
    joint *joints = case_memory((size_t)count * (BONES - 1), sizeof *joints);
    const double drop = draw_in("drop", 0.6, 2);
    for (int i = 0; i < count; i++) {
        pose at = {.y = (drop + 1.2 * i) * plan.height, .angle = draw_in("angle", -PI, PI)};
        at.vx = draw_or_zero("vx", -2, 2);
        add_doll(&machine, &plan, at, -1 - i, joints + (size_t)i * (BONES - 1));
    }
    advance_to_sleep(machine.world, 20);
    for (int i = 0; i < count * (BONES - 1); i++) require_below(gap_in(&machine, &joints[i]), 5e-3);
    require_true(orr_world_asleep(machine.world));
}

static void fallen_ragdoll_sleeps(void) {
    require_dolls_to_sleep(1);
}

static void heap_of_ragdolls_sleeps(void) {
    require_dolls_to_sleep(draw_count("dolls", 2, 4));
}

int main(void) {
    static const law laws[] = {
        LAW(blob_settles_where_it_is_put_and_sleeps, 24),
        LAW(blob_stays_where_it_settles_with_sleep_off, 6),
        LAW(blob_that_is_set_rolling_stops, 8),
        LAW(blob_rolls_down_a_slope, 12),
        LAW(blob_in_empty_space_keeps_its_momentum_and_its_spin, 8),
        LAW(blob_that_is_thrown_at_the_floor_keeps_its_shape_and_gains_no_energy, 12),
        LAW(blob_under_a_heavy_lid_sleeps, 12),
        LAW(blobs_in_a_tub_sleep, 6),
        LAW(fallen_ragdoll_sleeps, 40),
        LAW(heap_of_ragdolls_sleeps, 8),
    };
    return SWEEP_LAWS(laws);
}
