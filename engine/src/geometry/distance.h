/// Distances and swept tests between points, convex parts and whole figures. In doubles, so that a ball 50 km along a
/// segment rests as exactly as one at its end.
#ifndef ORRERY_GEOMETRY_DISTANCE_H
#define ORRERY_GEOMETRY_DISTANCE_H

#include "geometry/shape.h"

/// An outline with its rounding, placed in the world.
typedef struct orr_figure {
    const orr_outline *outline;
    float radius;
    orr_pos pos;
    orr_turn turn;
} orr_figure;

static inline orr_pos orr_to_local(const orr_figure *figure, orr_pos point) {
    return pos_unturn(pos_sub(point, figure->pos), figure->turn);
}

static inline orr_pos orr_to_world(const orr_figure *figure, orr_pos local) {
    return pos_add(figure->pos, pos_turn(local, figure->turn));
}

/// Where a point meets a part, in the outline's frame.
typedef struct orr_meeting {
    double distance; ///< From the part; negative inside it.
    double fraction; ///< Of a move.
    orr_pos normal;  ///< Out of the part.
    int corner;      ///< The corner that is nearest, or -1 for an edge.
} orr_meeting;

orr_meeting orr_nearest(const orr_outline *outline, const orr_part *part, orr_pos point);

/// Finds where a moving point first comes within `reach` of a part: at fraction 0 if it starts there.
bool orr_cast(const orr_outline *outline, const orr_part *part, orr_pos from, orr_pos move, double reach,
              orr_meeting *meeting);

/// The same for a round part at the origin.
bool orr_cast_round(orr_pos from, orr_pos move, double reach, orr_meeting *meeting);

/// A ball that skims along a surface sinks a little into it, and would trip on the first corner of the next tile. If
/// the ball, of radius `reach` and moving by `move`, is only clipping such a corner, this makes the meeting one with
/// the edge that begins there.
void orr_smooth_seam(const orr_outline *outline, const orr_part *part, orr_pos move, double reach,
                     orr_meeting *meeting);

/// Finds the first meeting of a moving ball with a figure. Its normal is in the world's frame.
bool orr_cast_figure(const orr_figure *figure, orr_pos from, orr_pos move, float radius, orr_meeting *meeting);

/// Whether two figures come within `within` of each other while `a` moves by `move`.
bool orr_figures_meet(const orr_figure *a, orr_pos move, const orr_figure *b, float within);

orr_box orr_figure_box(const orr_figure *figure);

#endif
