#include "camera.h"

#include <math.h>

// These are the fractions of the window that a fit fills. Bodies with no bounds get a wider margin to move in.
static const double share_for_bounds = 0.9, share_for_bodies = 0.6;
static const double scale_min = 1e-3, scale_max = 1e5;

static orr_bounds extent_of_bodies(const mirror *world) {
    if (world->bodies.count == 0) return (orr_bounds){.min = {-5, -5}, .max = {5, 5}};
    orr_bounds extent = {.min = {INFINITY, INFINITY}, .max = {-INFINITY, -INFINITY}};
    const body *bodies = world->bodies.items;
    for (const body *each = bodies; each < bodies + world->bodies.count; each++) {
        for (size_t i = 0; i < each->figure.count; i++) {
            const core *shape = &each->figure.cores[i];
            const orr_pos at = placed(each->pos, each->angle, shape->centre);
            const double reach = fmax(0.5, shape->extent);
            extent.min = (orr_pos){fmin(extent.min.x, at.x - reach), fmin(extent.min.y, at.y - reach)};
            extent.max = (orr_pos){fmax(extent.max.x, at.x + reach), fmax(extent.max.y, at.y + reach)};
        }
    }
    return extent;
}

void camera_fit(camera *self, const mirror *world) {
    const orr_bounds box = world->bounds.enabled ? world->bounds : extent_of_bodies(world);
    const double share = world->bounds.enabled ? share_for_bounds : share_for_bodies;
    self->centre = (orr_pos){(box.min.x + box.max.x) / 2, (box.min.y + box.max.y) / 2};
    self->scale = share * fmin(self->width / (box.max.x - box.min.x), self->height / (box.max.y - box.min.y));
}

orr_pos camera_point(const camera *self, int x, int y) {
    return (orr_pos){self->centre.x + (x - self->width / 2.0) / self->scale,
                     self->centre.y - (y - self->height / 2.0) / self->scale};
}

bool camera_sees(const camera *self, orr_pos point, double margin) {
    return fabs(point.x - self->centre.x) <= self->width / 2.0 / self->scale + margin &&
           fabs(point.y - self->centre.y) <= self->height / 2.0 / self->scale + margin;
}

void camera_pan(camera *self, int dx, int dy) {
    self->centre.x -= dx / self->scale;
    self->centre.y += dy / self->scale;
}

void camera_zoom(camera *self, double factor, int x, int y) {
    const orr_pos before = camera_point(self, x, y);
    self->scale = fmin(fmax(self->scale * factor, scale_min), scale_max);
    const orr_pos after = camera_point(self, x, y);
    self->centre.x += before.x - after.x;
    self->centre.y += before.y - after.y;
}
