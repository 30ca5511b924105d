#include "backdrop.h"

#include "draw.h"

enum { MARGIN_PX = 200, STRETCH_MAX = 2, REST_MS = 150 };

static bool are_same(const camera *a, const camera *b) {
    return a->centre.x == b->centre.x && a->centre.y == b->centre.y && a->scale == b->scale && a->width == b->width &&
           a->height == b->height;
}

static bool covers(const camera *image, const camera *window) {
    return window->scale <= STRETCH_MAX * image->scale && camera_sees(image, camera_point(window, 0, 0), 0) &&
           camera_sees(image, camera_point(window, window->width, window->height), 0);
}

static void redraw(backdrop *self, const camera *wide, const mirror *world) {
    cairo_surface_destroy(self->image);
    self->image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, wide->width, wide->height);
    self->of_image = *wide;
    self->scenery_version = world->scenery_version;
    cairo_t *cr = cairo_create(self->image);
    draw_scenery(cr, wide, world);
    cairo_destroy(cr);
}

static void copy(const backdrop *self, cairo_t *cr, const camera *cam) {
    const camera *old = &self->of_image;
    cairo_save(cr);
    cairo_translate(cr, cam->width / 2.0 + (old->centre.x - cam->centre.x) * cam->scale,
                    cam->height / 2.0 - (old->centre.y - cam->centre.y) * cam->scale);
    cairo_scale(cr, cam->scale / old->scale, cam->scale / old->scale);
    cairo_set_source_surface(cr, self->image, -old->width / 2.0, -old->height / 2.0);
    cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_FAST);
    cairo_paint(cr);
    cairo_restore(cr);
}

bool backdrop_paint(backdrop *self, cairo_t *cr, const camera *cam, const mirror *world, uint64_t now_ms) {
    if (!are_same(cam, &self->latest)) self->moved_ms = now_ms;
    self->latest = *cam;
    camera wide = *cam;
    wide.width += 2 * MARGIN_PX;
    wide.height += 2 * MARGIN_PX;

    const bool is_current = self->image && self->scenery_version == world->scenery_version;
    const bool is_moving = now_ms - self->moved_ms < REST_MS;
    const bool serves = is_current && (is_moving ? covers(&self->of_image, cam) : are_same(&self->of_image, &wide));
    if (!serves) redraw(self, &wide, world);
    copy(self, cr, cam);
    return are_same(&self->of_image, &wide);
}

void backdrop_free(backdrop *self) {
    cairo_surface_destroy(self->image);
    *self = (backdrop){0};
}
