/// Decodes the tiles of a layer: a list, or base64 that may be compressed.
#ifndef ORRERY_LEVELS_FORMATS_TILE_DATA_H
#define ORRERY_LEVELS_FORMATS_TILE_DATA_H

#include "base/job.h"

/// Gives the `count` global tile ids in `holder`, which is the layer or one of its chunks, or else NULL. It inflates no
/// more than those.
const uint32_t *level_tile_data_read(level_job *job, const cJSON *layer, const cJSON *holder, uint64_t count);

#endif
