/// Sorts custom properties into the fields of a body or a shape, and its `data`.
#ifndef ORRERY_LEVELS_SCENE_FIELDS_H
#define ORRERY_LEVELS_SCENE_FIELDS_H

#include "model/properties.h"
#include "simulation/fields/fields.h"

/// Gives the fields of `table` that the properties set, as an object for the caller to delete; or NULL if the job has
/// failed. `kind` is the shape that they are for.
cJSON *level_fields_of(level_job *job, level_properties properties, const sim_field *table, orr_shape kind);

#endif
