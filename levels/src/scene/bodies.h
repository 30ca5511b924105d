/// Writes a scene's bodies, and has the scene reader check each, so that a refusal names its place in the map.
#ifndef ORRERY_LEVELS_SCENE_BODIES_H
#define ORRERY_LEVELS_SCENE_BODIES_H

#include "geometry/shapes.h"
#include "json/json.h"

typedef struct level_scene {
    level_job *job;
    const level_map *map;
    double pixels_per_metre;
    proto_json text;
    size_t body_count;
    sim_map names;
} level_scene;

typedef struct level_body {
    const char *name; ///< It may be "". One that is taken gets a number.
    orr_pos pos;
    double angle;
    level_properties properties;
    const level_shape *shapes; ///< A lone shape becomes the body's own.
    size_t shape_count;
    bool shapes_are_checked; ///< Whether a static body is known to take them all.
} level_body;

bool level_scene_add(level_scene *scene, const level_body *body);

/// Gives the transform from the pixels of a layer to the world.
transform level_layer_transform(const level_scene *scene, const level_layer *layer);

/// Frees the scene. @return Its text, for the caller to free; or NULL if the job has failed.
char *level_scene_finish(level_scene *scene);

#endif
