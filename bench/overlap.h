/// Measures how deeply shapes overlap, from the bodies' defs alone, so that the engine is not its own judge.
#ifndef ORRERY_BENCH_OVERLAP_H
#define ORRERY_BENCH_OVERLAP_H

#include <orrery/orrery.h>

/// Penetration depths in metres, over the pairs of shapes that overlap by 10 µm or more although they should collide.
typedef struct overlap {
    double mean, worst;
} overlap;

/// Each edge of a chain counts as a shape. Polygons must be convex.
/// @return ORR_OK, ORR_NO_MEMORY, or ORR_BAD_VALUE for a polygon of more than 8 points.
orr_status measure_overlap(const orr_world *world, overlap *result);

#endif
