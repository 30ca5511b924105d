/// What a body's properties_record has no room for: its group, inertia, centre of mass, holes and shapes.
#ifndef ORRERY_SAVE_SHAPE_RECORDS_H
#define ORRERY_SAVE_SHAPE_RECORDS_H

#include "save/stream.h"
#include "world/world.h"

static inline bool orr_has_shape_records(const orr_world *world, uint32_t slot) {
    const orr_body_props *props = &world->state.props[slot];
    const orr_geometry *geometry = world->state.geometry[slot];
    return props->group != 0 || props->inertia != 0.0f || geometry->compound || geometry->has_center_of_mass ||
           geometry->shapes->hole_count > 0;
}

/// Hashes or writes a body's shapes_record, and all that follows it. The stream is passed by value, so that the
/// caller's can live in registers.
orr_stream orr_transfer_shapes(orr_stream stream, const orr_world *world, uint32_t slot);

/// Reads the points of `def`, which has been made from a properties_record, from `points`; and its shapes_record from
/// `shapes`, unless that is NULL. They are copied to scratch memory, since the bytes may be unaligned. This checks only
/// that the counts fit the bytes.
orr_status orr_read_shapes(orr_world *world, orr_stream *points, orr_stream *shapes, orr_body_def *def);

#endif
