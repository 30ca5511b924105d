/// Merges the pieces of many tiles into few shapes.
#ifndef ORRERY_LEVELS_GEOMETRY_MERGE_H
#define ORRERY_LEVELS_GEOMETRY_MERGE_H

#include "geometry/outlines.h"

typedef ARRAY_OF(level_piece) level_pieces;

/// Appends a piece, or lengthens the last one if both are rectangles in one row.
bool level_pieces_add(level_job *job, level_pieces *pieces, level_piece piece);

/// A merger hands out shapes that the engine takes, and that together cover what the pieces do.
typedef struct level_merger {
    level_job *job;
    transform to_metres; ///< It only scales and moves.
    void (*take)(void *context, const level_shape *shape);
    void *context;
} level_merger;

/// It uses up the pieces, which stay the caller's to free.
void level_merge(const level_merger *merger, level_pieces *pieces);

#endif
