#include "floors.h"

enum { MOST_PITCHES = 48, MOST_TILES = MOST_PITCHES + 3 };

floor_plan draw_floor(uint32_t kinds, double from, double to, double seam) {
    static const char *const names[FLOOR_KINDS] = {"slab",  "tiles",   "overlapping", "compound", "segments",
                                                   "chain", "concave", "wedges",      "bricks",   "bound"};
    floor_plan plan = {.def = static_points(ORR_BOX, NULL, 0)};
    plan.kind = (floor_kind)draw_choice("floor", names, frame_tilt() == 0 ? kinds : kinds & BODY_FLOORS);
    const double finest = fmax(0.05, (to - from) / MOST_PITCHES);
    plan.pitch = draw_scale("pitch", finest, fmax(finest, fmin(5, (to - from) / 2)));
    plan.thickness = draw_scale("floor_thick", 0.05, 2);
    plan.left = seam - plan.pitch * ceil((seam - from) / plan.pitch);
    plan.tiles = (int)fmax(2, ceil((to - plan.left) / plan.pitch));
    assert_true(plan.tiles <= MOST_TILES);
    plan.order = draw_order("tile_ids", plan.tiles);
    plan.laid_last = draw_flag("floor_last");
    return plan;
}

double right_end_of(const floor_plan *plan) {
    return plan->left + plan->tiles * plan->pitch;
}

static void lay_box(orr_world *world, const floor_plan *plan, double x, double top, double width) {
    orr_body_def def = plan->def;
    def.pos = (orr_pos){x, def.pos.y + top - plan->thickness / 2};
    def.size = (orr_vec2){(float)width, (float)plan->thickness};
    place(world, def);
}

static void lay_points(orr_world *world, const floor_plan *plan, double x, orr_shape shape, const orr_vec2 *points,
                       int count) {
    orr_body_def def = plan->def;
    def.pos.x = x;
    def.shape = shape;
    def.points = points;
    def.point_count = count;
    place(world, def);
}

static void lay_tile(orr_world *world, const floor_plan *plan, int tile) {
    const double x = plan->left + (tile + 0.5) * plan->pitch;
    const float half = (float)(plan->pitch / 2);
    const float bottom = (float)-plan->thickness;
    if (plan->kind == FLOOR_SEGMENTS) {
        const float end = tile % 3 ? half : -half;
        lay_points(world, plan, x, ORR_SEGMENT, (orr_vec2[]){{-end, 0}, {end, 0}}, 2);
    } else if (plan->kind == FLOOR_WEDGES) {
        lay_points(world, plan, x, ORR_POLYGON, (orr_vec2[]){{-half, 0}, {half, bottom}, {half, 0}}, 3);
        lay_points(world, plan, x, ORR_POLYGON, (orr_vec2[]){{-half, 0}, {-half, bottom}, {half, bottom}}, 3);
    } else {
        lay_box(world, plan, x, 0, plan->kind == FLOOR_OVERLAPPING ? 1.4 * plan->pitch : plan->pitch);
        if (plan->kind == FLOOR_BRICKS) lay_box(world, plan, x + half, -plan->thickness, plan->pitch);
    }
}

static void lay_compound(orr_world *world, const floor_plan *plan) {
    orr_shape_def shapes[MOST_TILES];
    for (int i = 0; i < plan->tiles; i++) {
        shapes[i] = orr_shape_def_default();
        shapes[i].shape = ORR_BOX;
        shapes[i].pos.x = (float)(plan->left + (plan->order[i] + 0.5) * plan->pitch);
        shapes[i].pos.y = (float)(-plan->thickness / 2);
        shapes[i].size = (orr_vec2){(float)plan->pitch, (float)plan->thickness};
    }
    orr_body_def def = plan->def;
    def.shape = ORR_COMPOUND;
    def.shapes = shapes;
    def.shape_count = plan->tiles;
    place(world, def);
}

static void lay_outline(orr_world *world, const floor_plan *plan) {
    orr_vec2 points[2 * (MOST_TILES + 1)];
    const int count = plan->tiles + 1;
    for (int i = 0; i < count; i++) {
        const float x = (float)(plan->left + (plan->order[0] == 0 ? i : plan->tiles - i) * plan->pitch);
        points[i] = (orr_vec2){x, 0};
        points[2 * count - 1 - i] = (orr_vec2){x, (float)(-plan->thickness * (i % 2 ? 0.5 : 1))};
    }
    if (plan->kind == FLOOR_CHAIN) lay_points(world, plan, 0, ORR_CHAIN, points, count);
    if (plan->kind == FLOOR_CONCAVE) lay_points(world, plan, 0, ORR_POLYGON, points, 2 * count);
}

static void lay_bound(orr_world *world) {
    const orr_pos at = frame_origin();
    const uint8_t open = ORR_WALL_LEFT | ORR_WALL_RIGHT | ORR_WALL_TOP;
    CONFIGURE(world, (settings.bounds = (orr_bounds){true, open, {at.x - 1, at.y}, {at.x + 1, at.y + 1}}));
}

void lay_floor(orr_world *world, const floor_plan *plan) {
    const double width = plan->tiles * plan->pitch;
    switch (plan->kind) {
    case FLOOR_SLAB: lay_box(world, plan, plan->left + width / 2, 0, width); break;
    case FLOOR_COMPOUND: lay_compound(world, plan); break;
    case FLOOR_CHAIN:
    case FLOOR_CONCAVE: lay_outline(world, plan); break;
    case FLOOR_BOUND: lay_bound(world); break;
    default:
        for (int i = 0; i < plan->tiles; i++) lay_tile(world, plan, plan->order[i]);
    }
}

orr_body_id place_on_floor(orr_world *world, const floor_plan *plan, orr_body_def def) {
    if (!plan->laid_last) lay_floor(world, plan);
    const orr_body_id id = place(world, def);
    if (plan->laid_last) lay_floor(world, plan);
    return id;
}

void place_all_on_floor(orr_world *world, const floor_plan *plan, const orr_body_def *defs, int count,
                        orr_body_id *ids) {
    if (!plan->laid_last) lay_floor(world, plan);
    place_all(world, defs, count, ids);
    if (plan->laid_last) lay_floor(world, plan);
}
