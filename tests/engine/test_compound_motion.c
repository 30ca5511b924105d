// A body of several shapes moves as the one polygon with the same outline does, through its first bounce.
#include "support/floors.h"

enum { MOST_COLUMNS = 6, MOST_POINTS = 4 * MOST_COLUMNS };

/// One outline as a polygon and as a compound. Both lie within `radius` of their origin.
typedef struct twins {
    orr_body_def polygon, compound;
    double radius;
    orr_vec2 outline[MOST_POINTS];
    orr_shape_def shapes[MOST_POINTS];
    orr_vec2 corners[MOST_POINTS][3];
} twins;

static void add_point(twins *pair, double x, double y) {
    const uint32_t count = pair->polygon.point_count;
    const orr_vec2 point = {(float)x, (float)y};
    if (count > 0 && pair->outline[count - 1].x == point.x && pair->outline[count - 1].y == point.y) return;
    pair->outline[pair->polygon.point_count++] = point;
    pair->radius = fmax(pair->radius, hypot(x, y));
}

static orr_shape_def *add_shape(twins *pair, orr_shape shape) {
    orr_shape_def *added = &pair->shapes[pair->compound.shape_count++];
    *added = orr_shape_def_default();
    added->shape = shape;
    return added;
}

/// Makes the outline from upright boxes side by side, some of which are given as turned by a quarter.
static void build_columns(twins *pair, double size, orr_pos middle, rng *source, bool ragged) {
    const int count = draw_count("columns", 2, MOST_COLUMNS);
    const double width = size / count;
    const double step = size * draw_in("aspect", 0.4, 1) / 6;
    double low[MOST_COLUMNS] = {0};
    double high[MOST_COLUMNS] = {0};
    for (int i = 0; i < count; i++) {
        low[i] = middle.y - step * (3 - random_below(source, ragged ? 3 : 1));
        high[i] = middle.y + step * (3 - random_below(source, ragged ? 3 : 1));
        orr_shape_def *box = add_shape(pair, ORR_BOX);
        box->pos = (orr_vec2){(float)(middle.x - size / 2 + (i + 0.5) * width), (float)((low[i] + high[i]) / 2)};
        box->size = (orr_vec2){(float)width, (float)(high[i] - low[i])};
        if (random_below(source, 3) > 0) continue;
        box->size = (orr_vec2){box->size.y, box->size.x};
        box->angle = (float)(PI / 2);
    }
    for (int i = 0; i < 2 * count; i++) add_point(pair, middle.x - size / 2 + ((i + 1) >> 1) * width, low[i / 2]);
    for (int i = 2 * count - 1; i >= 0; i--) add_point(pair, middle.x - size / 2 + ((i + 1) >> 1) * width, high[i / 2]);
}

/// Makes the outline from a fan of triangles, each in a frame of its own.
static void build_fan(twins *pair, double size, orr_pos middle, rng *source, bool ragged) {
    const int count = draw_count("triangles", 3, 12);
    for (int i = 0; i < count; i++) {
        const double reach = size / 2 * (ragged ? random_in(source, 0.4, 1) : 1);
        const orr_pos arm = turned((orr_pos){0, -reach}, 2 * PI * (i + 0.5) / count);
        add_point(pair, middle.x + arm.x, middle.y + arm.y);
    }
    for (int i = 0; i < count; i++) {
        orr_shape_def *triangle = add_shape(pair, ORR_POLYGON);
        triangle->pos = (orr_vec2){(float)middle.x, (float)middle.y};
        triangle->angle = (float)(random_below(source, 2) ? random_in(source, -PI, PI) : 0);
        for (int k = 0; k < 2; k++) {
            const orr_vec2 point = pair->outline[(i + k) % count];
            const orr_pos arm = turned((orr_pos){point.x - middle.x, point.y - middle.y}, -triangle->angle);
            pair->corners[i][k] = (orr_vec2){(float)arm.x, (float)arm.y};
        }
        triangle->points = pair->corners[i];
        triangle->point_count = 3;
    }
}

static const twins *draw_twins(void) {
    enum { RECTANGLE, STEPS, REGULAR, STAR };
    static const char *const names[] = {"rectangle", "steps", "regular", "star"};
    twins *pair = case_memory(1, sizeof *pair);
    pair->polygon = pair->compound = orr_body_def_default();
    pair->polygon.shape = ORR_POLYGON;
    pair->polygon.points = pair->outline;
    pair->compound.shape = ORR_COMPOUND;
    pair->compound.shapes = pair->shapes;
    const int kind = draw_choice("outline", names, 15);
    const double size = draw_scale("size", 0.05, 5);
    const orr_pos middle = turned((orr_pos){size * draw_or_zero("off_origin", 0, 1), 0}, 1);
    rng source = {(uint64_t)draw_count("seed", 1, 9999)};
    (kind < REGULAR ? build_columns : build_fan)(pair, size, middle, &source, kind == STEPS || kind == STAR);
    const double mass = draw_scale("mass", 1e-3, 1e3);
    if (draw_flag("by_density")) {
        pair->polygon.density = pair->compound.density = (float)(2 * mass / (size * size));
    } else {
        pair->polygon.mass = pair->compound.mass = (float)mass;
    }
    return pair;
}

/// The compound with the polygon's place, motion and material.
static orr_body_def as_compound(const twins *pair, orr_body_def def) {
    def.shape = ORR_COMPOUND;
    def.points = NULL;
    def.point_count = 0;
    def.shapes = pair->compound.shapes;
    def.shape_count = pair->compound.shape_count;
    return def;
}

static orr_pos corner_of(const twins *pair, uint32_t index, pose at) {
    const orr_pos arm = turned((orr_pos){pair->outline[index].x, pair->outline[index].y}, at.angle);
    return (orr_pos){at.x + arm.x, at.y + arm.y};
}

static double depth_below_origin(const twins *pair, double angle) {
    double depth = -INFINITY;
    for (uint32_t i = 0; i < pair->polygon.point_count; i++)
        depth = fmax(depth, -corner_of(pair, i, (pose){.angle = angle}).y);
    return depth;
}

/// The middle of the outline's corners, from the origin. The body is solid there.
static orr_pos middle_of(const twins *pair, double angle) {
    orr_pos sum = {0, 0};
    for (uint32_t i = 0; i < pair->polygon.point_count; i++) {
        const orr_pos corner = corner_of(pair, i, (pose){.angle = angle});
        sum = (orr_pos){sum.x + corner.x / pair->polygon.point_count, sum.y + corner.y / pair->polygon.point_count};
    }
    return sum;
}

/// The same scene twice: with the polygon in the first world, and the compound in the second.
typedef struct comparison {
    orr_world *worlds[2];
    orr_body_id twin, other; ///< `other` is 0 if there is no other body that can move.
    double other_radius;
} comparison;

static void require_alike(const twins *pair, const comparison *run) {
    const pose polygon = pose_of(run->worlds[0], run->twin);
    const pose compound = pose_of(run->worlds[1], run->twin);
    for (uint32_t i = 0; i < pair->polygon.point_count; i++) {
        const orr_pos a = corner_of(pair, i, polygon);
        const orr_pos b = corner_of(pair, i, compound);
        const double corners_apart = hypot(a.x - b.x, a.y - b.y);
        require_below(corners_apart, 1e-3);
    }
    if (run->other == 0) return;
    const pose a = pose_of(run->worlds[0], run->other);
    const pose b = pose_of(run->worlds[1], run->other);
    const double others_apart = hypot(a.x - b.x, a.y - b.y);
    require_below(others_apart, 1e-3);
    require_near(remainder(a.angle - b.angle, 2 * PI) * run->other_radius, 0, 1e-3);
}

/// Advances both worlds, and tells whether anything but gravity acted on a body of the first.
static bool advance_and_feel(const comparison *run, orr_body_id id) {
    const orr_vec2 before = body_of(run->worlds[0], id).vel;
    for (int i = 0; i < 2; i++) advance(run->worlds[i], 1);
    const orr_vec2 after = body_of(run->worlds[0], id).vel;
    const double fall = orr_world_settings(run->worlds[0]).gravity.y * DT;
    return hypot((double)after.x - before.x, (double)after.y - before.y - fall) > 1e-4;
}

/// Compares up to the second bounce, or for `ticks_after` from the first. A bounce is an unbroken run of contact.
static void compare_through_first_bounce(const twins *pair, const comparison *run, orr_body_id watched,
                                         int ticks_after) {
    for (int ticks_untouched = 0; !advance_and_feel(run, watched); ticks_untouched++) {
        require_below(ticks_untouched, 600);
        require_alike(pair, run);
    }
    bool has_left = false;
    for (int tick = 0; tick < ticks_after; tick++) {
        require_alike(pair, run);
        const bool hit = advance_and_feel(run, watched);
        if (hit && has_left) return;
        has_left = !hit;
    }
}

/// With little restitution there is no one bounce, but a run of small impacts or a slide.
typedef enum landing { BOUNCING, DEAD } landing;

static void draw_material(orr_body_def *def, landing kind) {
    def->restitution = (float)(kind == BOUNCING ? draw_in("restitution", 0.2, 1) : draw_or_zero("restitution", 0, 0.2));
    def->friction = (float)draw_or_zero("friction", 0, 1);
}

static void compound_flies_and_takes_a_push_as_its_polygon_does(void) {
    draw_frame(0);
    const twins *pair = draw_twins();
    orr_body_def def = moving(pair->polygon, draw_or_zero("vx", -30, 30), 0);
    def.angle = (float)draw_or_zero("turn", -PI, PI);
    def.spin = (float)draw_or_zero("spin", -10, 10);
    comparison run = {0};
    for (int i = 0; i < 2; i++) {
        run.worlds[i] = case_world(true);
        run.twin = place(run.worlds[i], i ? as_compound(pair, def) : def);
    }
    const double mass = body_of(run.worlds[0], run.twin).mass;
    require_near(body_of(run.worlds[1], run.twin).mass, mass, 1e-4 * mass);
    const orr_vec2 impulse = to_world(0, mass * pair->radius * draw_in("push", -3, 3));
    orr_pos at;
    must(run.worlds[0], orr_body_to_world(run.worlds[0], run.twin, pair->outline[0], &at));
    for (int i = 0; i < 2; i++) must(run.worlds[i], orr_body_push(run.worlds[i], run.twin, impulse, &at, 0));
    for (int i = 0; i < 2; i++) advance(run.worlds[i], 30);
    require_alike(pair, &run);
}

static void drop_twins(bool flat, landing kind) {
    draw_frame(draw_or_zero("slope", -0.5, 0.5));
    const twins *pair = draw_twins();
    orr_body_def def = pair->polygon;
    draw_material(&def, kind);
    if (!flat) def.angle = (float)draw_in("turn", -3, 3);
    if (!flat) def.spin = (float)draw_or_zero("spin", -5, 5);
    def.vel.x = (float)draw_or_zero("vx", -5, 5);
    def.vel.y = (float)-draw_or_zero("down", 0, 10);
    def.pos.y = depth_below_origin(pair, def.angle) + draw_scale("drop", 0.05, 2);
    const double span = 4 * pair->radius + 15;
    const floor_plan floor = draw_floor(ANY_FLOOR, -span, span, 0);
    comparison run = {0};
    for (int i = 0; i < 2; i++) {
        run.worlds[i] = case_world(true);
        run.twin = place_on_floor(run.worlds[i], &floor, i ? as_compound(pair, def) : def);
    }
    compare_through_first_bounce(pair, &run, run.twin, 15);
}

static void compound_bounces_on_a_corner_as_its_polygon_does(void) {
    drop_twins(false, BOUNCING);
}

static void compound_bounces_flat_as_its_polygon_does(void) {
    drop_twins(true, draw_flag("dead") ? DEAD : BOUNCING);
}

static void strike_twins(orr_body_type type, landing kind) {
    draw_frame(draw_or_zero("tilt", -PI, PI));
    const twins *pair = draw_twins();
    orr_body_def def = pair->polygon;
    def.type = type;
    def.angle = (float)draw_or_zero("turn", -PI, PI);
    const figure *shape = draw_figure("shot", ANY_FIGURE & ~ONLY(FIGURE_PLANK), 0.05, 5);
    orr_body_def shot = shape->def;
    draw_material(&shot, kind);
    shot.angle += (float)draw_or_zero("shot_turn", -PI, PI);
    const double mass = def.mass > 0 ? def.mass : def.density * pair->radius * pair->radius;
    shot.mass = (float)(mass * draw_scale("mass_ratio", 0.1, 10));
    const double speed = draw_scale("speed", 1, 20);
    // The aim is a little off the middle, since a corner that meets a corner exactly may go to either side.
    shot.pos.x = middle_of(pair, def.angle).x + draw_in("aim", 0.002, 0.01);
    shot.pos.y = -depth_below_origin(pair, def.angle) - farthest(shape, shot.angle, 0, 1).y;
    shot.pos.y -= speed * DT * draw_in("ticks_away", 0.5, 3);
    shot.vel.y = (float)speed;
    const bool shot_first = draw_flag("shot_first");
    comparison run = {.other_radius = shape->radius};
    for (int i = 0; i < 2; i++) {
        run.worlds[i] = case_world(false);
        if (shot_first) run.other = place(run.worlds[i], shot);
        run.twin = place(run.worlds[i], i ? as_compound(pair, def) : def);
        if (!shot_first) run.other = place(run.worlds[i], shot);
    }
    compare_through_first_bounce(pair, &run, run.other, 6);
}

static void compound_is_struck_as_its_polygon_is(void) {
    strike_twins(ORR_DYNAMIC, BOUNCING);
}

static void static_compound_returns_a_shot_as_its_polygon_does(void) {
    strike_twins(ORR_STATIC, BOUNCING);
}

static void compound_lands_dead_on_a_corner_as_its_polygon_does(void) {
    drop_twins(false, DEAD);
}

static void compound_takes_a_dead_blow_as_its_polygon_does(void) {
    strike_twins(draw_flag("static") ? ORR_STATIC : ORR_DYNAMIC, DEAD);
}

int main(void) {
    const law laws[] = {
        LAW(compound_flies_and_takes_a_push_as_its_polygon_does, 600),
        LAW_BUT_FOR(0.01, compound_bounces_on_a_corner_as_its_polygon_does, 600),
        LAW_BUT_FOR(0.01, compound_bounces_flat_as_its_polygon_does, 600),
        LAW_BUT_FOR(0.01, compound_is_struck_as_its_polygon_is, 800),
        LAW_BUT_FOR(0.01, static_compound_returns_a_shot_as_its_polygon_does, 800),
        LAW_BUT_FOR(0.02, compound_lands_dead_on_a_corner_as_its_polygon_does, 600),
        LAW_BUT_FOR(0.05, compound_takes_a_dead_blow_as_its_polygon_does, 800),
    };
    return SWEEP_LAWS(laws);
}
