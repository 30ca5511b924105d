/// The paths that bodies have taken, in bounded memory: as it fills, fewer ticks are sampled.
#ifndef ORRERY_SVG_TRAILS_H
#define ORRERY_SVG_TRAILS_H

#include <orrery/orrery.h>

typedef struct trail_point {
    orr_body_id body;
    uint64_t sample;
    orr_pos pos;
} trail_point;

/// The trails of the world and epoch that ticked last. The struct starts zeroed, and its owner frees `points`.
typedef struct trails {
    char world[65]; ///< The world's name, which is empty until a world has ticked.
    uint64_t epoch;
    uint64_t samples, stride;
    trail_point *points;
    size_t count;
} trails;

/// Samples the positions after a tick. @return False if memory ran out.
bool trails_add(trails *self, const char *world, uint64_t epoch, orr_world *engine);

/// Orders the points by body, and each body's by time.
void trails_sort(trails *self);

#endif
