// Reads objects, templates and tilesets. Each can hold or name the next, and a tile's collision shapes are objects.
#include "formats/document.h"
#include "model/map.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define RADIANS_PER_DEGREE 0.017453292519943295

enum { FILE_DEPTH_MAX = 8 };

static const level_tileset missing_tileset = {.alignment = {0, 1}};
static const level_tile plain_tile;

// ---- Other files

typedef struct file_kind {
    const char *type;
    const void *(*read)(level_job *job, const cJSON *root);
    const void *stand_in; ///< If this is given, it serves for a missing file when the layers are named.
} file_kind;

typedef struct known_file {
    const char *path;
    const file_kind *kind;
    const void *contents;
} known_file;

// A path is relative to the file that names it, and may have been written on Windows.
static char *resolve(const char *base, const char *name) {
    const char *slash = name[0] == '/' || name[0] == '\\' ? NULL : strrchr(base, '/');
    const size_t folder = slash ? (size_t)(slash + 1 - base) : 0;
    char *path = malloc(folder + strlen(name) + 1);
    if (!path) return NULL;
    memcpy(path, base, folder);
    memcpy(path + folder, name, strlen(name) + 1);
    for (char *each = path + folder; (each = strchr(each, '\\'));) *each = '/';
    return path;
}

static const void *read_file(level_job *job, const char *path, const file_kind *kind) {
    if (job->file_depth == FILE_DEPTH_MAX) {
        level_set_failure(job, "templates and tilesets name one another in a cycle, or more than %d deep",
                          FILE_DEPTH_MAX);
        return NULL;
    }
    level_file file = {.path = path};
    const char *cause = job->def->read(job->def->context, &file);
    if (cause && kind->stand_in && job->def->layer_count > 0) {
        level_warn(job, "cannot read the %s \"%.300s\": %s; its tiles are taken as plain rectangles", kind->type, path,
                   cause);
        return kind->stand_in;
    }
    if (cause) {
        level_set_failure(job, "cannot read the %s \"%.300s\": %s", kind->type, path, cause);
        return NULL;
    }
    const level_place outer = job->place;
    job->place = (level_place){.file = path};
    job->file_depth++;
    const cJSON *root = level_document_read(job, &file, kind->type);
    const void *contents = root ? kind->read(job, root) : NULL;
    job->file_depth--;
    job->place = outer;
    return contents;
}

// Reads each file once. @return NULL if the job has failed.
static const void *load(level_job *job, const char *name, const file_kind *kind) {
    if (job->failed) return NULL;
    char *path = resolve(job->place.file, name);
    const known_file *known = path ? sim_map_find(&job->files, sim_map_key_of(path), level_has_name, path) : NULL;
    if (!path || known || !ARRAY_APPEND(&job->blocks, path)) {
        free(path);
        if (known && known->kind == kind) return known->contents;
        level_set_failure(
            job, known ? "\"%.300s\" is named both as a tileset and as a template" : "out of memory for \"%.300s\"",
            name);
        return NULL;
    }
    known_file *file = level_allocate(job, 1, sizeof *file);
    if (!file) return NULL;
    *file = (known_file){path, kind, read_file(job, path, kind)};
    return !job->failed && level_remember(job, &job->files, sim_map_key_of(path), file) ? file->contents : NULL;
}

// ---- Objects

static level_object read_object(level_job *job, const cJSON *node, level_palette palette);

static const void *read_template(level_job *job, const cJSON *root) {
    const cJSON *tileset = level_member(root, "tileset");
    const cJSON *node = level_member(root, "object");
    if (!node) level_set_failure(job, "the template has no object");
    level_object *object = level_allocate(job, 1, sizeof *object);
    if (object) *object = read_object(job, node, level_palette_read(job, tileset, tileset ? 1 : 0));
    return object;
}

static void read_points(level_job *job, const cJSON *node, const char *key, level_object *object) {
    const cJSON *point = level_first(job, node, key);
    orr_pos *points = level_allocate(job, level_count(point), sizeof *points);
    object->points = points;
    for (object->point_count = 0; point && points; point = point->next) {
        points[object->point_count].x = level_real(job, point, "x");
        points[object->point_count++].y = level_real(job, point, "y");
    }
}

static void read_kind(level_job *job, const cJSON *node, level_object *object) {
    if (level_flag(node, "ellipse")) object->kind = OBJECT_ELLIPSE;
    if (level_flag(node, "capsule")) object->kind = OBJECT_CAPSULE;
    if (level_flag(node, "point")) object->kind = OBJECT_POINT;
    if (level_member(node, "text")) object->kind = OBJECT_TEXT;
    const bool is_polygon = level_member(node, "polygon");
    if (!is_polygon && !level_member(node, "polyline")) return;
    object->kind = is_polygon ? OBJECT_POLYGON : OBJECT_POLYLINE;
    read_points(job, node, is_polygon ? "polygon" : "polyline", object);
}

// What an object leaves out or blank is its template's, apart from its place.
static level_object read_object(level_job *job, const cJSON *node, level_palette palette) {
    static const file_kind template_file = {.type = "template", .read = read_template};
    const uint32_t id = (uint32_t)level_whole(job, node, "id", 0, UINT32_MAX);
    const level_place outer = job->place;
    job->place.part = "object";
    job->place.part_id = id;
    const char *source = level_text(node, "template");
    const level_object *template = *source ? load(job, source, &template_file) : NULL;
    level_object object = template ? *template : (level_object){.name = ""};

    object.id = id;
    object.pos.x = level_real(job, node, "x");
    object.pos.y = level_real(job, node, "y");
    if (*level_text(node, "name")) object.name = level_text(node, "name");
    if (level_real(job, node, "width") != 0) object.size.x = level_real(job, node, "width");
    if (level_real(job, node, "height") != 0) object.size.y = level_real(job, node, "height");
    if (level_member(node, "rotation"))
        object.rotation = fmod(level_real(job, node, "rotation"), 360) * RADIANS_PER_DEGREE;
    const uint32_t gid = (uint32_t)level_whole(job, node, "gid", 0, UINT32_MAX);
    if (gid != 0) object.cell = level_cell_of(palette, gid);
    read_kind(job, node, &object);
    object.properties = level_properties_over(job, level_properties_with_class(job, node), object.properties);
    job->place = outer;
    return object;
}

const level_object *level_objects_read(level_job *job, const cJSON *group, level_palette palette, size_t *count) {
    const cJSON *node = level_first(job, group, "objects");
    level_object *objects = node ? level_allocate(job, level_count(node), sizeof *objects) : NULL;
    for (*count = 0; node && objects && !job->failed; node = node->next)
        objects[(*count)++] = read_object(job, node, palette);
    return objects;
}

// ---- Tilesets

static orr_pos read_size(level_job *job, const cJSON *node, const char *width, const char *height) {
    const int64_t x = level_whole(job, node, width, 0, LEVEL_TILE_PIXELS_MAX);
    return (orr_pos){(double)x, (double)level_whole(job, node, height, 0, LEVEL_TILE_PIXELS_MAX)};
}

// Before Tiled 1.2, a tile's id was its key in an object.
static uint32_t id_of_tile(level_job *job, const cJSON *node) {
    return (uint32_t)(node->string ? strtoul(node->string, NULL, 10)
                                   : (uint64_t)level_whole(job, node, "id", 0, UINT32_MAX));
}

static level_tile read_tile(level_job *job, const cJSON *node) {
    level_tile tile = {.id = id_of_tile(job, node)};
    job->place.part = "tile";
    job->place.part_id = tile.id;
    const orr_pos image = read_size(job, node, "imagewidth", "imageheight");
    const orr_pos part = read_size(job, node, "width", "height");
    tile.size = (orr_pos){part.x > 0 ? part.x : image.x, part.y > 0 ? part.y : image.y};
    tile.properties = level_properties_with_class(job, node);
    tile.shapes = level_objects_read(job, level_member(node, "objectgroup"), (level_palette){0}, &tile.shape_count);
    job->place.part = NULL;
    return tile;
}

static int compare_tiles(const void *left, const void *right) {
    const uint32_t a = ((const level_tile *)left)->id;
    const uint32_t b = ((const level_tile *)right)->id;
    return (a > b) - (a < b);
}

// Before Tiled 1.2, the tiles' properties were in a member of their own.
static void read_tiles(level_job *job, const cJSON *root, level_tileset *tileset) {
    const cJSON *node = level_first(job, root, "tiles");
    const cJSON *old = level_first(job, root, "tileproperties");
    level_tile *tiles = level_allocate(job, level_count(node) + level_count(old), sizeof *tiles);
    if (!tiles) return;
    size_t count = 0;
    for (; node && !job->failed; node = node->next) tiles[count++] = read_tile(job, node);
    qsort(tiles, count, sizeof *tiles, compare_tiles);
    for (const size_t sorted = count; old && !job->failed; old = old->next) {
        const level_tile key = {.id = id_of_tile(job, old)};
        level_tile *tile = bsearch(&key, tiles, sorted, sizeof *tiles, compare_tiles);
        if (!tile) *(tile = &tiles[count++]) = key;
        tile->properties = level_properties_over(job, level_properties_read(job, old), tile->properties);
    }
    qsort(tiles, count, sizeof *tiles, compare_tiles);
    tileset->tiles = tiles;
    tileset->tile_count = count;
}

static orr_pos alignment_of(const char *word) {
    static const char *const words[] = {"topleft", "top",        "topright", "left",       "center",
                                        "right",   "bottomleft", "bottom",   "bottomright"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        const size_t row = i / 3;
        if (strcmp(word, words[i]) == 0) return (orr_pos){(double)(i % 3) / 2, (double)row / 2};
    }
    return missing_tileset.alignment;
}

static const void *read_tileset(level_job *job, const cJSON *root) {
    level_tileset *tileset = level_allocate(job, 1, sizeof *tileset);
    if (!tileset) return NULL;
    tileset->tile_size = read_size(job, root, "tilewidth", "tileheight");
    tileset->offset.x = level_real(job, level_member(root, "tileoffset"), "x");
    tileset->offset.y = level_real(job, level_member(root, "tileoffset"), "y");
    tileset->alignment = alignment_of(level_text(root, "objectalignment"));
    tileset->fits_grid = level_text_is(root, "tilerendersize", "grid");
    tileset->keeps_aspect = level_text_is(root, "fillmode", "preserve-aspect-fit");
    read_tiles(job, root, tileset);
    return tileset;
}

level_palette level_palette_read(level_job *job, const cJSON *first, size_t count) {
    static const file_kind tileset_file = {"tileset", read_tileset, &missing_tileset};
    level_palette palette = {.entries = level_allocate(job, count, sizeof *palette.entries)};
    for (const cJSON *node = first; palette.entries && palette.count < count; node = node->next) {
        const char *source = level_text(node, "source");
        const uint32_t first_gid = (uint32_t)level_whole(job, node, "firstgid", 1, ~GID_FLAGS);
        const level_tileset *tileset = *source ? load(job, source, &tileset_file) : read_tileset(job, node);
        if (job->failed) break;
        palette.entries[palette.count++] = (struct level_palette_entry){first_gid, tileset};
    }
    return palette;
}

level_cell level_cell_of(level_palette palette, uint32_t gid) {
    const uint32_t number = gid & ~GID_FLAGS;
    if (number == 0) return (level_cell){0};
    struct level_palette_entry best = {0, &missing_tileset};
    for (size_t i = 0; i < palette.count; i++) {
        const uint32_t first_gid = palette.entries[i].first_gid;
        if (first_gid <= number && first_gid >= best.first_gid) best = palette.entries[i];
    }
    const level_tileset *tileset = best.tileset;
    const level_tile key = {.id = number - best.first_gid};
    const level_tile *tile =
        tileset->tiles ? bsearch(&key, tileset->tiles, tileset->tile_count, sizeof key, compare_tiles) : NULL;
    return (level_cell){tileset, tile ? tile : &plain_tile, gid & GID_FLAGS};
}
