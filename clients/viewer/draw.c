#include "draw.h"

#include "blobs.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum {
    BACKGROUND = 0x11151c,
    SCENERY = 0x5d6778,
    LINK = 0xaab3c2,
    GRAB = 0xffffff,
    TEXT = 0x8b93a1,
    NOTICE = 0xff8a7a
};
static const long palette[] = {0x5aa9e6, 0xf2a65a, 0x7fc8a9, 0xe56b6f, 0xb392e0, 0xe1cf6a};

// These are in pixels. Nothing is drawn thinner than `hairline`, and a circle smaller than `speck` gets no spoke.
static const double hairline = 1.5, speck = 4.0;

static void use_colour(cairo_t *cr, long rgb, double opacity) {
    const double unit = 1 / 255.0;
    cairo_set_source_rgba(cr, unit * (int)(rgb >> 16), unit * (int)(rgb >> 8 & 255), unit * (int)(rgb & 255), opacity);
}

static long colour_of(const body *self, const core *shape) {
    if (shape->colour != NO_COLOUR) return shape->colour;
    return self->is_static ? SCENERY : palette[self->id % (sizeof palette / sizeof *palette)];
}

static orr_pos to_world(const body *self, orr_pos local) {
    return placed(self->pos, self->angle, local);
}

static void trace_line(cairo_t *cr, orr_pos from, orr_pos to) {
    cairo_move_to(cr, from.x, from.y);
    cairo_line_to(cr, to.x, to.y);
}

static void stroke(cairo_t *cr, double width) {
    cairo_set_line_width(cr, width);
    cairo_stroke(cr);
}

/// Draws a circle, with a spoke that shows its body's angle.
static void draw_circle(cairo_t *cr, const body *self, const core *shape, double pixel) {
    const orr_pos centre = to_world(self, shape->centre);
    cairo_arc(cr, centre.x, centre.y, fmax(shape->radius, hairline * pixel), 0, 2 * M_PI);
    cairo_fill(cr);
    if (self->is_static || shape->radius < speck * pixel) return;
    use_colour(cr, BACKGROUND, 0.6);
    trace_line(cr, centre, placed(centre, self->angle, (orr_pos){shape->radius, 0}));
    stroke(cr, hairline * pixel);
}

/// Draws an outline. A round stroke that follows the radius gives capsules, thick chains and rounded corners.
static void draw_outline(cairo_t *cr, const body *self, const core *shape, double pixel) {
    for (size_t i = 0; i < shape->vertex_count; i++) {
        const orr_pos corner = to_world(self, shape->vertices[i].at);
        (shape->vertices[i].begins ? cairo_move_to : cairo_line_to)(cr, corner.x, corner.y);
        const bool ends = i + 1 == shape->vertex_count || shape->vertices[i + 1].begins;
        if (ends && shape->closed) cairo_close_path(cr);
    }
    if (shape->filled) cairo_fill_preserve(cr);
    // Neighbours of one colour would merge, so a sharp body that moves has a dark edge.
    if (shape->filled && !self->is_static && shape->radius < pixel) use_colour(cr, BACKGROUND, 0.6);
    stroke(cr, fmax(2 * shape->radius, hairline * pixel));
}

/// Draws each blob as one filled shape over its bodies.
static void draw_blobs(cairo_t *cr, const mirror *world, double pixel) {
    for (blob each = {0}; blob_next(world, &each);) {
        for (size_t i = 0; i < each.count; i++) {
            const orr_pos centre = blob_bead(world, each, i)->pos;
            cairo_line_to(cr, centre.x, centre.y);
        }
        const body *first = blob_bead(world, each, 0);
        use_colour(cr, colour_of(first, first->figure.cores), 1.0);
        cairo_close_path(cr);
        cairo_fill_preserve(cr);
        stroke(cr, 2 * first->figure.cores->radius + hairline * pixel);
    }
}

static void draw_body(cairo_t *cr, const camera *cam, const body *self) {
    const double pixel = 1 / cam->scale;
    cairo_set_fill_rule(cr, CAIRO_FILL_RULE_EVEN_ODD); // A hole may wind either way.
    for (const core *shape = self->figure.cores; shape < self->figure.cores + self->figure.count; shape++) {
        if (!camera_sees(cam, to_world(self, shape->centre), shape->extent + hairline * pixel)) continue;
        use_colour(cr, colour_of(self, shape), shape->sensor ? 0.35 : 1.0);
        (shape->vertex_count > 1 ? draw_outline : draw_circle)(cr, self, shape, pixel);
    }
    cairo_set_fill_rule(cr, CAIRO_FILL_RULE_WINDING);
}

/// Draws either the scenery or all the other bodies.
static void draw_bodies(cairo_t *cr, const camera *cam, const mirror *world, bool scenery) {
    for (size_t i = 0; i < world->bodies.count; i++) {
        const body *each = (const body *)world->bodies.items + i;
        if (each->is_scenery == scenery) draw_body(cr, cam, each);
    }
}

/// Finds a connector's end points. @return False if one of its bodies is missing.
static bool find_ends(const mirror *world, const connector *self, orr_pos ends[2]) {
    const body *a = mirror_body(world, self->a);
    const body *b = mirror_body(world, self->b);
    if (!a) return false;
    ends[0] = to_world(a, self->at_a);
    ends[1] = b ? to_world(b, self->at_b) : self->anchor;
    return true;
}

static void trace_mark(cairo_t *cr, joint_mark mark, orr_pos at, double size) {
    if (mark == MARK_PIN) {
        cairo_arc(cr, at.x, at.y, size, 0, 2 * M_PI);
    } else if (mark == MARK_BLOCK) {
        cairo_rectangle(cr, at.x - size, at.y - size, 2 * size, 2 * size);
    } else if (mark == MARK_DIAMOND) {
        for (int i = 0; i < 4; i++) {
            const orr_pos corner = placed(at, i * M_PI / 2, (orr_pos){1.5 * size, 0});
            cairo_line_to(cr, corner.x, corner.y);
        }
        cairo_close_path(cr);
    } else {
        trace_line(cr, (orr_pos){at.x - size, at.y - size}, (orr_pos){at.x + size, at.y + size});
        trace_line(cr, (orr_pos){at.x - size, at.y + size}, (orr_pos){at.x + size, at.y - size});
    }
}

static void draw_mark(cairo_t *cr, joint_mark mark, orr_pos at, double size, double pixel) {
    trace_mark(cr, mark, at, size * pixel);
    use_colour(cr, BACKGROUND, 1.0);
    cairo_fill_preserve(cr);
    use_colour(cr, GRAB, 1.0);
    stroke(cr, hairline * pixel);
}

/// Draws the joints' marks, each at the end that slides or is driven, if one is. A ring round a mark is a spring.
static void draw_joints(cairo_t *cr, const mirror *world, double pixel) {
    for (size_t i = 0; i < world->links.count; i++) {
        const connector *each = (const connector *)world->links.items + i;
        orr_pos ends[2];
        if (each->mark == MARK_NONE || !find_ends(world, each, ends)) continue;
        if (each->mark == MARK_SHEAVES) {
            draw_mark(cr, MARK_PIN, each->over_a, 2 * speck, pixel);
            draw_mark(cr, MARK_PIN, each->over_b, 2 * speck, pixel);
            continue;
        }
        const body *b = mirror_body(world, each->b);
        const orr_pos at = ends[b && !(each->mark == MARK_DIAMOND && b->is_static)];
        if (each->sprung) draw_mark(cr, MARK_PIN, at, 2 * speck, pixel);
        draw_mark(cr, each->mark, at, speck, pixel);
    }
}

static void draw_ties(cairo_t *cr, const mirror *world, const item_list *ties, long colour, double pixel) {
    use_colour(cr, colour, 1.0);
    for (size_t i = 0; i < ties->count; i++) {
        const connector *each = (const connector *)ties->items + i;
        orr_pos ends[2];
        if (each->mark == MARK_DIAMOND || !find_ends(world, each, ends)) continue;
        cairo_set_dash(cr, &(double){4 * pixel}, each->dashed ? 1 : 0, 0);
        cairo_move_to(cr, ends[0].x, ends[0].y);
        if (each->mark == MARK_SHEAVES) {
            cairo_line_to(cr, each->over_a.x, each->over_a.y);
            cairo_line_to(cr, each->over_b.x, each->over_b.y);
        }
        cairo_line_to(cr, ends[1].x, ends[1].y);
        stroke(cr, hairline * pixel);
    }
    cairo_set_dash(cr, NULL, 0, 0);
}

static void draw_walls(cairo_t *cr, orr_bounds bounds, double pixel) {
    const orr_pos top_left = {bounds.min.x, bounds.max.y}, bottom_right = {bounds.max.x, bounds.min.y};
    if (!(bounds.open & ORR_WALL_LEFT)) trace_line(cr, bounds.min, top_left);
    if (!(bounds.open & ORR_WALL_RIGHT)) trace_line(cr, bottom_right, bounds.max);
    if (!(bounds.open & ORR_WALL_BOTTOM)) trace_line(cr, bounds.min, bottom_right);
    if (!(bounds.open & ORR_WALL_TOP)) trace_line(cr, top_left, bounds.max);
    use_colour(cr, SCENERY, 1.0);
    stroke(cr, hairline * pixel);
}

static void draw_text(cairo_t *cr, double y, long colour, const char *text) {
    use_colour(cr, colour, 1.0);
    cairo_move_to(cr, 12, y);
    cairo_show_text(cr, text);
}

static void draw_captions(cairo_t *cr, const camera *cam, const mirror *world) {
    char status[100];
    snprintf(status, sizeof status, "tick %" PRIu64 "    bodies %zu%s", world->tick, world->bodies.count,
             world->paused ? "    paused" : "");
    cairo_set_font_size(cr, 13);
    draw_text(cr, 20, TEXT, status);
    draw_text(cr, 40, NOTICE, world->notice);
    draw_text(cr, cam->height - 12, TEXT, "Drag: grab    Space: pause    N: step    R: reset    Wheel: zoom    F: fit");
}

static void use_camera(cairo_t *cr, const camera *cam) {
    cairo_translate(cr, cam->width / 2.0, cam->height / 2.0);
    cairo_scale(cr, cam->scale, -cam->scale);
    cairo_translate(cr, -cam->centre.x, -cam->centre.y);
    cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
}

void draw_scenery(cairo_t *cr, const camera *cam, const mirror *world) {
    use_colour(cr, BACKGROUND, 1.0);
    cairo_paint(cr);
    cairo_save(cr);
    use_camera(cr, cam);
    draw_bodies(cr, cam, world, true);
    cairo_restore(cr);
}

void draw_frame(cairo_t *cr, const camera *cam, const mirror *world) {
    if (!world->begun) {
        draw_text(cr, 20, TEXT, "Connecting...");
        return;
    }

    cairo_save(cr);
    use_camera(cr, cam);
    const double pixel = 1 / cam->scale;
    if (world->bounds.enabled) draw_walls(cr, world->bounds, pixel);
    draw_ties(cr, world, &world->links, LINK, pixel);
    draw_bodies(cr, cam, world, false);
    draw_blobs(cr, world, pixel);
    draw_joints(cr, world, pixel);
    draw_ties(cr, world, &world->grabs, GRAB, pixel);
    cairo_restore(cr);

    draw_captions(cr, cam, world);
}
