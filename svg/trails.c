#include "trails.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { POINTS_MAX = 200000 };

static void thin_out(trails *self) {
    self->stride *= 2;
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        if (self->points[i].sample % self->stride == 0) self->points[kept++] = self->points[i];
    }
    self->count = kept;
}

bool trails_add(trails *self, const char *world, uint64_t epoch, orr_world *engine) {
    if (!self->points) self->points = calloc(POINTS_MAX, sizeof *self->points);
    if (!self->points) return false;
    if (self->epoch != epoch || strcmp(self->world, world) != 0) {
        *self = (trails){.epoch = epoch, .stride = 1, .points = self->points};
        snprintf(self->world, sizeof self->world, "%s", world);
    }
    const uint64_t sample = self->samples++;
    if (sample % self->stride != 0) return true;

    orr_view view = {0};
    orr_view_acquire(engine, &view);
    for (uint32_t i = 0; i < view.count && self->count < POINTS_MAX; i++) {
        if (view.flags[i] & (ORR_BODY_GONE | ORR_BODY_STATIC)) continue;
        self->points[self->count++] = (trail_point){view.id[i], sample, view.pos[i]};
    }
    if (sample > 0 && self->count + view.count > POINTS_MAX) thin_out(self);
    orr_view_release(engine, &view);
    return true;
}

static int compare_points(const void *left, const void *right) {
    const trail_point *a = left;
    const trail_point *b = right;
    if (a->body != b->body) return a->body < b->body ? -1 : 1;
    return (a->sample > b->sample) - (a->sample < b->sample);
}

void trails_sort(trails *self) {
    if (self->count > 1) qsort(self->points, self->count, sizeof *self->points, compare_points);
}
