/// What a body looks like: its shapes, as outlines in its own frame.
#ifndef ORRERY_VIEWER_FIGURE_H
#define ORRERY_VIEWER_FIGURE_H

#include <cjson/cJSON.h>
#include <orrery/orrery.h>

enum { NO_COLOUR = -1 };

typedef struct vertex {
    orr_pos at;
    bool begins; ///< Whether it is the first of the outline, or of a hole.
} vertex;

/// One shape. It is all within `radius` of the lines through its vertices, and between them if `filled`.
typedef struct core {
    vertex *vertices;
    size_t vertex_count; ///< 1 for a circle or a particle.
    double radius;
    orr_pos centre; ///< With `extent`, a circle around it.
    double extent;
    bool closed, filled, sensor;
    long colour; ///< 0xRRGGBB from the shape's `data.color` or else the body's, or NO_COLOUR.
} core;

typedef struct figure {
    core *cores;
    size_t count;
} figure;

/// Reads a body as `get` gives it. Ends the program if there is no memory.
figure figure_read(const cJSON *json);

void figure_free(figure *self);

/// Returns where a point is, given the position and angle of the frame that it is in.
orr_pos placed(orr_pos origin, double angle, orr_pos local);

#endif
