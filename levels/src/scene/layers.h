/// Makes bodies of what a layer holds.
#ifndef ORRERY_LEVELS_SCENE_LAYERS_H
#define ORRERY_LEVELS_SCENE_LAYERS_H

#include "scene/bodies.h"

/// A tally counts the tiles or the objects of a layer.
typedef struct level_tally {
    size_t found, taken;
    size_t shapes; ///< How many the tiles have become.
} level_tally;

/// Adds a body for each object with a `bodyType` and, if `takes_all`, for each other object but text.
level_tally level_add_objects(level_scene *scene, const level_layer *layer, bool takes_all);

/// Adds the tiles' collision shapes or, if `whole`, all of each tile. Tiles with the same properties share a body.
level_tally level_add_tiles(level_scene *scene, const level_layer *layer, bool whole);

#endif
