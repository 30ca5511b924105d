/// Joins the borders of a union into polygons with holes.
#ifndef ORRERY_LEVELS_GEOMETRY_OUTLINES_H
#define ORRERY_LEVELS_GEOMETRY_OUTLINES_H

#include "geometry/shapes.h"
#include "geometry/sweep.h"

/// Appends a polygon or a box for each region. `to_metres` must only scale and move. It uses up the borders.
void level_outlines(level_job *job, level_borders *borders, transform to_metres, level_shapes *shapes);

#endif
