// Makes bodies of a layer's tiles. Each kind of tile is worked out once, as a stamp, and then put in each of its cells.
#include "geometry/merge.h"
#include "scene/layers.h"

#include <stdlib.h>
#include <string.h>

enum {
    UNITS_PER_PIXEL = 256,
    SNAP_UNITS = UNITS_PER_PIXEL / 2, ///< A corner that is nearer than this to its tile's edge is meant to be on it.
    BODY_POINTS_MAX = 160000,         ///< With four or more to a shape, this keeps a body within the engine's limits.
};

/// A material is all that has one set of properties.
typedef struct material {
    const char *key; ///< The properties, as text.
    level_properties properties;
    level_pieces pieces;
    level_shapes others; ///< Circles, capsules and lines are not merged.
} material;

/// A mark is one of a tile's shapes, relative to the lower left corner of its cell. It is a piece if that has points.
typedef struct mark {
    material *material;
    level_piece piece;
    level_shape shape;
} mark;

typedef struct stamp {
    size_t count;
    mark marks[];
} stamp;

typedef struct tiler {
    level_scene *scene;
    level_job *job;
    const level_layer *layer;
    bool whole;
    transform to_world; ///< It takes units, with y up, to metres.
    sim_map stamps, materials_by_key;
    ARRAY_OF(material *) materials;
    level_tally tally;

    const material *current; ///< These three are the body that is being filled.
    level_shapes shapes;
    size_t points;
} tiler;

static material *material_of(tiler *self, level_properties properties) {
    proto_json key = {0};
    for (size_t i = 0; i < properties.count; i++) {
        proto_json_text(&key, NULL, properties.items[i].name);
        proto_json_tree(&key, NULL, properties.items[i].value);
    }
    proto_json_append(&key, "", 1);
    if (key.failed) (void)LEVEL_FAIL_FOR_MEMORY(self->job);
    const uint64_t digest = key.failed ? 0 : sim_map_key_of(key.bytes);
    material *found = key.failed ? NULL : sim_map_find(&self->materials_by_key, digest, level_has_name, key.bytes);
    if (!found && !key.failed && (found = level_allocate(self->job, 1, sizeof *found + key.size))) {
        *found = (material){memcpy(found + 1, key.bytes, key.size), .properties = properties};
        (void)(level_remember(self->job, &self->materials_by_key, digest, found) &&
               LEVEL_APPEND(self->job, &self->materials, found));
    }
    free(key.bytes);
    return found;
}

// ---- Stamps

static bool is_in_reach(level_job *job, double x, double y) {
    const int reach = LEVEL_UNITS_MAX / 2;
    return (fabs(x) < reach && fabs(y) < reach) ||
           LEVEL_FAIL(job, "a tile is further from the origin than the limit of %d pixels", reach / UNITS_PER_PIXEL);
}

// Gives the corners of a box or a polygon, in units.
static level_point *corners_of(tiler *self, const level_shape *shape, uint32_t count) {
    level_point *corners = level_allocate(self->job, count, sizeof *corners);
    const double units = self->scene->pixels_per_metre * UNITS_PER_PIXEL;
    const transform to_units =
        then(then(rotation(shape->angle), translation(shape->pos.x, shape->pos.y)), scaling(units, units));
    for (uint32_t i = 0; corners && i < count; i++) {
        const orr_vec2 half = {shape->def.size.x / 2, shape->def.size.y / 2};
        const orr_vec2 local = shape->def.points
                                   ? shape->def.points[i]
                                   : (orr_vec2){i == 1 || i == 2 ? half.x : -half.x, i < 2 ? -half.y : half.y};
        const orr_pos point = transform_point(to_units, (orr_pos){local.x, local.y});
        if (!is_in_reach(self->job, point.x, point.y)) return NULL;
        corners[i] = (level_point){(int32_t)round(point.x), (int32_t)round(point.y)};
    }
    return corners;
}

static level_piece bounds_of(const level_point *points, uint32_t count) {
    level_piece piece = {points[0], points[0], .point_count = 4};
    for (uint32_t i = 1; i < count; i++) {
        piece.min = (level_point){points[i].x < piece.min.x ? points[i].x : piece.min.x,
                                  points[i].y < piece.min.y ? points[i].y : piece.min.y};
        piece.max = (level_point){points[i].x > piece.max.x ? points[i].x : piece.max.x,
                                  points[i].y > piece.max.y ? points[i].y : piece.max.y};
    }
    return piece;
}

static int32_t snapped(int32_t value, int32_t low, int32_t high) {
    return abs(value - low) < SNAP_UNITS ? low : abs(value - high) < SNAP_UNITS ? high : value;
}

// Shapes that are drawn freehand miss the edge by a fraction of a pixel, which would leave a crack at each tile.
static void snap(level_point *points, uint32_t count, level_piece picture) {
    const level_piece bounds = bounds_of(points, count);
    const bool is_thin = bounds.max.x - bounds.min.x < 2 * SNAP_UNITS || bounds.max.y - bounds.min.y < 2 * SNAP_UNITS;
    for (uint32_t i = 0; i < count && !is_thin; i++) {
        points[i].x = snapped(points[i].x, picture.min.x, picture.max.x);
        points[i].y = snapped(points[i].y, picture.min.y, picture.max.y);
    }
}

static level_piece piece_of(level_point *points, uint32_t count) {
    level_piece piece = bounds_of(points, count);
    for (uint32_t i = 0; i < count; i++)
        points[i] = (level_point){points[i].x - piece.min.x, points[i].y - piece.min.y};
    double twice_area = 0;
    for (uint32_t i = 0; i < count; i++) {
        const level_point next = points[(i + 1) % count];
        twice_area += (double)points[i].x * next.y - (double)points[i].y * next.x;
    }
    if (count == 4 && fabs(twice_area) == 2.0 * (piece.max.x - piece.min.x) * (piece.max.y - piece.min.y)) return piece;
    for (uint32_t i = 0; twice_area < 0 && i < count / 2; i++) {
        const level_point first = points[i];
        points[i] = points[count - 1 - i];
        points[count - 1 - i] = first;
    }
    piece.points = points;
    piece.point_count = count;
    return piece;
}

// `picture` is the rectangle of the whole tile.
static bool make_mark(tiler *self, level_cell cell, const level_shape *shape, level_piece picture, mark *made) {
    level_job *job = self->job;
    const level_properties of_tile = level_properties_over(job, cell.tile->properties, self->layer->properties);
    *made = (mark){material_of(self, level_properties_over(job, shape->properties, of_tile)), .shape = *shape};
    made->shape.properties = (level_properties){0};
    if (shape->def.shape != ORR_BOX && shape->def.shape != ORR_POLYGON) return level_shape_mend(job, &made->shape);
    const uint32_t count = shape->def.points ? shape->def.point_count : 4;
    level_point *corners = corners_of(self, shape, count);
    if (!corners) return false;
    snap(corners, count, picture);
    made->piece = piece_of(corners, count);
    return true;
}

// Tiled draws a tile from the lower left corner of its cell, whatever its size.
static stamp *make_stamp(tiler *self, level_cell cell) {
    const orr_pos grid = {(double)self->scene->map->tile_width, (double)self->scene->map->tile_height};
    const orr_pos size = cell.tileset->fits_grid ? grid : level_tile_size(cell, grid);
    const double metres = 1 / self->scene->pixels_per_metre;
    const transform to_metres = then(translation(0, -size.y), scaling(metres, -metres));
    level_shapes shapes = {0};
    level_tile_shapes(self->job, cell, size, self->whole, to_metres, &shapes);
    const size_t count = shapes.count;
    if (count > 0) level_tile_shapes(self->job, cell, size, true, to_metres, &shapes);
    const level_point *frame = shapes.count > count ? corners_of(self, &shapes.items[count], 4) : NULL;

    stamp *made = level_allocate(self->job, 1, sizeof *made + count * sizeof(mark));
    for (size_t i = 0; made && frame && i < count && !self->job->failed; i++)
        made->count += make_mark(self, cell, &shapes.items[i], bounds_of(frame, 4), &made->marks[made->count]);
    free(shapes.items);
    return made;
}

// @return NULL if the job has failed.
static const stamp *stamp_of(tiler *self, uint32_t gid) {
    stamp *found = sim_map_find(&self->stamps, gid, NULL, NULL);
    if (found) return found;
    const level_cell cell = level_cell_of(self->scene->map->palette, gid);
    self->job->place.part = "tile";
    self->job->place.part_id = cell.tile->id;
    found = level_spend(self->job, 4) ? make_stamp(self, cell) : NULL;
    self->job->place.part = NULL;
    return !self->job->failed && level_remember(self->job, &self->stamps, gid, found) ? found : NULL;
}

// ---- Cells

static bool put_mark(tiler *self, const mark *each, level_point corner) {
    if (each->piece.point_count > 0) {
        level_piece piece = each->piece;
        piece.min = (level_point){piece.min.x + corner.x, piece.min.y + corner.y};
        piece.max = (level_point){piece.max.x + corner.x, piece.max.y + corner.y};
        return level_pieces_add(self->job, &each->material->pieces, piece);
    }
    level_shape shape = each->shape;
    const orr_pos origin = transform_point(self->to_world, (orr_pos){corner.x, corner.y});
    shape.pos = (orr_pos){origin.x + shape.pos.x, origin.y + shape.pos.y};
    return level_spend(self->job, 4 + shape.def.point_count) && LEVEL_APPEND(self->job, &each->material->others, shape);
}

static void put_chunk(tiler *self, const level_chunk *chunk) {
    const level_map *map = self->scene->map;
    for (int64_t i = 0; i < chunk->width * chunk->height && !self->job->failed; i++) {
        if ((chunk->gids[i] & ~GID_FLAGS) == 0) continue;
        self->tally.found++;
        const stamp *tile = stamp_of(self, chunk->gids[i]);
        if (!tile || tile->count == 0) continue;
        self->tally.taken++;
        const int64_t x = (chunk->x + i % chunk->width) * map->tile_width * UNITS_PER_PIXEL;
        const int64_t y = (map->height - 1 - chunk->y - i / chunk->width) * map->tile_height * UNITS_PER_PIXEL;
        if (!is_in_reach(self->job, (double)x, (double)y)) return;
        for (size_t k = 0; k < tile->count; k++) {
            if (!put_mark(self, &tile->marks[k], (level_point){(int32_t)x, (int32_t)y})) return;
        }
    }
}

// ---- Bodies

static void finish_body(tiler *self) {
    const level_body body = {.name = self->layer->name,
                             .properties = self->current->properties,
                             .shapes = self->shapes.items,
                             .shape_count = self->shapes.count,
                             .shapes_are_checked = true};
    if (body.shape_count > 0 && !self->job->failed) level_scene_add(self->scene, &body);
    self->shapes.count = self->points = 0;
}

static void take_shape(void *context, const level_shape *shape) {
    tiler *self = context;
    if (!(fmax(fabs(shape->pos.x), fabs(shape->pos.y)) <= ORR_COORD_MAX))
        level_set_failure(self->job, "a tile is more than 100 km from the origin; give more pixels to a metre");
    size_t points = shape->def.point_count > 4 ? shape->def.point_count : 4;
    for (uint32_t i = 0; i < shape->def.hole_count; i++) points += shape->def.holes[i].point_count;
    if (self->points + points > BODY_POINTS_MAX) finish_body(self);
    self->points += points;
    self->tally.shapes += LEVEL_APPEND(self->job, &self->shapes, *shape);
}

static void add_material(tiler *self, material *each) {
    self->current = each;
    if (!self->job->failed) level_merge(&(level_merger){self->job, self->to_world, take_shape, self}, &each->pieces);
    for (size_t i = 0; i < each->others.count && !self->job->failed; i++) take_shape(self, &each->others.items[i]);
    finish_body(self);
    free(each->pieces.items);
    free(each->others.items);
}

level_tally level_add_tiles(level_scene *scene, const level_layer *layer, bool whole) {
    const double height = (double)(scene->map->height * scene->map->tile_height);
    const transform to_pixels = then(scaling(1.0 / UNITS_PER_PIXEL, -1.0 / UNITS_PER_PIXEL), translation(0, height));
    tiler self = {scene, scene->job, layer, whole, .to_world = then(to_pixels, level_layer_transform(scene, layer))};
    for (size_t i = 0; i < layer->chunk_count; i++) put_chunk(&self, &layer->chunks[i]);
    for (size_t i = 0; i < self.materials.count; i++) add_material(&self, self.materials.items[i]);
    sim_map_free(&self.stamps);
    sim_map_free(&self.materials_by_key);
    free(self.materials.items);
    free(self.shapes.items);
    return self.tally;
}
