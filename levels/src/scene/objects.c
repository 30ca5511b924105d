// Makes a body of each object.
#include "scene/layers.h"

#include <stdlib.h>

// Appends the shapes of a tile object, relative to its centre. @return That centre, in the object's own pixels.
static orr_pos add_tile_shapes(const level_scene *scene, const level_object *object, transform to_metres,
                               level_shapes *shapes) {
    const level_cell cell = object->cell;
    const orr_pos own =
        level_tile_size(cell, (orr_pos){(double)scene->map->tile_width, (double)scene->map->tile_height});
    const orr_pos size = {object->size.x != 0 ? object->size.x : own.x, object->size.y != 0 ? object->size.y : own.y};
    const transform centred = then(translation(-size.x / 2, -size.y / 2), to_metres);
    level_tile_shapes(scene->job, cell, size, false, centred, shapes);
    if (shapes->count == 0) level_tile_shapes(scene->job, cell, size, true, centred, shapes);
    return (orr_pos){(0.5 - cell.tileset->alignment.x) * size.x, (0.5 - cell.tileset->alignment.y) * size.y};
}

static void keep_usable(level_job *job, level_shapes *shapes, level_properties of_body) {
    size_t kept = 0;
    for (size_t i = 0; i < shapes->count; i++) {
        level_shape shape = shapes->items[i];
        level_shape_recast(&shape, shapes->count == 1 ? of_body : shape.properties);
        if (level_shape_mend(job, &shape)) shapes->items[kept++] = shape;
    }
    shapes->count = kept;
}

// `inherited` are the properties of its layer and its tile.
static bool add_object(level_scene *scene, const level_layer *layer, const level_object *object,
                       level_properties inherited, level_shapes *shapes) {
    level_job *job = scene->job;
    const transform to_metres = scaling(1 / scene->pixels_per_metre, -1 / scene->pixels_per_metre);
    orr_pos origin = {0, 0};
    shapes->count = 0;
    if (object->cell.tile) {
        origin = add_tile_shapes(scene, object, to_metres, shapes);
    } else {
        (void)LEVEL_APPEND(job, shapes, level_shape_of(job, object, to_metres));
    }
    // A lone shape is the body, and the object has the last word on that.
    if (shapes->count == 1) {
        inherited = level_properties_over(job, shapes->items[0].properties, inherited);
        shapes->items[0].properties = (level_properties){0};
    }
    level_body body = {.name = object->name, .angle = -object->rotation};
    body.properties = level_properties_over(job, object->properties, inherited);
    keep_usable(job, shapes, body.properties);
    if (shapes->count == 0 || job->failed) return false;

    const transform in_layer = then(rotation(object->rotation), translation(object->pos.x, object->pos.y));
    body.pos = transform_point(then(in_layer, level_layer_transform(scene, layer)), origin);
    body.shapes = shapes->items;
    body.shape_count = shapes->count;
    return level_scene_add(scene, &body);
}

level_tally level_add_objects(level_scene *scene, const level_layer *layer, bool takes_all) {
    level_job *job = scene->job;
    level_tally tally = {.found = layer->object_count};
    level_shapes shapes = {0};
    for (size_t i = 0; i < layer->object_count && !job->failed; i++) {
        const level_object *object = &layer->objects[i];
        job->place.part = "object";
        job->place.part_id = object->id;
        const level_properties of_tile = object->cell.tile ? object->cell.tile->properties : (level_properties){0};
        const level_properties inherited = level_properties_over(job, of_tile, layer->properties);
        if (level_property_value(object->properties, "bodyType") || level_property_value(inherited, "bodyType") ||
            (takes_all && object->kind != OBJECT_TEXT)) {
            tally.taken += add_object(scene, layer, object, inherited, &shapes);
        } else if (takes_all) {
            level_warn(job, "it is text with no bodyType, so it is left out");
        }
    }
    job->place.part = NULL;
    free(shapes.items);
    return tally;
}
