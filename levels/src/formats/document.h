/// A document is a map, a tileset or a template as a tree in the form of Tiled's JSON, whichever format its file has.
/// Where that was XML, numbers are text. A list of tiles is always text too, as in CSV.
#ifndef ORRERY_LEVELS_FORMATS_DOCUMENT_H
#define ORRERY_LEVELS_FORMATS_DOCUMENT_H

#include "base/job.h"
#include "simulation/base/error.h"

/// Gives a tree that lasts as long as the job, or NULL. `type` is "map", "tileset" or "template".
const cJSON *level_document_read(level_job *job, const level_file *file, const char *type);

/// Parses strict JSON. @return A tree for the caller to delete, or NULL with the error set.
cJSON *level_json_parse(const char *bytes, size_t size, sim_error *error);

// ---- Members. Each function takes a `node` that may be NULL. One that fails the job gives the default.

const cJSON *level_member(const cJSON *node, const char *name);

/// Gives "" if there is no such text.
const char *level_text(const cJSON *node, const char *name);

bool level_text_is(const cJSON *node, const char *name, const char *text);
bool level_flag(const cJSON *node, const char *name);

/// Gives the first entry of a list, or NULL.
const cJSON *level_first(level_job *job, const cJSON *node, const char *name);

/// Counts an entry and those after it.
size_t level_count(const cJSON *first);

/// Gives a coordinate, a size or an angle, which is 0 by default.
double level_real(level_job *job, const cJSON *node, const char *name);

/// Gives a whole number from `min` to `max`, which is 0 by default.
int64_t level_whole(level_job *job, const cJSON *node, const char *name, int64_t min, int64_t max);

#endif
