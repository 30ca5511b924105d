// Reads a map and its layers.
#include "formats/document.h"
#include "formats/tile_data.h"
#include "model/map.h"

#include <string.h>

enum { SIDE_MAX = 1 << 30 };

typedef struct map_reader {
    level_job *job;
    level_map *map;
    bool is_infinite;
    const level_layer **end; ///< Where the next layer goes.
} map_reader;

static level_chunk read_chunk(level_job *job, const cJSON *layer, const cJSON *holder) {
    level_chunk chunk = {.x = level_whole(job, holder, "x", -SIDE_MAX, SIDE_MAX)};
    chunk.y = level_whole(job, holder, "y", -SIDE_MAX, SIDE_MAX);
    chunk.width = level_whole(job, holder, "width", 0, SIDE_MAX);
    chunk.height = level_whole(job, holder, "height", 0, SIDE_MAX);
    if (!job->failed) chunk.gids = level_tile_data_read(job, layer, holder, (uint64_t)(chunk.width * chunk.height));
    return chunk;
}

// An empty layer of an infinite map has a width and a height, but no data.
static void read_tiles(const map_reader *self, const cJSON *node, level_layer *layer) {
    const cJSON *first = level_first(self->job, node, "chunks");
    const char *data = level_text(node, "data");
    const bool is_chunked = first || (self->is_infinite && data[strspn(data, " \t\r\n")] == '\0');
    const cJSON *holder = is_chunked ? first : node;
    const size_t count = is_chunked ? level_count(first) : 1;
    level_chunk *chunks = level_allocate(self->job, count, sizeof *chunks);
    for (size_t i = 0; chunks && holder && i < count; i++, holder = holder->next)
        chunks[i] = read_chunk(self->job, node, holder);
    layer->chunks = chunks;
    layer->chunk_count = count;
}

static void read_layers(map_reader *self, const cJSON *parent, const level_layer *group);

static void read_layer(map_reader *self, const cJSON *node, const level_layer *group) {
    level_job *job = self->job;
    level_layer *layer = level_allocate(job, 1, sizeof *layer);
    if (!layer) return;
    const level_layer outer = group ? *group : (level_layer){0};
    *layer = (level_layer){.name = level_text(node, "name"), .class = level_text(node, "class"), .group = group};
    *self->end = layer;
    self->end = &layer->next;
    job->place.layer = layer->name;
    layer->offset.x = outer.offset.x + level_real(job, node, "offsetx");
    layer->offset.y = outer.offset.y + level_real(job, node, "offsety");
    layer->properties =
        level_properties_over(job, level_properties_read(job, level_member(node, "properties")), outer.properties);

    if (level_text_is(node, "type", "tilelayer")) {
        layer->kind = LAYER_OF_TILES;
        read_tiles(self, node, layer);
    } else if (level_text_is(node, "type", "objectgroup")) {
        layer->kind = LAYER_OF_OBJECTS;
        layer->objects = level_objects_read(job, node, self->map->palette, &layer->object_count);
    } else if (level_text_is(node, "type", "imagelayer")) {
        layer->kind = LAYER_OF_IMAGE;
    } else if (level_text_is(node, "type", "group")) {
        layer->kind = LAYER_GROUP;
        read_layers(self, node, layer);
    } else {
        level_set_failure(job, "its type must be tilelayer, objectgroup, imagelayer or group");
    }
    job->place.layer = NULL;
}

static void read_layers(map_reader *self, const cJSON *parent, const level_layer *group) {
    for (const cJSON *node = level_first(self->job, parent, "layers"); node && !self->job->failed; node = node->next)
        read_layer(self, node, group);
}

bool level_map_read(level_job *job, level_map *map) {
    const cJSON *root = level_document_read(job, &job->def->map, "map");
    if (!root) return false;
    if (!level_member(root, "tilewidth")) return LEVEL_FAIL(job, "it is no Tiled map, since it has no tilewidth");
    const char *orientation = level_text(root, "orientation");
    if (*orientation && strcmp(orientation, "orthogonal") != 0)
        return LEVEL_FAIL(job, "its orientation is %.64s; only orthogonal maps can be imported", orientation);

    *map = (level_map){.height = level_whole(job, root, "height", 0, SIDE_MAX)};
    map->tile_width = level_whole(job, root, "tilewidth", 1, LEVEL_TILE_PIXELS_MAX);
    map->tile_height = level_whole(job, root, "tileheight", 1, LEVEL_TILE_PIXELS_MAX);
    const cJSON *tilesets = level_first(job, root, "tilesets");
    map->palette = level_palette_read(job, tilesets, level_count(tilesets));
    read_layers(&(map_reader){job, map, level_flag(root, "infinite"), &map->layers}, root, NULL);
    return !job->failed;
}
