/// A feature id names a pair of convex pieces, one of each body of a contact. The walls are a body of four pieces.
#ifndef ORRERY_WORLD_FEATURE_H
#define ORRERY_WORLD_FEATURE_H

#include "geometry/walls.h"
#include "world/body.h"

typedef struct orr_piece_indices {
    uint32_t a, b;
} orr_piece_indices;

static inline uint32_t orr_feature_of(const orr_world *world, uint32_t a, uint32_t b, orr_piece_indices pieces) {
    return a == 0 ? pieces.b * ORR_WALL_COUNT + pieces.a : pieces.a * world->state.geometry[b]->piece_count + pieces.b;
}

/// An index is out of range if the feature is from before a body was given other shapes.
static inline orr_piece_indices orr_pieces_in(const orr_world *world, uint32_t a, uint32_t b, uint32_t feature) {
    if (a == 0) return (orr_piece_indices){feature % ORR_WALL_COUNT, feature / ORR_WALL_COUNT};
    if (feature == 0) return (orr_piece_indices){0, 0};
    const uint32_t count = world->state.geometry[b]->piece_count;
    return (orr_piece_indices){feature / count, feature % count};
}

/// Returns the index of the shape that a piece belongs to. That of a wall is 0.
static inline uint32_t orr_shape_of_piece(const orr_world *world, uint32_t slot, uint32_t piece) {
    return slot == 0 ? 0 : world->state.geometry[slot]->pieces[piece].shape;
}

#endif
