/// The exact test of which way three points turn.
#ifndef ORRERY_GEOMETRY_ORIENTATION_H
#define ORRERY_GEOMETRY_ORIENTATION_H

#include "core/math.h"

/// Returns 1 if a, b, c turn left, -1 if they turn right, and 0 if they are exactly in line.
int orr_orientation(orr_vec2 a, orr_vec2 b, orr_vec2 c);

#endif
