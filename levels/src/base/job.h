/// A job is one import: where it has got to, its first failure, and the memory that lasts until it ends.
#ifndef ORRERY_LEVELS_BASE_JOB_H
#define ORRERY_LEVELS_BASE_JOB_H

#include "simulation/base/array.h"
#include "simulation/base/hash_map.h"

#include <cjson/cJSON.h>
#include <levels/levels.h>

/// Failures and warnings begin with the place.
typedef struct level_place {
    const char *file;
    const char *layer; ///< It is NULL outside a layer.
    const char *part;  ///< It is "object" or "tile", or NULL.
    uint32_t part_id;
} level_place;

typedef struct level_job {
    const level_def *def;
    level_place place;
    bool failed;
    level_failure *failure;
    uint64_t tiles, points, warnings; ///< How many there have been so far.
    unsigned file_depth;              ///< How many files are being read, each for the one before.
    sim_map files;                    ///< The tilesets and templates that have been read, by their paths.
    sim_pointer_array blocks, trees;
} level_job;

void level_job_free(level_job *job);

/// Only the first failure is kept, so a caller may go on with defaults and look at `failed` later.
void level_set_failure(level_job *job, const char *format, ...) __attribute__((format(printf, 2, 3)));

/// These set the failure and give false.
#define LEVEL_FAIL(...) (level_set_failure(__VA_ARGS__), false)
#define LEVEL_FAIL_FOR_MEMORY(job) LEVEL_FAIL(job, "out of memory")

/// Appends to an ARRAY_OF. It gives false if the job has failed for memory.
#define LEVEL_APPEND(job, array, item) (ARRAY_APPEND(array, item) || LEVEL_FAIL_FOR_MEMORY(job))

void level_note(level_job *job, const char *format, ...) __attribute__((format(printf, 2, 3)));
void level_warn(level_job *job, const char *format, ...) __attribute__((format(printf, 2, 3)));

/// Counts work that a small file can multiply, through its tiles and templates, against the def's `size_max`.
bool level_spend(level_job *job, uint64_t points);

/// Gives a zeroed array that lasts as long as the job, or NULL if the job has failed for memory.
void *level_allocate(level_job *job, size_t count, size_t size);

/// Has a tree deleted with the job. NULL, given or returned, means that memory ran out.
cJSON *level_keep(level_job *job, cJSON *tree);

/// This is a sim_map_match for items whose first member is their name.
bool level_has_name(const void *item, const void *name);

/// Puts an item in a map, or fails for memory.
bool level_remember(level_job *job, sim_map *map, uint64_t key, void *item);

#endif
