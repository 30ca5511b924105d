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
    def.from = (orr_pos){frame_origin().x - reach, frame_origin().y + height};
    def.to = (orr_pos){frame_origin().x + reach, def.from.y};
    def.segments = (int)(2 * reach / line.spacing);
    def.radius = (float)line.radius;
    def.soft.mass = (float)(line.mass * (def.segments - 1));
    orr_soft_ids ids;
    must(line.world, orr_rope_add(line.world, &def, &ids));
    const rig machine = {.world = line.world};
    for (int tick = 0; tick < 360; tick += 2) {
        advance(line.world, 2);
        double length = 0;
        for (uint32_t i = 0; i < ids.link_count; i++) {
            joint link = {0};
            require_true(orr_link_get(line.world, ids.first_link + i, &link.def, NULL, NULL) == ORR_OK);
            length += gap_in(&machine, &link);
        }
        require_below(length / (2 * reach), 1.01);
    }
    for (line.count = 0; line.count < (int)ids.body_count; line.count++)
        line.ids[line.count] = ids.first_body + line.count;
    require_near(depth_in(&line, peg), 0, 5e-3);
}

int main(void) {
    static const law laws[] = {
        LAW(rope_draped_over_a_peg_keeps_its_length_and_sleeps, 20),  LAW(rope_dropped_on_a_peg_keeps_its_length, 16),
        LAW(rope_tied_at_one_end_holds_its_load_over_a_peg, 20),      LAW(rope_runs_over_a_smooth_peg, 20),
        LAW(sling_keeps_its_length_under_a_heavy_drum, 16),           LAW(rope_keeps_its_length_over_a_wheel, 16),
        LAW(rope_between_two_crates_keeps_its_length_over_a_peg, 16),
    };
    return SWEEP_LAWS(laws);
}
