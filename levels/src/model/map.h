/// A map, with its tilesets and templates resolved and its tiles decoded. Lengths are in pixels, and y points down.
/// All of it lasts as long as the job.
#ifndef ORRERY_LEVELS_MODEL_MAP_H
#define ORRERY_LEVELS_MODEL_MAP_H

#include "model/properties.h"

#include <orrery/orrery.h>

/// These are the flags in a global tile id. The fourth is for hexagonal maps, but stays when the orientation changes.
#define FLIPPED_X 0x80000000U
#define FLIPPED_Y 0x40000000U
#define FLIPPED_DIAGONALLY 0x20000000U
#define GID_FLAGS 0xF0000000U

enum { LEVEL_TILE_PIXELS_MAX = 1000000 };

/// A tileset lists only the tiles that have something of their own.
typedef struct level_tile {
    uint32_t id;
    orr_pos size; ///< It is 0 if the tile has the tileset's.
    level_properties properties;
    const struct level_object *shapes;
    size_t shape_count;
} level_tile;

typedef struct level_tileset {
    orr_pos tile_size; ///< It is 0 if the tileset is missing.
    orr_pos offset;
    orr_pos alignment; ///< Where a tile object's origin is, as a fraction of its size.
    bool fits_grid;    ///< Whether a layer draws its tiles at the size of the map's grid.
    bool keeps_aspect;
    const level_tile *tiles; ///< They are in the order of their ids.
    size_t tile_count;
} level_tileset;

/// The tilesets of a map or a template.
typedef struct level_palette {
    struct level_palette_entry {
        uint32_t first_gid;
        const level_tileset *tileset;
    } * entries;
    size_t count;
} level_palette;

/// A cell is what a global tile id stands for.
typedef struct level_cell {
    const level_tileset *tileset; ///< It is NULL if there is no tile, and then so is `tile`.
    const level_tile *tile;
    uint32_t flags;
} level_cell;

typedef enum level_object_kind {
    OBJECT_RECTANGLE,
    OBJECT_ELLIPSE,
    OBJECT_CAPSULE,
    OBJECT_POINT,
    OBJECT_POLYGON,
    OBJECT_POLYLINE,
    OBJECT_TEXT,
} level_object_kind;

typedef struct level_object {
    uint32_t id;
    const char *name;
    level_object_kind kind;
    orr_pos pos, size;
    double rotation; ///< Clockwise about `pos`, in radians.
    const orr_pos *points;
    size_t point_count;
    level_cell cell;
    level_properties properties; ///< Its own and its template's.
} level_object;

/// A chunk is a rectangle of tiles. Its place and size are in tiles, and a finite layer has one.
typedef struct level_chunk {
    int64_t x, y, width, height;
    const uint32_t *gids;
} level_chunk;

typedef enum level_layer_kind { LAYER_OF_TILES, LAYER_OF_OBJECTS, LAYER_OF_IMAGE, LAYER_GROUP } level_layer_kind;

typedef struct level_layer {
    level_layer_kind kind;
    const char *name, *class;
    const struct level_layer *group; ///< The group that it is in, or NULL.
    const struct level_layer *next;  ///< A group comes before its layers.
    orr_pos offset;                  ///< This and the properties include those of its groups.
    level_properties properties;
    const level_chunk *chunks;
    size_t chunk_count;
    const level_object *objects;
    size_t object_count;
} level_layer;

typedef struct level_map {
    int64_t height; ///< In tiles.
    int64_t tile_width, tile_height;
    level_palette palette;
    const level_layer *layers;
} level_map;

bool level_map_read(level_job *job, level_map *map);

// ---- What a map shares with the files that it names (objects_read.c)

/// Reads a list of tilesets, each of which may be in a file of its own.
level_palette level_palette_read(level_job *job, const cJSON *first, size_t count);

/// Reads the objects of a layer, or the collision shapes of a tile.
const level_object *level_objects_read(level_job *job, const cJSON *group, level_palette palette, size_t *count);

level_cell level_cell_of(level_palette palette, uint32_t gid);

#endif
