/// Turns what Tiled draws into the engine's shapes.
#ifndef ORRERY_LEVELS_GEOMETRY_SHAPES_H
#define ORRERY_LEVELS_GEOMETRY_SHAPES_H

#include "geometry/transform.h"
#include "model/map.h"

typedef struct level_shape {
    orr_shape_def def; ///< Only its geometry counts, without `pos` and `angle`. It may be a particle.
    orr_pos pos;
    double angle;
    level_properties properties;
} level_shape;

typedef ARRAY_OF(level_shape) level_shapes;

/// Gives a shape at the origin, with the engine's defaults.
level_shape level_shape_blank(orr_shape kind);

/// Gives the shape of an object, which `to_metres` takes from the object's own frame. A tile object counts as a
/// rectangle here.
level_shape level_shape_of(level_job *job, const level_object *object, transform to_metres);

/// Makes a shape the kind that the property `shape` names, in the same space, if it can.
void level_shape_recast(level_shape *shape, level_properties properties);

/// Gives why the engine would refuse a shape on a static body. The reason is NULL if it would not.
orr_refusal level_shape_refusal(level_job *job, const level_shape *shape);

/// Makes a polygon that the engine would refuse its outline. It warns of that, and of a shape that is beyond mending.
/// @return Whether the shape can be used.
bool level_shape_mend(level_job *job, level_shape *shape);

// ---- Tiles

/// Gives the size of a tile's picture, or `fallback` if the tileset does not tell it.
orr_pos level_tile_size(level_cell cell, orr_pos fallback);

/// Appends a tile's collision shapes, or if `whole` the rectangle of its picture, as it is drawn at `size`. `to_metres`
/// takes them from the pixels of that rectangle.
void level_tile_shapes(level_job *job, level_cell cell, orr_pos size, bool whole, transform to_metres,
                       level_shapes *shapes);

#endif
