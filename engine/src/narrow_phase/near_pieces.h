/// Goes through the pairs of pieces of two bodies that may touch while both move. Each piece of the smaller body, the
/// guest, is looked up in the tree of the larger, the host.
#ifndef ORRERY_NARROW_PHASE_NEAR_PIECES_H
#define ORRERY_NARROW_PHASE_NEAR_PIECES_H

#include "world/feature.h"

/// A body, and how it may move: it may stop anywhere on the way.
typedef struct orr_moving_body {
    uint32_t slot;
    orr_shape_proxy proxy;
    orr_vec2 move;
    float turn;
} orr_moving_body;

typedef struct orr_near_pieces {
    const orr_world *world;
    orr_moving_body host, guest; ///< The moves and the guest's proxy are in the host's frame.
    float margin;
    uint32_t next_guest; ///< The guest's piece after the one that is being looked up.
    uint32_t first_node; ///< The caller may raise this, if it knows that the host's earlier nodes are not near.
    uint32_t cursor;
    orr_aabb region;
} orr_near_pieces;

/// Neither body may be the walls.
orr_near_pieces orr_near_pieces_of(const orr_world *world, const orr_moving_body *a, const orr_moving_body *b,
                                   float margin);

/// Gives the feature of another pair whose shapes collide, in no particular order. @return False at the end.
bool orr_next_near_pieces(orr_near_pieces *near, uint32_t *feature);

#endif
