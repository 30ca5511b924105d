#include "figure.h"

#include "values.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>

enum { BOX_CORNERS = 4 };

orr_pos placed(orr_pos origin, double angle, orr_pos local) {
    const double c = cos(angle), s = sin(angle);
    return (orr_pos){origin.x + c * local.x - s * local.y, origin.y + s * local.x + c * local.y};
}

static void *zeroed(size_t count, size_t size) {
    void *block = calloc(count, size);
    if (!block) errx(EXIT_FAILURE, "out of memory");
    return block;
}

static size_t length_of(const cJSON *list) {
    return (size_t)cJSON_GetArraySize(list);
}

static long colour_of(const cJSON *json, long otherwise) {
    const char *hex = text(member(member(json, "data"), "color"));
    const bool well_formed = hex[0] == '#' && strlen(hex) == 7 && strspn(hex + 1, "0123456789abcdefABCDEF") == 6;
    return well_formed ? strtol(hex + 1, NULL, 16) : otherwise;
}

static void add_vertex(core *self, double x, double y) {
    self->vertices[self->vertex_count] = (vertex){{x, y}, .begins = self->vertex_count == 0};
    self->vertex_count++;
}

static void add_line(core *self, const cJSON *points) {
    const cJSON *each;
    cJSON_ArrayForEach(each, points) {
        self->vertices[self->vertex_count++] = (vertex){point(each), .begins = each == points->child};
    }
}

static void read_vertices(core *self, const cJSON *json) {
    const cJSON *shape = member(json, "shape"), *points = member(json, "points"), *hole;
    size_t room = BOX_CORNERS + length_of(points);
    cJSON_ArrayForEach(hole, member(json, "holes")) {
        room += length_of(hole);
    }
    self->vertices = zeroed(room, sizeof *self->vertices);

    if (says(shape, "box")) {
        const orr_pos size = point(member(json, "size"));
        add_vertex(self, -size.x / 2, -size.y / 2);
        add_vertex(self, size.x / 2, -size.y / 2);
        add_vertex(self, size.x / 2, size.y / 2);
        add_vertex(self, -size.x / 2, size.y / 2);
    } else if (says(shape, "capsule")) {
        add_vertex(self, -number(member(json, "length")) / 2, 0.0);
        add_vertex(self, number(member(json, "length")) / 2, 0.0);
    } else if (length_of(points) > 0) {
        add_line(self, points);
    } else {
        add_vertex(self, 0.0, 0.0);
    }
    cJSON_ArrayForEach(hole, member(json, "holes")) {
        add_line(self, hole);
    }
}

/// Moves the vertices into the body's frame, and finds the circle around them.
static void place(core *self, orr_pos pos, double angle) {
    const double count = (double)self->vertex_count;
    for (vertex *each = self->vertices; each < self->vertices + self->vertex_count; each++) {
        each->at = placed(pos, angle, each->at);
        self->centre = (orr_pos){self->centre.x + each->at.x / count, self->centre.y + each->at.y / count};
    }
    for (const vertex *each = self->vertices; each < self->vertices + self->vertex_count; each++) {
        const double away = hypot(each->at.x - self->centre.x, each->at.y - self->centre.y);
        self->extent = fmax(self->extent, away + self->radius);
    }
}

/// `json` is one of the body's `shapes`, or the body itself.
static core read_core(const cJSON *json, const cJSON *body) {
    const bool filled = says(member(json, "shape"), "box") || says(member(json, "shape"), "polygon");
    core self = {
        .radius = number(member(json, "radius")),
        .closed = filled || cJSON_IsTrue(member(json, "loop")),
        .filled = filled,
        .sensor = cJSON_IsTrue(member(member(json, "sensor") ? json : body, "sensor")),
        .colour = colour_of(json, colour_of(body, NO_COLOUR)),
    };
    read_vertices(&self, json);
    const cJSON *entry = json == body ? NULL : json;
    place(&self, point(member(entry, "pos")), number(member(entry, "angle")));
    return self;
}

figure figure_read(const cJSON *json) {
    const cJSON *shapes = member(json, "shapes"), *each;
    const size_t listed = length_of(shapes);
    figure self = {zeroed(listed > 0 ? listed : 1, sizeof *self.cores), 0};
    cJSON_ArrayForEach(each, shapes) {
        self.cores[self.count++] = read_core(each, json);
    }
    if (self.count == 0) self.cores[self.count++] = read_core(json, json);
    return self;
}

void figure_free(figure *self) {
    for (size_t i = 0; i < self->count; i++) free(self->cores[i].vertices);
    free(self->cores);
    *self = (figure){0};
}
