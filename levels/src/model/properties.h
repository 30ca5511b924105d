/// Custom properties, with their values as plain JSON.
#ifndef ORRERY_LEVELS_MODEL_PROPERTIES_H
#define ORRERY_LEVELS_MODEL_PROPERTIES_H

#include "base/job.h"

typedef struct level_property {
    const char *name;
    const cJSON *value;
} level_property;

/// They are in the order of their names, and last as long as the job.
typedef struct level_properties {
    const level_property *items;
    size_t count;
} level_properties;

/// Reads the member that holds properties: a list or, before Tiled 1.2, an object. It may be NULL.
level_properties level_properties_read(level_job *job, const cJSON *list);

/// Reads those of an object or a tile, and adds its class as the property `class`.
level_properties level_properties_with_class(level_job *job, const cJSON *node);

/// Gives the properties of both. Where they share a name, `own` wins.
level_properties level_properties_over(level_job *job, level_properties own, level_properties inherited);

/// Gives the value of the property with this name in any letter case. Gives NULL if there is none, or it is "".
const cJSON *level_property_value(level_properties properties, const char *name);

#endif
