// A rope of beads keeps its length where it bears on something, and stays on it.
#include "support/rigs.h"

enum { BEADS_MAX = 120 };

typedef struct rope {
    orr_world *world;
    orr_body_def defs[BEADS_MAX];
    orr_body_id ids[BEADS_MAX];
    int count;
    double spacing, radius, mass;
    bool rolls;   ///< Whether the beads can turn.
    double ratio; ///< Of a load's mass to a bead's.
} rope;

/// The beads overlap a little or leave gaps, which are far narrower than a peg of radius `size`.
static rope draw_rope(double size) {
    draw_frame(0);
    rope line = {.world = case_world(true)};
    line.spacing = size * draw_in("spacing", 0.25, 0.6);
    line.radius = line.spacing * draw_in("bead", 0.33, 0.7);
    line.ratio = draw_flag("thousand") ? 1000 : draw_scale("ratio", 1, 1000);
    line.mass = draw_mass_under(line.ratio);
    line.rolls = draw_flag("rolls");
    return line;
}

static void add_bead(rope *line, orr_pos at) {
    assert_true(line->count < BEADS_MAX);
    line->defs[line->count] = ball(at.x, at.y, line->radius, line->mass);
    line->defs[line->count].rolling_resistance = ORR_UNSET;
    line->defs[line->count++].fixed_rotation = !line->rolls;
}

static void load(rope *line, int bead, double share) {
    line->defs[bead].mass = (float)(share * line->ratio * line->mass);
    line->defs[bead].drag = 1;
}

static void string_beads(rope *line) {
    place_all(line->world, line->defs, line->count, line->ids);
    const orr_link_kind kind = draw_flag("rods") ? ORR_ROD : ORR_ROPE;
    for (int i = 1; i < line->count; i++) must_link(line->world, link_def(kind, line->ids[i - 1], line->ids[i]));
}

static double stretch_of(const rope *line) {
    double now = 0;
    double rest = 0;
    for (int i = 1; i < line->count; i++) {
        now += distance_between(line->world, line->ids[i - 1], line->ids[i]);
        rest += hypot(line->defs[i].pos.x - line->defs[i - 1].pos.x, line->defs[i].pos.y - line->defs[i - 1].pos.y);
    }
    return now / rest - 1;
}

/// How deep the deepest bead is in a peg at the origin.
static double depth_in(const rope *line, const figure *peg) {
    const figure bead = {.pieces = {{.count = 1, .radius = line->radius}}, .piece_count = 1};
    double deepest = -INFINITY;
    for (int i = 0; i < line->count; i++) {
        const pose at = pose_of(line->world, line->ids[i]);
        if (hypot(at.x, at.y) > peg->radius + 2 * line->radius) continue;
        deepest = fmax(deepest, overlap_of(peg, (pose){0}, &bead, at));
    }
    return deepest;
}

static void require_to_hang(const rope *line, const figure *peg, double seconds) {
    for (int tick = 0; tick * DT < seconds; tick += 2) {
        advance(line->world, 2);
        require_below(stretch_of(line), 0.01);
    }
    require_near(depth_in(line, peg), 0, 5e-3);
}

static const figure *place_peg(const rope *line, figure_kind kind, double radius) {
    const figure *peg = make_figure(kind, 2 * radius, 2 * radius);
    orr_body_def def = peg->def;
    def.type = ORR_STATIC;
    place(line->world, def);
    return peg;
}

/// Lays the rope up one side of a round peg at the origin, over it and down the other, with `tail` beads on each side.
static void drape(rope *line, double radius, int tail) {
    const double path = radius + line->radius;
    const int arc = (int)ceil(PI * path / line->spacing);
    for (int i = tail; i > 0; i--) add_bead(line, (orr_pos){-path, -i * line->spacing});
    for (int i = 0; i <= arc; i++) add_bead(line, polar(path, PI - i * PI / arc));
    for (int i = 1; i <= tail; i++) add_bead(line, (orr_pos){path, -i * line->spacing});
}

static void rope_draped_over_a_peg_keeps_its_length_and_sleeps(void) {
    const double radius = draw_scale("peg", 0.2, 2);
    rope line = draw_rope(radius);
    const figure *peg = place_peg(&line, FIGURE_CIRCLE, radius);
    drape(&line, radius, draw_count("tail", 3, 20));
    load(&line, 0, 1);
    // Friction holds up to exp(0.4 pi), which is 3.5 to 1, and rolling resistance a little.
    load(&line, line.count - 1, line.rolls ? 1 : draw_in("balance", 0.7, 1));
    string_beads(&line);
    require_to_hang(&line, peg, 6);
    advance_to_sleep(line.world, 10);
    require_true(orr_world_asleep(line.world));
}

// The rope starts level, and its loads fall and swing in under the peg.
static void rope_dropped_on_a_peg_keeps_its_length(void) {
    const double radius = draw_scale("peg", 0.2, 2);
    rope line = draw_rope(radius);
    const figure *peg = place_peg(&line, draw_kind("shape", ONLY(FIGURE_CIRCLE) | ONLY(FIGURE_HEXAGON)), radius);
    const int half = (int)(radius * draw_in("reach", 4, 8) / line.spacing);
    const double height = radius * (1 + draw_or_zero("drop", 0, 1)) + line.radius;
    for (int i = -half; i <= half; i++) add_bead(&line, (orr_pos){i * line.spacing, height});
    load(&line, 0, 1);
    load(&line, line.count - 1, 1);
    for (int i = 0; i < line.count; i++) {
        line.defs[i].group = -1;
        line.defs[i].fixed_rotation = true; // On beads that roll, it could run off the peg.
    }
    string_beads(&line);
    require_to_hang(&line, peg, 6);
}

static void rope_tied_at_one_end_holds_its_load_over_a_peg(void) {
    const double radius = draw_scale("peg", 0.2, 2);
    rope line = draw_rope(radius);
    const figure *peg = place_peg(&line, FIGURE_CIRCLE, radius);
    drape(&line, radius, draw_count("tail", 3, 20));
    line.defs[0].type = ORR_STATIC;
    load(&line, line.count - 1, 1);
    const double friction = draw_or_zero("friction", 0, 1);
    for (int i = 0; i < line.count; i++) line.defs[i].friction = (float)friction;
    string_beads(&line);
    require_to_hang(&line, peg, 4);
    const double tension = force_in(line.world, (orr_link_id)line.count - 1);
    require_near(tension / (line.ratio * line.mass * G), 1, 0.05);
}

// With no friction, the heavier load runs the rope over the peg at the rate of Atwood's machine.
static void rope_runs_over_a_smooth_peg(void) {
    const double radius = draw_scale("peg", 0.2, 2);
    rope line = draw_rope(radius);
    line.ratio = fmax(line.ratio, 100);
    const figure *peg = place_peg(&line, FIGURE_CIRCLE, radius);
    drape(&line, radius, 20);
    const double share = draw_in("share", 0.3, 0.7);
    load(&line, 0, share);
    load(&line, line.count - 1, 1);
    for (int i = 0; i < line.count; i++)
        line.defs[i].friction = line.defs[i].rolling_resistance = line.defs[i].drag = 0;
    string_beads(&line);
    const double rate = G * (1 - share) * line.ratio / ((1 + share) * line.ratio + line.count - 2);
    const double seconds = 2 * DT * ceil(sqrt(2 * 6 * line.spacing / rate) / (2 * DT));
    require_to_hang(&line, peg, seconds - DT / 2);
    const double fall = line.defs[line.count - 1].pos.y - pose_of(line.world, line.ids[line.count - 1]).y;
    require_near(fall / (rate * seconds * seconds / 2), 1, 0.1);
}

// Here what the rope bears on is dynamic: a heavy drum or crate lies in a sling whose two ends are fixed.
static void sling_keeps_its_length_under_a_heavy_drum(void) {
    const double radius = draw_scale("drum", 0.2, 2);
    rope line = draw_rope(radius);
    drape(&line, radius, draw_count("tail", 3, 10));
    for (int i = 0; i < line.count; i++) line.defs[i].pos.y *= -1;
    line.defs[0].type = line.defs[line.count - 1].type = ORR_STATIC;
    const bool round = draw_flag("round");
    const double mass = line.ratio * line.mass;
    const orr_body_id drum =
        place(line.world, round ? ball(0, 0, radius, mass) : dynamic_box(0, 0, 1.4 * radius, 1.4 * radius, mass));
    string_beads(&line);
    for (int tick = 0; tick < 240; tick += 2) {
        advance(line.world, 2);
        require_below(stretch_of(&line), 0.01);
    }
    require_above(pose_of(line.world, drum).y, round ? -0.01 * line.count * line.spacing / 2 - 5e-3 : -radius);
}

// The wheel is on a hinge, so what holds the rope up is a contact and a joint in a row.
static void rope_keeps_its_length_over_a_wheel(void) {
    const double radius = draw_scale("wheel", 0.2, 2);
    rope line = draw_rope(radius);
    const figure *shape = make_figure(FIGURE_CIRCLE, 2 * radius, 2 * radius);
    const orr_body_id wheel = place(line.world, ball(0, 0, radius, line.mass * draw_scale("wheel_mass", 10, 1000)));
    rig machine = {.world = line.world};
    add_joint(&machine, pin(&machine, ORR_HINGE, GROUND, wheel, 0, 0));
    drape(&line, radius, draw_count("tail", 3, 20));
    line.defs[0].type = ORR_STATIC;
    load(&line, line.count - 1, 1);
    string_beads(&line);
    require_to_hang(&line, shape, 4);
}

static orr_soft_ids add_rope(orr_world *world, orr_rope_def def) {
    def.from = (orr_pos){frame_origin().x + def.from.x, frame_origin().y + def.from.y};
    def.to = (orr_pos){frame_origin().x + def.to.x, frame_origin().y + def.to.y};
    orr_soft_ids ids;
    must(world, orr_rope_add(world, &def, &ids));
    return ids;
}

static double length_of(orr_world *world, orr_soft_ids ids) {
    const rig machine = {.world = world};
    double length = 0;
    for (uint32_t i = 0; i < ids.link_count; i++) {
        joint link = {0};
        require_true(orr_link_get(world, ids.first_link + i, &link.def, NULL, NULL) == ORR_OK);
        length += gap_in(&machine, &link);
    }
    return length;
}

// The library's rope, tied to the edges of two crates.
static void rope_between_two_crates_keeps_its_length_over_a_peg(void) {
    const double radius = draw_scale("peg", 0.2, 2);
    rope line = draw_rope(radius);
    const figure *peg = place_peg(&line, FIGURE_CIRCLE, radius);
    const double reach = radius * draw_in("reach", 4, 8);
    const double height = radius + line.radius;
    const double eye = radius * draw_or_zero("eye", 0, 0.25);
    orr_rope_def def = orr_rope_def_default();
    orr_body_def crate = dynamic_box(-reach - eye, height, radius / 2, radius / 2, line.ratio * line.mass);
    crate.drag = crate.spin_drag = 1;
    def.a = place(line.world, crate);
    crate.pos.x *= -1;
    def.b = place(line.world, crate);
    def.from = (orr_pos){-reach, height};
    def.to = (orr_pos){reach, height};
    def.segments = (int)(2 * reach / line.spacing);
    def.radius = (float)line.radius;
    def.soft.mass = (float)(line.mass * (def.segments - 1));
    const orr_soft_ids ids = add_rope(line.world, def);
    for (int tick = 0; tick < 360; tick += 2) {
        advance(line.world, 2);
        require_below(length_of(line.world, ids) / (2 * reach), 1.01);
    }
    for (line.count = 0; line.count < (int)ids.body_count; line.count++)
        line.ids[line.count] = ids.first_body + line.count;
    require_near(depth_in(&line, peg), 0, 5e-3);
}

// A load on a pinned rope swings down from the level, and the rope wraps itself round whatever is in its way.
static void swinging_rope_that_wraps_round_a_post_keeps_its_length_and_gains_no_energy(void) {
    draw_frame(0);
    orr_world *world = case_world(true);
    const double length = draw_scale("length", 2, 20);
    const double ratio = draw_scale("ratio", 1, 1000);
    const double mass = draw_mass_under(ratio);
    orr_rope_def def = orr_rope_def_default();
    def.segments = draw_count("segments", 20, 60);
    def.radius = (float)(length / def.segments * draw_in("bead", 0.5, 0.7));
    def.soft.mass = (float)(mass * def.segments);
    def.pin = ORR_PIN_FROM;
    def.to.x = length;
    def.b = place(world, ball(length, 0, length / 30, ratio * mass));
    const double size = length * draw_in("post", 0.1, 0.2);
    orr_body_def post = make_figure(draw_kind("shape", ONLY(FIGURE_CIRCLE) | BLOCKS), size, size)->def;
    post.type = ORR_STATIC;
    post.pos.y = -length * draw_in("depth", 0.3, 0.7);
    place(world, post);
    const orr_soft_ids ids = add_rope(world, def);
    const double energy = energy_of(world);
    for (int tick = 0; tick < 300; tick += 2) {
        advance(world, 2);
        require_below(length_of(world, ids) / length, 1.01);
        require_below((energy_of(world) - energy) / ((ratio * mass + def.soft.mass) * G * length), 0.005);
    }
}

// The winch is kinematic, and drags the rope over the peg with a load on its other end.
static void rope_hauls_a_load_up_over_a_peg(void) {
    const double radius = draw_scale("peg", 0.2, 2);
    rope line = draw_rope(radius);
    line.ratio = fmax(line.ratio, 50); // A lighter load would be outweighed by the rope that has gone over.
    const figure *peg = place_peg(&line, FIGURE_CIRCLE, radius);
    drape(&line, radius, 20);
    const double speed = 3 * line.spacing * draw_in("speed", 0.1, 1);
    line.defs[0].type = ORR_KINEMATIC;
    line.defs[0].vel.y = (float)-speed;
    load(&line, line.count - 1, 1);
    string_beads(&line);
    require_to_hang(&line, peg, 4 - DT / 2);
    const double rise = pose_of(line.world, line.ids[line.count - 1]).y - line.defs[line.count - 1].pos.y;
    require_near(rise, 4 * speed, line.spacing);
}

static void rope_that_falls_on_the_floor_gains_no_energy_and_sleeps(void) {
    draw_frame(0);
    orr_world *world = case_world(true);
    const double length = draw_scale("length", 2, 20);
    const floor_plan floor = draw_floor(ANY_FLOOR, -2 * length, 2 * length, 0);
    lay_floor(world, &floor);
    orr_rope_def def = orr_rope_def_default();
    def.segments = draw_count("segments", 4, 60);
    def.soft.mass = (float)draw_scale("mass", 0.1, 1e3);
    def.from.y = length * draw_in("height", 0.1, 0.5);
    def.to = polar(length, draw_in("slope", 0, 1.5));
    def.to.y += def.from.y;
    const orr_soft_ids ids = add_rope(world, def);
    const double energy = energy_of(world);
    for (int tick = 0; tick < 600 && !orr_world_asleep(world); tick += 2) {
        advance(world, 2);
        require_below(length_of(world, ids) / length, 1.01);
        require_below((energy_of(world) - energy) / (def.soft.mass * G * length), 1e-3);
    }
    require_true(orr_world_asleep(world));
}

// The rods are too short to span their two fixed ends, and lie along the floor.
static void overstretched_line_on_the_floor_gains_no_energy(void) {
    rope line = draw_rope(draw_scale("size", 0.2, 2));
    const int count = draw_count("count", 4, 30);
    const floor_plan floor = draw_floor(ANY_FLOOR, -1, count * line.spacing + 1, 0);
    lay_floor(line.world, &floor);
    for (int i = 0; i < count; i++) add_bead(&line, (orr_pos){i * line.spacing, line.radius});
    line.defs[0].type = line.defs[count - 1].type = ORR_STATIC;
    place_all(line.world, line.defs, count, line.ids);
    const double share = draw_in("share", 0.5, 0.9999);
    for (int i = 1; i < count; i++) {
        orr_link_def def = link_def(ORR_ROD, line.ids[i - 1], line.ids[i]);
        def.length = (float)(share * line.spacing);
        must_link(line.world, def);
    }
    for (int tick = 0; tick < 120; tick++) {
        advance(line.world, 1);
        require_below(orr_world_totals(line.world).kinetic / (count * line.mass), 0.01);
    }
}

// A net keeps nothing from one tick to the next that is not saved, and no kernel changes it.
static void ropes_and_blobs_go_on_the_same_from_a_saved_state(void) {
    const double radius = draw_scale("peg", 0.2, 2);
    rope line = draw_rope(radius);
    place_peg(&line, FIGURE_CIRCLE, radius);
    drape(&line, radius, 8);
    load(&line, 0, 1);
    load(&line, line.count - 1, 0.5);
    string_beads(&line);
    place(line.world, static_box(0, -8 * radius, 40 * radius, radius));
    orr_blob_def blob = orr_blob_def_default();
    blob.radius = (float)radius;
    blob.pos = (orr_pos){frame_origin().x + radius / 2, frame_origin().y + 3 * radius};
    blob.soft.mass = (float)(20 * line.mass);
    orr_soft_ids ids;
    must(line.world, orr_blob_add(line.world, &blob, &ids));
    place(line.world, dynamic_box(0, 5 * radius, radius, radius, 20 * line.mass));
    advance(line.world, draw_count("ticks", 1, 120));

    const size_t size = orr_world_save(line.world, NULL, 0);
    void *bytes = case_memory(size, 1);
    orr_world_save(line.world, bytes, size);
    orr_world_def def = orr_world_def_default();
    def.kernel = "scalar";
    orr_world *twin = NULL;
    assert_int_equal(orr_world_restore(&def, bytes, size, &twin), ORR_OK);
    advance(line.world, 60);
    advance(twin, 60);
    const bool same = orr_world_hash(twin) == orr_world_hash(line.world);
    orr_world_destroy(twin);
    require_true(same);
}

int main(void) {
    static const law laws[] = {
        LAW(rope_draped_over_a_peg_keeps_its_length_and_sleeps, 20),
        LAW(rope_dropped_on_a_peg_keeps_its_length, 16),
        LAW(rope_tied_at_one_end_holds_its_load_over_a_peg, 20),
        LAW(rope_runs_over_a_smooth_peg, 20),
        LAW(sling_keeps_its_length_under_a_heavy_drum, 16),
        LAW(rope_keeps_its_length_over_a_wheel, 16),
        LAW(rope_between_two_crates_keeps_its_length_over_a_peg, 16),
        LAW(swinging_rope_that_wraps_round_a_post_keeps_its_length_and_gains_no_energy, 16),
        LAW(rope_hauls_a_load_up_over_a_peg, 16),
        LAW(rope_that_falls_on_the_floor_gains_no_energy_and_sleeps, 16),
        LAW(overstretched_line_on_the_floor_gains_no_energy, 16),
        LAW(ropes_and_blobs_go_on_the_same_from_a_saved_state, 10),
    };
    return SWEEP_LAWS(laws);
}
