/// Gives bodies their geometries, and counts the references to each. Bodies that are alike share one if they were made
/// at about the same time. Nothing but the use of memory depends on which do.
#ifndef ORRERY_WORLD_GEOMETRY_STORE_H
#define ORRERY_WORLD_GEOMETRY_STORE_H

#include "world/world.h"

/// Where a body's geometry is to come from.
typedef struct orr_geometry_source {
    const orr_geometry *existing; ///< If this is NULL, the geometry must be built, and the rest says how.
    const orr_geometry *lender;
    orr_geometry_plan plan;
    uint32_t hash;
    size_t bytes;
} orr_geometry_source;

/// Checks the shapes of a def that orr_check_body has cleaned, unless they are those of `old`. That is the body's
/// geometry so far, or orr_point_geometry.
/// @return ORR_OK, ORR_BAD_VALUE or ORR_NEEDS_ROOM.
orr_status orr_find_geometry(orr_world *world, const orr_body_def *def, const orr_geometry *old,
                             orr_geometry_source *source);

/// Does the same for a geometry that is to be built even if there is one like it.
orr_status orr_plan_new_geometry(orr_world *world, const orr_body_def *def, const orr_geometry *old,
                                 orr_geometry_source *source);

/// Returns a new reference to the geometry of `def`. If that is to be built, `block` must fit `source->bytes`, and is
/// used up.
const orr_geometry *orr_take_geometry(orr_world *world, const orr_body_def *def, const orr_geometry_source *source,
                                      orr_spare_block *block);

const orr_geometry *orr_retain_geometry(const orr_geometry *geometry);
void orr_release_geometry(orr_world *world, const orr_geometry *geometry);

#endif
