/// Reads any body as a list of shapes, and places their points, in double precision and without the engine's help.
#ifndef ORRERY_BENCH_SHAPE_LIST_H
#define ORRERY_BENCH_SHAPE_LIST_H

#include <math.h>
#include <orrery/orrery.h>

static inline uint32_t shape_count_of(const orr_body_def *body) {
    return body->shape == ORR_COMPOUND ? body->shape_count : body->shape == ORR_PARTICLE ? 0 : 1;
}

/// Returns one of a body's shapes, with its radius, friction, restitution and filter spelt out.
static inline orr_shape_def shape_of(const orr_body_def *body, uint32_t index) {
    orr_shape_def shape = {.shape = body->shape,
                           .radius = body->radius,
                           .size = body->size,
                           .length = body->length,
                           .points = body->points,
                           .point_count = body->point_count,
                           .loop = body->loop};
    if (body->shape == ORR_COMPOUND) shape = body->shapes[index];
    if (shape.radius == ORR_UNSET) shape.radius = shape.shape == ORR_CIRCLE || shape.shape == ORR_CAPSULE ? 0.5f : 0;
    if (!(shape.own & ORR_OWN_FRICTION)) shape.friction = body->friction;
    if (!(shape.own & ORR_OWN_RESTITUTION)) shape.restitution = body->restitution;
    if (!(shape.own & ORR_OWN_CATEGORY)) shape.category = body->category;
    if (!(shape.own & ORR_OWN_MASK)) shape.mask = body->mask;
    if (!(shape.own & ORR_OWN_GROUP)) shape.group = body->group;
    return shape;
}

/// Returns a point of a frame at `origin` and `angle`, in the frame that those are given in.
static inline orr_pos placed(orr_pos origin, double angle, orr_pos local) {
    const double c = cos(angle);
    const double s = sin(angle);
    return (orr_pos){origin.x + c * local.x - s * local.y, origin.y + s * local.x + c * local.y};
}

/// Returns the number of points of a shape's core, which is what its radius is measured from.
static inline uint32_t core_count_of(const orr_shape_def *shape) {
    if (shape->shape == ORR_CIRCLE) return 1;
    return shape->shape == ORR_CAPSULE ? 2 : shape->shape == ORR_BOX ? 4 : shape->point_count;
}

/// Returns a point of a shape's core, in the body's frame.
static inline orr_pos core_point_of(const orr_shape_def *shape, uint32_t i) {
    orr_pos point = {0};
    if (shape->shape == ORR_CAPSULE) {
        point.x = (i - 0.5) * shape->length;
    } else if (shape->shape == ORR_BOX) {
        point = (orr_pos){(i == 1 || i == 2 ? 0.5 : -0.5) * shape->size.x, (i >= 2 ? 0.5 : -0.5) * shape->size.y};
    } else if (shape->shape != ORR_CIRCLE) {
        point = (orr_pos){shape->points[i].x, shape->points[i].y};
    }
    return placed((orr_pos){shape->pos.x, shape->pos.y}, shape->angle, point);
}

#endif
