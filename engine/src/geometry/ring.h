/// Measures and cleans a ring: the closed line of an outline or of a hole.
#ifndef ORRERY_GEOMETRY_RING_H
#define ORRERY_GEOMETRY_RING_H

#include "core/math.h"

/// Returns the signed area, which is positive if the points run counter-clockwise.
double orr_ring_area(const orr_vec2 *points, uint32_t count);

double orr_ring_perimeter(const orr_vec2 *points, uint32_t count);

/// Returns whether a ring goes once round a convex area, counter-clockwise, and repeats no point.
bool orr_ring_is_convex(const orr_vec2 *points, uint32_t count);

/// The sizes, in m, below which a ring's details are noise. Each is also small beside the ring's thickness.
typedef struct orr_ring_noise {
    double rounding; ///< How far writing a point down can have moved it.
    double flatness; ///< A point this near the line between its neighbours adds nothing.
    double weld;     ///< Points this near each other are one.
} orr_ring_noise;

orr_ring_noise orr_noise_of_ring(const orr_vec2 *points, uint32_t count);

/// Removes repeated points, points in line, and spikes with no width. @return The number that are left.
uint32_t orr_clean_ring(orr_vec2 *points, uint32_t count, orr_ring_noise noise);

#endif
