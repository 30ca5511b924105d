// Decides which layers to take, and tells what became of each.
#include "scene/layers.h"
#include "simulation/base/text.h"

#include <stdio.h>
#include <string.h>

static const char *const kind_names[] = {
    [LAYER_OF_TILES] = "tile layer",
    [LAYER_OF_OBJECTS] = "object layer",
    [LAYER_OF_IMAGE] = "image layer",
    [LAYER_GROUP] = "group",
};

// `word` is in lower case, and bit 5 is a letter's case.
static bool contains(const char *text, const char *word) {
    for (; *text; text++) {
        size_t same = 0;
        while (word[same] && (text[same] | 32) == word[same]) same++;
        if (!word[same]) return true;
    }
    return false;
}

// Tells whether a layer, or a group that it is in, is called something that means collision.
static bool is_for_collision(const level_layer *layer) {
    static const char *const words[] = {"collision", "solid", "physics"};
    for (; layer; layer = layer->group) {
        for (size_t i = 0; i < COUNT_OF(words); i++) {
            if (contains(layer->name, words[i]) || contains(layer->class, words[i])) return true;
        }
    }
    return false;
}

static bool is_named(const level_def *def, const level_layer *layer) {
    for (; layer; layer = layer->group) {
        for (size_t i = 0; i < def->layer_count; i++) {
            if (strcmp(layer->name, def->layers[i]) == 0) return true;
        }
    }
    return false;
}

static void refuse_with_layers(level_job *job, const level_map *map, const char *cause) {
    char list[600] = "";
    for (const level_layer *layer = map->layers; layer; layer = layer->next) {
        char each[140];
        snprintf(each, sizeof each, "\"%.100s\" (%s)", layer->name, kind_names[layer->kind]);
        sim_text_list_word(list, sizeof list, each);
    }
    level_set_failure(job, "%s; %s%s", cause, map->layers ? "its layers are " : "it has no layers", list);
}

static void check_names(level_job *job, const level_map *map) {
    for (size_t i = 0; i < job->def->layer_count; i++) {
        const level_layer *layer = map->layers;
        while (layer && strcmp(layer->name, job->def->layers[i]) != 0) layer = layer->next;
        if (layer) continue;
        char cause[140];
        snprintf(cause, sizeof cause, "there is no layer \"%.100s\"", job->def->layers[i]);
        refuse_with_layers(job, map, cause);
    }
}

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static void report(level_job *job, const level_layer *layer, level_tally tally, bool takes_all) {
    const char *kind = kind_names[layer->kind];
    const bool has_tiles = layer->kind == LAYER_OF_TILES;
    if (tally.taken == 0) {
        const char *reason = tally.found == 0 ? "it is empty"
                             : takes_all      ? "none of it can be a body"
                             : has_tiles      ? "its tiles have no collision shapes"
                                              : "its objects have no bodyType";
        level_note(job, "left out the %s \"%.100s\": %s", kind, layer->name, reason);
        return;
    }
    char share[40] = "";
    char result[60] = "";
    if (tally.taken < tally.found) snprintf(share, sizeof share, "%zu of ", tally.taken);
    if (has_tiles) snprintf(result, sizeof result, ", as %zu shape%s", tally.shapes, plural(tally.shapes));
    level_note(job, "took the %s \"%.100s\": %s%zu %s%s%s", kind, layer->name, share, tally.found,
               has_tiles ? "tile" : "object", plural(tally.found), result);
}

static void add_layer(level_scene *scene, const level_layer *layer) {
    level_job *job = scene->job;
    const bool named = is_named(job->def, layer);
    if (layer->kind == LAYER_OF_IMAGE || (job->def->layer_count > 0 && !named)) {
        level_note(job, "left out the %s \"%.100s\"", kind_names[layer->kind], layer->name);
        return;
    }
    const bool has_tiles = layer->kind == LAYER_OF_TILES;
    const bool takes_all = named || (!has_tiles && is_for_collision(layer));
    job->place.layer = layer->name;
    const level_tally tally = (has_tiles ? level_add_tiles : level_add_objects)(scene, layer, takes_all);
    job->place.layer = NULL;
    if (!job->failed) report(job, layer, tally, takes_all);
}

static char *make_scene(level_job *job, const level_map *map) {
    const double given = job->def->pixels_per_metre;
    level_scene scene = {job, map, given > 0 ? given : (double)map->tile_width, .text.is_file = true};
    check_names(job, map);
    for (const level_layer *layer = map->layers; layer && !job->failed; layer = layer->next) {
        if (layer->kind != LAYER_GROUP) add_layer(&scene, layer);
    }
    if (scene.body_count == 0)
        refuse_with_layers(job, map,
                           "nothing was found to take; name the solid layers with orrery import --layer NAME");
    return level_scene_finish(&scene);
}

char *level_import(const level_def *def, level_failure *failure) {
    level_job job = {.def = def, .place.file = def->map.path, .failure = failure};
    level_map map;
    char *scene = level_map_read(&job, &map) ? make_scene(&job, &map) : NULL;
    level_job_free(&job);
    return scene;
}
