/// A shape in its body's frame, less its rounding: convex parts under a tree of boxes. A circle is one point.
#ifndef ORRERY_GEOMETRY_SHAPE_H
#define ORRERY_GEOMETRY_SHAPE_H

#include "core/math.h"

/// A corner, and the edge from it to the next one counter-clockwise.
typedef struct orr_corner {
    orr_pos at, along;
    double length;
} orr_corner;

/// A node of the tree, which is stored in depth-first order. A leaf is a convex part: a point, a segment (two corners,
/// and so an edge for each side) or a polygon.
typedef struct orr_part {
    orr_box box;
    uint32_t after;        ///< The node that follows all of this one's children.
    uint32_t first, count; ///< Corners; none unless it is a leaf.
} orr_part;

/// What follows from an outline and its body's traits. Unless the body is dynamic, its centre is its origin.
typedef struct orr_frame {

    orr_pos centre; ///< Of mass.

    orr_pos core; ///< The centre of a circle that lies wholly inside.
    float core_radius;
    float outer_radius; ///< About `centre`.
    float gyration;     ///< Inertia over mass.
} orr_frame;

typedef struct orr_outline {
    orr_frame *frame;
    const orr_part *parts;
    const orr_corner *corners;
    const orr_vec2 *points; ///< As the def gave them.
    uint32_t part_count, corner_count, point_count;
    orr_vec2 size;
    float length;
    bool loop;

    float extent; ///< From the origin to the farthest corner.
    size_t bytes; ///< Of the block that it heads.
} orr_outline;

extern const orr_outline orr_point_outline;

static inline orr_pos orr_outward(const orr_corner *corner) {
    return (orr_pos){corner->along.y, -corner->along.x};
}

/// Brings an outline's frame up to date; see frame.c.
void orr_measure_frame(const orr_outline *outline, float radius, bool dynamic);

/// Room for an outline that is one rectangle.
typedef struct orr_rectangle {
    orr_outline outline;
    orr_part part;
    orr_corner corners[4];
} orr_rectangle;

const orr_outline *orr_outline_rectangle(orr_rectangle *room, orr_pos half_size);

/// Why the points of `def` do not make its shape, or NULL if they do.
const char *orr_outline_fault(const orr_body_def *def);

/// With its rounding.
double orr_area_of(const orr_body_def *def);

/// The size of the block that orr_outline_build needs; 0 for a round shape.
size_t orr_outline_bytes(const orr_body_def *def);
orr_outline *orr_outline_build(void *block, size_t bytes, const orr_body_def *def);

/// Whether building `def` would give `outline` again.
bool orr_outline_matches(const orr_outline *outline, const orr_body_def *def);

/// The next part that may meet `box`, or NULL. `*cursor` starts at 0.
static inline const orr_part *orr_next_part(const orr_outline *outline, orr_box box, uint32_t *cursor) {
    while (*cursor < outline->part_count) {
        const orr_part *part = &outline->parts[*cursor];
        const bool near = box_meets(part->box, box);
        *cursor = near ? *cursor + 1 : part->after;
        if (near && part->count > 0) return part;
    }
    return NULL;
}

#endif
