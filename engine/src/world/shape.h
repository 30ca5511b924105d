/// What a shape of a body is made of and what it meets: its own values if it has them, or else the body's. `shape` is
/// the index that a piece has, which is 0 unless the body is a compound.
#ifndef ORRERY_WORLD_SHAPE_H
#define ORRERY_WORLD_SHAPE_H

#include "world/world.h"

/// Returns a material as orr_derived keeps it: on a dynamic body ORR_UNSET gives way to what it stands for.
static inline orr_material orr_resolve_material(orr_material given, bool dynamic) {
    if (dynamic && given.restitution == ORR_UNSET) given.restitution = 0.0f;
    if (dynamic && given.friction == ORR_UNSET) given.friction = ORR_FRICTION_DEFAULT;
    if (dynamic && given.rolling_resistance == ORR_UNSET) given.rolling_resistance = ORR_ROLLING_RESISTANCE_DEFAULT;
    return given;
}

static inline orr_material orr_material_of(const orr_world *world, uint32_t slot, uint32_t shape) {
    orr_material material = world->derived.material[slot];
    if (!(world->state.flags[slot] & BODY_OWN_MATERIALS)) return material;
    const orr_shape_def *def = &world->state.geometry[slot]->shapes[shape];
    if (def->own & ORR_OWN_RESTITUTION) material.restitution = def->restitution;
    if (def->own & ORR_OWN_FRICTION) material.friction = def->friction;
    if (def->own & ORR_OWN_ROLLING_RESISTANCE) material.rolling_resistance = def->rolling_resistance;
    if (def->own & ORR_OWN_SURFACE_SPEED) material.speed = def->surface_speed;
    return orr_resolve_material(material, !(world->state.flags[slot] & BODY_NON_DYNAMIC));
}

static inline orr_filter orr_filter_of(const orr_world *world, uint32_t slot, uint32_t shape) {
    const uint32_t flags = world->state.flags[slot];
    if (!(flags & BODY_FILTERED)) return (orr_filter){1, UINT32_MAX, 0, (flags & BODY_SENSOR) != 0, false};
    orr_filter filter = world->derived.filter[slot];
    if (!(flags & BODY_OWN_FILTERS)) return filter;
    const orr_shape_def *def = &world->state.geometry[slot]->shapes[shape];
    if (def->own & ORR_OWN_CATEGORY) filter.category = def->category;
    if (def->own & ORR_OWN_MASK) filter.mask = def->mask;
    if (def->own & ORR_OWN_GROUP) filter.group = def->group;
    if (def->own & ORR_OWN_SENSOR) filter.sensor = def->sensor;
    return filter;
}

/// Returns whether two shapes may meet by their groups and masks. It does not ask whether either is a sensor.
static inline bool orr_filters_match(orr_filter a, orr_filter b) {
    if (a.group == b.group && a.group != 0) return a.group > 0;
    return (a.category & b.mask) != 0 && (b.category & a.mask) != 0;
}

/// Returns the side on which a shape is solid, in the body's frame, or zero if it is solid all round.
static inline orr_vec2 orr_one_way_of(const orr_world *world, uint32_t slot, uint32_t shape) {
    if (!(world->state.flags[slot] & BODY_ONE_WAY_OR_CONVEYOR)) return (orr_vec2){0};
    const orr_shape_def *def = &world->state.geometry[slot]->shapes[shape];
    return def->own & ORR_OWN_ONE_WAY ? def->one_way : world->state.props[slot].one_way;
}

/// Returns the index that a host knows a piece's shape by. That is ORR_NO_SHAPE unless the body is a compound and has
/// such a piece. A removed body keeps its shapes for as long as its slot.
static inline int32_t orr_shape_index(const orr_world *world, uint32_t slot, uint32_t piece) {
    const orr_geometry *geometry = world->state.geometry[slot];
    return geometry->compound && piece < geometry->piece_count ? (int32_t)geometry->pieces[piece].shape : ORR_NO_SHAPE;
}

#endif
