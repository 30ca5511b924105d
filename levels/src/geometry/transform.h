/// A transform is an affine map of the plane.
#ifndef ORRERY_LEVELS_GEOMETRY_TRANSFORM_H
#define ORRERY_LEVELS_GEOMETRY_TRANSFORM_H

#include <orrery/orrery.h>

#include <math.h>

#define HALF_TURN 3.141592653589793

/// Its members are what it makes of the two unit vectors, and of the origin.
typedef struct transform {
    orr_pos x, y, origin;
} transform;

static inline transform translation(double x, double y) {
    return (transform){{1, 0}, {0, 1}, {x, y}};
}

static inline transform scaling(double x, double y) {
    return (transform){{x, 0}, {0, y}, {0, 0}};
}

/// It turns x towards y.
static inline transform rotation(double angle) {
    return (transform){{cos(angle), sin(angle)}, {-sin(angle), cos(angle)}, {0, 0}};
}

static inline orr_pos transform_vector(transform by, orr_pos vector) {
    return (orr_pos){by.x.x * vector.x + by.y.x * vector.y, by.x.y * vector.x + by.y.y * vector.y};
}

static inline orr_pos transform_point(transform by, orr_pos point) {
    const orr_pos offset = transform_vector(by, point);
    return (orr_pos){by.origin.x + offset.x, by.origin.y + offset.y};
}

/// Gives the transform that does one and then the other.
static inline transform then(transform first, transform second) {
    return (transform){transform_vector(second, first.x), transform_vector(second, first.y),
                       transform_point(second, first.origin)};
}

/// Lengths are kept to a micrometre. That keeps the text short, and hides the last bits of the C library's sines.
static inline double tidy(double length) {
    return round(length * 1e6) / 1e6 + 0.0;
}

static inline orr_vec2 tidy_vec(orr_pos vector) {
    return (orr_vec2){(float)tidy(vector.x), (float)tidy(vector.y)};
}

#endif
