/// Where bodies have been, in bounded memory: as it fills, ticks are sampled more thinly.
#ifndef ORRERY_SERVER_TRAILS_H
#define ORRERY_SERVER_TRAILS_H

#include <orrery/orrery.h>

typedef struct trail_point {
    orr_body_id body;
    uint64_t sample;
    orr_pos pos;
} trail_point;

/// Those of the world and epoch that ticked last. It starts zeroed; free its `points` when done.
typedef struct trails {
    char world[65]; ///< Empty until one has ticked.
    uint64_t epoch;
    uint64_t samples, stride;
    trail_point *points;
    size_t count;
} trails;

/// @return False if memory ran out.
bool trails_add(trails *self, const char *world, uint64_t epoch, orr_world *engine);

/// Orders the points by body, and each body's by time.
void trails_sort(trails *self);

#endif
