#include "base/job.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WARNINGS_MAX = 20 };

void level_job_free(level_job *job) {
    for (size_t i = 0; i < job->trees.count; i++) cJSON_Delete(job->trees.items[i]);
    for (size_t i = 0; i < job->blocks.count; i++) free(job->blocks.items[i]);
    free(job->trees.items);
    free(job->blocks.items);
    sim_map_free(&job->files);
}

__attribute__((format(printf, 3, 0))) static void describe(level_failure *text, level_place place, const char *format,
                                                           va_list values) {
    char layer[120] = "";
    char part[40] = "";
    if (place.layer) snprintf(layer, sizeof layer, "layer \"%.100s\": ", place.layer);
    if (place.part) snprintf(part, sizeof part, "%s %" PRIu32 ": ", place.part, place.part_id);
    const int size = snprintf(text->message, sizeof text->message, "%.400s: %s%s", place.file, layer, part);
    vsnprintf(text->message + size, sizeof text->message - (size_t)size, format, values);
}

void level_set_failure(level_job *job, const char *format, ...) {
    if (job->failed) return;
    job->failed = true;
    va_list values;
    va_start(values, format);
    describe(job->failure, job->place, format, values);
    va_end(values);
}

void level_note(level_job *job, const char *format, ...) {
    char text[400];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    job->def->note(job->def->context, false, text);
}

void level_warn(level_job *job, const char *format, ...) {
    if (job->failed || job->warnings++ > WARNINGS_MAX) return;
    level_failure text;
    va_list values;
    va_start(values, format);
    describe(&text, job->place, format, values);
    va_end(values);
    job->def->note(job->def->context, true, job->warnings > WARNINGS_MAX ? "more warnings are left out" : text.message);
}

bool level_spend(level_job *job, uint64_t points) {
    job->points += points;
    return job->points <= job->def->size_max ||
           LEVEL_FAIL(job, "the map's shapes and properties come to more than the limit of %" PRIu64 " points",
                      job->def->size_max);
}

void *level_allocate(level_job *job, size_t count, size_t size) {
    void *block = calloc(count > 0 ? count : 1, size);
    if (block && ARRAY_APPEND(&job->blocks, block)) return block;
    free(block);
    (void)LEVEL_FAIL_FOR_MEMORY(job);
    return NULL;
}

cJSON *level_keep(level_job *job, cJSON *tree) {
    if (tree && ARRAY_APPEND(&job->trees, tree)) return tree;
    cJSON_Delete(tree);
    (void)LEVEL_FAIL_FOR_MEMORY(job);
    return NULL;
}

bool level_has_name(const void *item, const void *name) {
    return strcmp(*(const char *const *)item, name) == 0;
}

bool level_remember(level_job *job, sim_map *map, uint64_t key, void *item) {
    if (!sim_map_reserve(map)) return LEVEL_FAIL_FOR_MEMORY(job);
    sim_map_insert(map, key, item);
    return true;
}
