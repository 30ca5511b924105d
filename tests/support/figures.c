#include "figures.h"

static orr_vec2 vec(double x, double y) {
    return (orr_vec2){(float)x, (float)y};
}

/// Adds a piece whose points are given as fractions of the figure's width and height.
static void add_piece(figure *shape, const orr_pos *points, int count, double radius) {
    piece *added = &shape->pieces[shape->piece_count++];
    *added = (piece){.count = count, .radius = radius};
    for (int i = 0; i < count; i++) added->points[i] = vec(points[i].x * shape->width, points[i].y * shape->height);
}

/// Adds a rectangular piece, and the shape that it is if the figure is a compound.
static void add_block(figure *shape, double left, double bottom, double right, double top, double radius) {
    orr_shape_def *def = &shape->shapes[shape->piece_count];
    *def = orr_shape_def_default();
    def->shape = ORR_BOX;
    def->pos = vec((left + right) / 2 * shape->width, (bottom + top) / 2 * shape->height);
    def->size = vec((right - left) * shape->width, (top - bottom) * shape->height);
    add_piece(shape, (orr_pos[]){{left, bottom}, {right, bottom}, {right, top}, {left, top}}, 4, radius);
}

static void be_polygon(figure *shape, const orr_pos *points, int count) {
    for (int i = 0; i < count; i++) shape->outline[i] = vec(points[i].x * shape->width, points[i].y * shape->height);
    shape->def.shape = ORR_POLYGON;
    shape->def.points = shape->outline;
    shape->def.point_count = count;
    if (shape->piece_count == 0) add_piece(shape, points, count, 0);
}

static void be_compound(figure *shape) {
    shape->def.shape = ORR_COMPOUND;
    shape->def.shapes = shape->shapes;
    shape->def.shape_count = shape->piece_count;
}

static void be_box(figure *shape, double rounding) {
    const double x = 0.5 - rounding / shape->width;
    const double y = 0.5 - rounding / shape->height;
    add_block(shape, -x, -y, x, y, rounding);
    shape->def.shape = ORR_BOX;
    shape->def.size = shape->shapes[0].size;
    shape->def.radius = (float)rounding;
}

static void be_capsule(figure *shape, double length, double thickness) {
    const double half = (length - thickness) / 2;
    shape->pieces[shape->piece_count++] = (piece){{vec(-half, 0), vec(half, 0)}, 2, thickness / 2};
    shape->def.shape = ORR_CAPSULE;
    shape->def.length = (float)(2 * half);
    shape->def.radius = (float)(thickness / 2);
}

static void be_cart(figure *shape) {
    const double axle = (shape->width - shape->height) / 2;
    for (int i = 0; i < 2; i++) {
        shape->shapes[i] = orr_shape_def_default();
        shape->shapes[i].pos = vec(i ? axle : -axle, 0);
        shape->shapes[i].radius = (float)(shape->height / 2);
        shape->pieces[i] = (piece){{shape->shapes[i].pos}, 1, shape->height / 2};
    }
    shape->shapes[2] = orr_shape_def_default();
    shape->shapes[2].shape = ORR_CAPSULE;
    shape->shapes[2].length = (float)(2 * axle);
    shape->shapes[2].radius = (float)(shape->height / 4);
    shape->pieces[2] = (piece){{vec(-axle, 0), vec(axle, 0)}, 2, shape->height / 4};
    shape->piece_count = 3;
    be_compound(shape);
}

static void add_arch(figure *shape) {
    add_block(shape, -0.5, -0.2, 0.5, 0.5, 0);
    add_block(shape, -0.5, -0.5, -0.25, -0.2, 0);
    add_block(shape, 0.25, -0.5, 0.5, -0.2, 0);
}

const figure *make_figure(figure_kind kind, double width, double height) {
    static const orr_pos rectangle[] = {{-0.5, -0.5}, {-0.5, 0.5}, {0.5, 0.5}, {0.5, -0.5}};
    static const orr_pos hexagon[] = {{-0.3, -0.5}, {0.3, -0.5}, {0.5, 0}, {0.3, 0.5}, {-0.3, 0.5}, {-0.5, 0}};
    static const orr_pos triangle[] = {{-0.5, -0.5}, {0.5, -0.5}, {0, 0.5}};
    static const orr_pos arch[] = {{-0.5, -0.5}, {-0.25, -0.5}, {-0.25, -0.2}, {0.25, -0.2},
                                   {0.25, -0.5}, {0.5, -0.5},   {0.5, 0.5},    {-0.5, 0.5}};
    static const orr_pos ell[] = {{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.15}, {0.15, 0.15}, {0.15, 0.5}, {-0.5, 0.5}};
    static const orr_pos pebble[] = {{0.05, -0.5}, {0.4, -0.3},  {0.5, 0.1},    {0.25, 0.45},
                                     {-0.2, 0.5},  {-0.5, 0.05}, {-0.35, -0.35}};
    figure *shape = case_memory(1, sizeof *shape);
    *shape = (figure){.kind = kind, .def = orr_body_def_default(), .width = width, .height = height};
    shape->radius = kind == FIGURE_CIRCLE ? width / 2 : hypot(width, height) / 2;
    switch (kind) {
    case FIGURE_RECTANGLE: be_polygon(shape, rectangle, COUNT(rectangle)); break;
    case FIGURE_HEXAGON: be_polygon(shape, hexagon, COUNT(hexagon)); break;
    case FIGURE_TRIANGLE: be_polygon(shape, triangle, COUNT(triangle)); break;
    case FIGURE_PEBBLE: be_polygon(shape, pebble, COUNT(pebble)); break;
    case FIGURE_ROUNDED: be_box(shape, 0.1 * fmin(width, height)); break;
    case FIGURE_CAPSULE: be_capsule(shape, width, height); break;
    case FIGURE_CART: be_cart(shape); break;
    case FIGURE_UPRIGHT:
        be_capsule(shape, height, width);
        shape->def.angle = (float)(PI / 2);
        break;
    case FIGURE_HALVES:
        add_block(shape, -0.5, -0.5, 0, 0.5, 0);
        add_block(shape, 0, -0.5, 0.5, 0.5, 0);
        be_compound(shape);
        break;
    case FIGURE_ARCH:
        add_arch(shape);
        be_polygon(shape, arch, COUNT(arch));
        break;
    case FIGURE_TABLE:
        add_arch(shape);
        be_compound(shape);
        break;
    case FIGURE_ELL:
        add_block(shape, -0.5, -0.5, 0.5, 0.15, 0);
        add_block(shape, -0.5, -0.5, 0.15, 0.5, 0);
        be_polygon(shape, ell, COUNT(ell));
        break;
    case FIGURE_CIRCLE:
        shape->pieces[shape->piece_count++] = (piece){.count = 1, .radius = width / 2};
        shape->def.radius = (float)(width / 2);
        break;
    default: be_box(shape, 0);
    }
    return shape;
}

figure_kind draw_kind(const char *name, uint32_t kinds) {
    static const char *const names[FIGURE_KINDS] = {"box",     "rectangle", "rounded", "halves", "plank", "capsule",
                                                    "hexagon", "triangle",  "arch",    "ell",    "table", "cart",
                                                    "circle",  "post",      "upright", "pebble"};
    return (figure_kind)draw_choice(name, names, kinds);
}

const figure *draw_figure(const char *name, uint32_t kinds, double least, double most) {
    const figure_kind kind = draw_kind(name, kinds);
    const bool tall = kind == FIGURE_POST || kind == FIGURE_UPRIGHT;
    const double stoutest = tall || kind == FIGURE_CAPSULE || kind == FIGURE_CART ? 1.6 : 1;
    const double slenderest = kind == FIGURE_CIRCLE ? 1 : kind == FIGURE_PLANK ? 40 : 3;
    const double thickness = draw_scale("thick", least, fmax(least, most / stoutest));
    const double shortest = stoutest * thickness;
    const double length = draw_scale("long", shortest, fmax(shortest, fmin(most, slenderest * thickness)));
    return tall ? make_figure(kind, thickness, length) : make_figure(kind, length, thickness);
}

orr_body_def draw_body(const figure *shape) {
    orr_body_def def = shape->def;
    def.mass = (float)draw_scale("mass", 1e-3, 1e3);
    return def;
}

void draw_stance(const figure *shape, orr_body_def *def) {
    const bool can_be_free = ONLY(shape->kind) & (STEADY_FIGURES | ONLY(FIGURE_CIRCLE));
    def->fixed_rotation = !can_be_free || draw_flag("fixed_rotation");
    if (def->fixed_rotation) def->angle += (float)draw_or_zero("turn", -PI, PI);
}

static orr_pos point_of(const piece *part, int index, pose at) {
    const orr_pos arm = turned((orr_pos){part->points[index].x, part->points[index].y}, at.angle);
    return (orr_pos){at.x + arm.x, at.y + arm.y};
}

orr_pos farthest(const figure *shape, double angle, double x, double y) {
    orr_pos best = {0, 0};
    for (const piece *part = shape->pieces; part < shape->pieces + shape->piece_count; part++) {
        const double grown = part->radius / hypot(x, y);
        for (int i = 0; i < part->count; i++) {
            const orr_pos point = point_of(part, i, (pose){.x = grown * x, .y = grown * y, .angle = angle});
            if (point.x * x + point.y * y > best.x * x + best.y * y) best = point;
        }
    }
    return best;
}

double depth_of(const figure *shape, double angle) {
    return -farthest(shape, angle, 0, -1).y;
}

/// The gap along an axis, either way, between the first `split` points and the rest.
static double gap_along(const orr_pos *points, int split, int count, double x, double y) {
    double low[2] = {INFINITY, INFINITY};
    double high[2] = {-INFINITY, -INFINITY};
    for (int i = 0; i < count; i++) {
        const double along = points[i].x * x + points[i].y * y;
        low[i >= split] = fmin(low[i >= split], along);
        high[i >= split] = fmax(high[i >= split], along);
    }
    return fmax(low[1] - high[0], low[0] - high[1]) / hypot(x, y);
}

// The widest gap lies across an edge or along a line between two points, so every pair of points gives both axes.
static double gap_between(const piece *a, pose at_a, const piece *b, pose at_b) {
    orr_pos points[2 * COUNT(a->points)];
    int count = 0;
    for (int i = 0; i < a->count; i++) points[count++] = point_of(a, i, at_a);
    for (int i = 0; i < b->count; i++) points[count++] = point_of(b, i, at_b);
    double gap = NAN; // fmax passes over NaN, which two points that coincide also give.
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < i; k++) {
            const double x = points[i].x - points[k].x;
            const double y = points[i].y - points[k].y;
            gap = fmax(gap, fmax(gap_along(points, a->count, count, x, y), gap_along(points, a->count, count, -y, x)));
        }
    }
    return (isnan(gap) ? 0 : gap) - a->radius - b->radius;
}

double overlap_of(const figure *a, pose at_a, const figure *b, pose at_b) {
    double deepest = -INFINITY;
    for (int i = 0; i < a->piece_count; i++) {
        for (int k = 0; k < b->piece_count; k++)
            deepest = fmax(deepest, -gap_between(&a->pieces[i], at_a, &b->pieces[k], at_b));
    }
    return deepest;
}
