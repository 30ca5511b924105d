/// Finds the pieces that share a vertex with a given piece. They are of the same body, or both of bodies that are not
/// dynamic.
#ifndef ORRERY_NARROW_PHASE_NEIGHBOURS_H
#define ORRERY_NARROW_PHASE_NEIGHBOURS_H

#include "narrow_phase/placed_pair.h"

typedef struct orr_neighbour {
    const orr_piece *piece;
    uint32_t slot;
    orr_pos nearest; ///< Its point that is nearest to the vertex, relative to that.
} orr_neighbour;

enum { ORR_NEIGHBOURS_KEPT = 3, ORR_VERTICES_KEPT = 64 };

typedef struct orr_neighbourhood {
    const orr_vertex *vertex;
    uint32_t slot, count;
    orr_neighbour at[ORR_NEIGHBOURS_KEPT];
} orr_neighbourhood;

/// The vertices that were last asked about at one instant. Many bodies lie on one tile.
struct orr_neighbour_memo {
    uint64_t in_use; ///< A bit for each neighbourhood that is valid.
    orr_neighbourhood at[ORR_VERTICES_KEPT];
};

/// `proxy` is that of the neighbour's body, and `vertex` is in the world.
typedef void orr_neighbour_visitor(void *context, const orr_neighbour *neighbour, const orr_shape_proxy *proxy,
                                   orr_pos vertex);

/// Visits the neighbours at a vertex of one side of a pair, in no particular order. It uses the pair's memo, if any.
void orr_visit_neighbours(const orr_placed_pair *pair, int side, uint32_t vertex, orr_neighbour_visitor *visit,
                          void *context);

#endif
