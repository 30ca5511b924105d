/// The shapes of the bodies in a sweep, and their geometry, worked out without the engine.
#ifndef ORRERY_TESTS_FIGURES_H
#define ORRERY_TESTS_FIGURES_H

#include "sweep.h"

/// Each is solid at its origin, which is the middle of its width and height.
typedef enum figure_kind {
    FIGURE_BOX,
    FIGURE_RECTANGLE, ///< A polygon of four points.
    FIGURE_ROUNDED,   ///< A box with round corners.
    FIGURE_HALVES,    ///< A compound of two boxes side by side.
    FIGURE_PLANK,     ///< A box up to 40 times as wide as it is high.
    FIGURE_CAPSULE,
    FIGURE_HEXAGON,
    FIGURE_TRIANGLE,
    FIGURE_ARCH,  ///< A concave polygon on two legs.
    FIGURE_ELL,   ///< A concave polygon that lacks its upper right corner.
    FIGURE_TABLE, ///< The arch, as a compound of three boxes.
    FIGURE_CART,  ///< A compound of two circles and a capsule between them.
    FIGURE_CIRCLE,
    FIGURE_POST,    ///< A box that is higher than it is wide.
    FIGURE_UPRIGHT, ///< A capsule on its end.
    FIGURE_PEBBLE,  ///< A convex polygon of seven points, with no level side.
    FIGURE_KINDS,
} figure_kind;

#define ONLY(kind) (1u << (kind))

enum {
    ANY_FIGURE = ONLY(FIGURE_KINDS) - 1,
    SHARP_BLOCKS = ONLY(FIGURE_BOX) | ONLY(FIGURE_RECTANGLE) | ONLY(FIGURE_HALVES),
    BLOCKS = SHARP_BLOCKS | ONLY(FIGURE_ROUNDED),
    STEADY_FIGURES = ONLY(FIGURE_CIRCLE) - 1, ///< A friction of 0.4 cannot tip these off their bases.
};

/// A convex polygon, a segment or a point, grown by a radius.
typedef struct piece {
    orr_vec2 points[8];
    int count;
    double radius;
} piece;

typedef struct figure {
    figure_kind kind;
    orr_body_def def;     ///< A dynamic body at the origin, whose angle is that at which it stands.
    double width, height; ///< As it stands.
    double radius;        ///< Of a circle about its origin that holds it.
    piece pieces[3];
    int piece_count;
    orr_shape_def shapes[3];
    orr_vec2 outline[8];
} figure;

/// A figure lasts until its case ends. A capsule or a cart must be longer than it is thick.
const figure *make_figure(figure_kind kind, double width, double height);
figure_kind draw_kind(const char *name, uint32_t kinds);

/// Draws one of `kinds`, with a width and a height from `least` to `most`.
const figure *draw_figure(const char *name, uint32_t kinds, double least, double most);

/// The figure's def with a mass from 1 g to 1 t.
orr_body_def draw_body(const figure *shape);

/// Draws a turn for a body, and whether its rotation is fixed, such that it can rest on a level floor as it is.
void draw_stance(const figure *shape, orr_body_def *def);

/// The point of a figure at `angle` that lies farthest along a direction, from its origin.
orr_pos farthest(const figure *shape, double angle, double x, double y);

/// How far a figure at `angle` reaches below its origin.
double depth_of(const figure *shape, double angle);

/// How deep the two figures are in each other, in their deepest pair of pieces. It is negative if they are apart.
double overlap_of(const figure *a, pose at_a, const figure *b, pose at_b);

#endif
