#include "svg.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define PICTURE_SIZE 900.0 // The longer side, in pixels.
#define MARGIN 20.0

typedef struct picture {
    FILE *file;
    const proto_hub *hub;
    const char *world;
    orr_world *engine;
    orr_pos min, max;
    double scale; ///< Pixels per metre.
} picture;

typedef void body_visitor(picture *self, orr_body_id id, const orr_body_def *body);

static void visit_bodies(picture *self, body_visitor *visit) {
    orr_view view = {0};
    orr_view_acquire(self->engine, &view);
    for (uint32_t i = 0; i < view.count; i++) {
        orr_body_def body;
        if (orr_body_get(self->engine, view.id[i], &body, NULL) == ORR_OK) visit(self, view.id[i], &body);
    }
    orr_view_release(self->engine, &view);
}

static uint32_t shape_count(const orr_body_def *body) {
    return body->shape == ORR_COMPOUND ? body->shape_count : 1;
}

/// Returns one of a compound's shapes or another body's only one, with `sensor` as it holds for that shape.
static orr_shape_def shape_of(const orr_body_def *body, uint32_t index) {
    orr_shape_def shape = {body->shape,
                           .radius = body->radius,
                           .size = body->size,
                           .length = body->length,
                           .points = body->points,
                           .point_count = body->point_count,
                           .loop = body->loop,
                           .holes = body->holes,
                           .hole_count = body->hole_count};
    if (body->shape == ORR_COMPOUND) shape = body->shapes[index];
    if (!(shape.own & ORR_OWN_SENSOR)) shape.sensor = body->sensor;
    return shape;
}

static uint32_t vertex_count(const orr_shape_def *shape) {
    return shape->point_count > 0 ? shape->point_count : 4;
}

/// Returns a vertex of a shape, ignoring its radius. A capsule's four vertices lie on two points, and a circle's on
/// one.
static orr_vec2 vertex_of(const orr_shape_def *shape, uint32_t index) {
    const float x = shape->shape == ORR_BOX ? shape->size.x / 2 : shape->shape == ORR_CAPSULE ? shape->length / 2 : 0;
    const float y = shape->shape == ORR_BOX ? shape->size.y / 2 : 0;
    const orr_vec2 box[] = {{-x, -y}, {x, -y}, {x, y}, {-x, y}};
    return (shape->point_count > 0 ? shape->points : box)[index];
}

static orr_pos placed(orr_pos origin, double angle, orr_pos local) {
    const double c = cos(angle), s = sin(angle);
    return (orr_pos){origin.x + c * local.x - s * local.y, origin.y + s * local.x + c * local.y};
}

/// Returns where in the world a point in a shape's frame is.
static orr_pos to_world(const orr_body_def *body, const orr_shape_def *shape, orr_vec2 point) {
    const orr_pos in_body = placed((orr_pos){shape->pos.x, shape->pos.y}, shape->angle, (orr_pos){point.x, point.y});
    return placed(body->pos, body->angle, in_body);
}

// ---- The viewport

static void include(picture *self, orr_pos pos, double radius) {
    self->min = (orr_pos){fmin(self->min.x, pos.x - radius), fmin(self->min.y, pos.y - radius)};
    self->max = (orr_pos){fmax(self->max.x, pos.x + radius), fmax(self->max.y, pos.y + radius)};
}

static void include_body(picture *self, orr_body_id id, const orr_body_def *body) {
    (void)id;
    for (uint32_t index = 0; index < shape_count(body); index++) {
        const orr_shape_def shape = shape_of(body, index);
        for (uint32_t i = 0; i < vertex_count(&shape); i++) {
            include(self, to_world(body, &shape, vertex_of(&shape, i)), shape.radius);
        }
    }
}

static void include_pulleys(picture *self) {
    for (orr_link_id id = 0; (id = orr_link_next(self->engine, id)) != 0;) {
        orr_link_def link;
        orr_link_get(self->engine, id, &link, NULL, NULL);
        if (link.kind != ORR_PULLEY) continue;
        include(self, link.over_a, 0);
        include(self, link.over_b, 0);
    }
}

static void fit_viewport(picture *self, const trails *paths) {
    for (size_t i = 0; i < paths->count; i++) include(self, paths->points[i].pos, 0);
    if (self->engine) {
        const orr_bounds bounds = orr_world_settings(self->engine).bounds;
        if (bounds.enabled) include(self, bounds.min, 0);
        if (bounds.enabled) include(self, bounds.max, 0);
        visit_bodies(self, include_body);
        include_pulleys(self);
    }
    if (self->min.x > self->max.x) include(self, (orr_pos){0}, 1);
    self->scale = PICTURE_SIZE / fmax(1e-3, fmax(self->max.x - self->min.x, self->max.y - self->min.y));
}

static orr_pos pixel_of(const picture *self, orr_pos pos) {
    return (orr_pos){MARGIN + (pos.x - self->min.x) * self->scale, MARGIN + (self->max.y - pos.y) * self->scale};
}

// ---- Drawing

static int hue_of(orr_body_id id) {
    return (int)(id * 137 % 360); // The golden angle gives consecutive ids distinct hues.
}

static void write_point(const picture *self, orr_pos pos) {
    const orr_pos pixel = pixel_of(self, pos);
    fprintf(self->file, "%.2f,%.2f ", pixel.x, pixel.y);
}

// XML has no way to write most control characters, U+FFFE or U+FFFF.
static void write_text(FILE *file, const char *text) {
    for (const char *at = text; *at; at++) {
        const bool is_noncharacter = strncmp(at, "\xEF\xBF\xBE", 3) == 0 || strncmp(at, "\xEF\xBF\xBF", 3) == 0;
        if (*at == '<' || *at == '>' || *at == '&') {
            fprintf(file, "&#%d;", *at);
        } else if ((unsigned char)*at < ' ' || *at == PROTO_NUL[0] || is_noncharacter) {
            putc('?', file);
            at += is_noncharacter ? 2 : *at == PROTO_NUL[0];
        } else {
            putc(*at, file);
        }
    }
}

static void draw_line(const picture *self, const char *kind, orr_pos from, orr_pos to) {
    fprintf(self->file, "<polyline class=\"%s\" stroke=\"#444\" points=\"", kind);
    write_point(self, from);
    write_point(self, to);
    fputs("\"/>\n", self->file);
}

static void draw_walls(const picture *self) {
    const orr_bounds bounds = orr_world_settings(self->engine).bounds;
    const orr_pos upper_left = {bounds.min.x, bounds.max.y};
    const orr_pos lower_right = {bounds.max.x, bounds.min.y};
    if (!bounds.enabled) return;
    if (!(bounds.open & ORR_WALL_LEFT)) draw_line(self, "wall", bounds.min, upper_left);
    if (!(bounds.open & ORR_WALL_RIGHT)) draw_line(self, "wall", lower_right, bounds.max);
    if (!(bounds.open & ORR_WALL_BOTTOM)) draw_line(self, "wall", bounds.min, lower_right);
    if (!(bounds.open & ORR_WALL_TOP)) draw_line(self, "wall", upper_left, bounds.max);
}

static void draw_ring(const picture *self, const char *kind, orr_pos centre, double radius) {
    const orr_pos pixel = pixel_of(self, centre);
    fprintf(self->file, "<circle class=\"%s\" stroke=\"#444\" cx=\"%.2f\" cy=\"%.2f\" r=\"%.0f\"/>\n", kind, pixel.x,
            pixel.y, radius);
}

static void draw_pulley(const picture *self, const orr_link_def *link, const orr_pos ends[2]) {
    draw_line(self, "link", ends[0], link->over_a);
    draw_line(self, "link", link->over_a, link->over_b);
    draw_line(self, "link", link->over_b, ends[1]);
    draw_ring(self, "pulley", link->over_a, 8);
    draw_ring(self, "pulley", link->over_b, 8);
}

// A motor has no line, so it is a ring on the body that it moves.
static void draw_motor(const picture *self, const orr_link_def *link, const orr_pos ends[2]) {
    orr_body_def b;
    const bool moves_b = orr_body_get(self->engine, link->b, &b, NULL) == ORR_OK && b.type == ORR_DYNAMIC;
    draw_ring(self, "motor", ends[moves_b], 4);
}

static void draw_links(const picture *self) {
    for (orr_link_id id = 0; (id = orr_link_next(self->engine, id)) != 0;) {
        orr_link_def link;
        orr_link_get(self->engine, id, &link, NULL, NULL);
        orr_pos ends[2] = {link.anchor, link.anchor};
        orr_body_to_world(self->engine, link.a, link.at_a, &ends[0]);
        if (link.b != 0) orr_body_to_world(self->engine, link.b, link.at_b, &ends[1]);
        if (link.kind == ORR_PULLEY) {
            draw_pulley(self, &link, ends);
        } else if (link.kind == ORR_MOTOR) {
            draw_motor(self, &link, ends);
        } else if (link.kind == ORR_GEAR) {
            if (link.b == 0) continue; // Both its links move one body.
            fputs("<g stroke-dasharray=\"2 4\">\n", self->file);
            draw_line(self, "gear", ends[0], ends[1]);
            fputs("</g>\n", self->file);
        } else {
            draw_line(self, "link", ends[0], ends[1]);
        }
    }
}

// Every shape is drawn as a path through its vertices, with a round stroke that is twice its radius wide.
static void draw_shape(const picture *self, orr_body_id id, const orr_body_def *body, uint32_t index) {
    const orr_shape_def shape = shape_of(body, index);
    const bool is_open = shape.shape == ORR_SEGMENT || (shape.shape == ORR_CHAIN && !shape.loop);
    const bool is_filled = shape.shape == ORR_BOX || shape.shape == ORR_POLYGON;
    char colour[32] = "#999";
    if (body->type != ORR_STATIC) snprintf(colour, sizeof colour, "hsl(%d,65%%,45%%)", hue_of(id));
    fprintf(self->file, "<path class=\"body\" stroke=\"%s\" fill=\"%s\" stroke-width=\"%.2f\" opacity=\"%s\" d=\"M ",
            colour, is_filled ? colour : "none", fmax(2, 2 * shape.radius * self->scale), shape.sensor ? "0.2" : "0.6");
    for (uint32_t i = 0; i < vertex_count(&shape); i++) write_point(self, to_world(body, &shape, vertex_of(&shape, i)));
    for (uint32_t h = 0; h < shape.hole_count; h++) {
        const orr_hole hole = shape.holes[h];
        fputs("Z M ", self->file);
        for (uint32_t i = 0; i < hole.point_count; i++) write_point(self, to_world(body, &shape, hole.points[i]));
    }
    fprintf(self->file, "%s\"><title>body %" PRIu64, is_open ? "" : "Z", id);
    if (body->shape == ORR_COMPOUND) fprintf(self->file, ", shape %" PRIu32, index);
    fputs("</title></path>\n", self->file);
}

static void draw_body(picture *self, orr_body_id id, const orr_body_def *body) {
    for (uint32_t index = 0; index < shape_count(body); index++) draw_shape(self, id, body, index);

    const char *name = proto_hub_body_name(self->hub, self->world, id);
    if (!name) return;
    const orr_pos pixel = pixel_of(self, body->pos);
    fprintf(self->file, "<text x=\"%.2f\" y=\"%.2f\" fill=\"#000\">", pixel.x, pixel.y);
    write_text(self->file, name);
    fputs("</text>\n", self->file);
}

static void draw_trails(const picture *self, const trails *paths) {
    for (size_t i = 0; i < paths->count;) {
        const orr_body_id id = paths->points[i].body;
        fprintf(self->file, "<polyline class=\"trail\" stroke=\"hsl(%d,65%%,45%%)\" points=\"", hue_of(id));
        for (; i < paths->count && paths->points[i].body == id; i++) write_point(self, paths->points[i].pos);
        fputs("\"/>\n", self->file);
    }
}

void svg_write(FILE *file, proto_hub *hub, const trails *paths) {
    picture self = {file, hub, paths->world[0] ? paths->world : "main", .min = {INFINITY, INFINITY},
                    .max = {-INFINITY, -INFINITY}};
    self.engine = proto_hub_engine(hub, self.world);
    fit_viewport(&self, paths);
    const orr_pos corner = pixel_of(&self, (orr_pos){self.max.x, self.min.y});
    fprintf(file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" fill=\"none\" "
            "fill-rule=\"evenodd\" "
            "stroke-linecap=\"round\" stroke-linejoin=\"round\" font-family=\"sans-serif\" font-size=\"12\" "
            "text-anchor=\"middle\">\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
            corner.x + MARGIN, corner.y + MARGIN);
    draw_trails(&self, paths);
    if (self.engine) {
        draw_walls(&self);
        draw_links(&self);
        visit_bodies(&self, draw_body);
    }
    fputs("</svg>\n", file);
}
