/// The ways to build one flat surface. It lies along y = 0 of the case's frame, and is solid below.
#ifndef ORRERY_TESTS_FLOORS_H
#define ORRERY_TESTS_FLOORS_H

#include "figures.h"

typedef enum floor_kind {
    FLOOR_SLAB,
    FLOOR_TILES,
    FLOOR_OVERLAPPING, ///< Each tile reaches a fifth of the way into both its neighbours.
    FLOOR_COMPOUND,    ///< One body, with a box for each tile.
    FLOOR_SEGMENTS,
    FLOOR_CHAIN,
    FLOOR_CONCAVE, ///< One polygon, whose underside is a zigzag.
    FLOOR_WEDGES,  ///< Each tile is two triangles, one of which meets the surface only at a corner.
    FLOOR_BRICKS,  ///< Two courses of tiles.
    FLOOR_BOUND,   ///< The world's bottom wall. It is drawn only in a level frame.
    FLOOR_KINDS,
} floor_kind;

enum {
    ANY_FLOOR = ONLY(FLOOR_KINDS) - 1,
    BODY_FLOORS = ONLY(FLOOR_BOUND) - 1,
    SEAMED_FLOORS = BODY_FLOORS & ~ONLY(FLOOR_SLAB),
    LEDGE_FLOORS = ONLY(FLOOR_WEDGES) - 1, ///< These have no upward face below the surface.
};

typedef struct floor_plan {
    floor_kind kind;
    double left, pitch, thickness;
    int tiles;
    const int *order; ///< In which the tiles are added. A chain or polygon is reversed unless tile 0 is first.
    bool laid_last;   ///< Whether place_on_floor gives the floor the higher ids.
    orr_body_def def; ///< Each body of the floor has its type, velocity, material and height. It starts static.
} floor_plan;

/// Draws a floor that covers at least `from` to `to`, with a seam at `seam`.
floor_plan draw_floor(uint32_t kinds, double from, double to, double seam);
double right_end_of(const floor_plan *plan);
void lay_floor(orr_world *world, const floor_plan *plan);

/// Lays the floor and places a body, in the order that the plan gives.
orr_body_id place_on_floor(orr_world *world, const floor_plan *plan, orr_body_def def);

/// The same, for bodies that are placed as by place_all.
void place_all_on_floor(orr_world *world, const floor_plan *plan, const orr_body_def *defs, int count,
                        orr_body_id *ids);

#endif
