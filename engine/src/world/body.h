/// Questions about the body in a slot.
#ifndef ORRERY_WORLD_BODY_H
#define ORRERY_WORLD_BODY_H

#include "world/world.h"

static inline bool orr_is_gone(const orr_world *world, uint32_t slot) {
    return (world->flags[slot] & ORR_BODY_GONE) != 0;
}

static inline bool orr_is_dynamic(const orr_world *world, uint32_t slot) {
    return (world->flags[slot] & BODY_NON_DYNAMIC) == 0;
}

static inline bool orr_is_asleep(const orr_world *world, uint32_t slot) {
    return (world->flags[slot] & ORR_BODY_ASLEEP) != 0;
}

/// Dynamic and not asleep, or kinematic and on the move.
static inline bool orr_is_awake(const orr_world *world, uint32_t slot) {
    const uint32_t flags = world->flags[slot];
    if (flags & (ORR_BODY_GONE | ORR_BODY_STATIC | ORR_BODY_ASLEEP)) return false;
    if (!(flags & ORR_BODY_KINEMATIC)) return true;
    const orr_motion *motion = &world->motion[slot];
    return !vec_is_zero(motion->vel) || motion->spin != 0.0f || world->props[slot].goal_ticks > 0;
}

static inline const orr_mass_data *orr_mass_data_of(const orr_world *world, uint32_t slot) {
    return world->flags[slot] & BODY_NON_CIRCULAR ? world->geometry[slot]->mass_data : orr_point_geometry.mass_data;
}

/// The radius of a circle about the centre of mass that holds the body.
static inline float orr_outer_radius(const orr_world *world, uint32_t slot) {
    return world->outer_radius[slot];
}

/// The radius of a circle that the body holds.
static inline float orr_inner_radius(const orr_world *world, uint32_t slot) {
    return world->flags[slot] & BODY_NON_CIRCULAR ? orr_mass_data_of(world, slot)->core_radius
                                                  : world->solver_mass[slot].radius;
}

/// How far a solid body may stray from its box in a tick.
static inline float orr_drift_of(const orr_world *world, uint32_t slot) {
    return minf(0.4f * orr_inner_radius(world, slot), ORR_DRIFT_MAX);
}

/// From a body's origin to its centre of mass, between ticks.
static inline orr_pos orr_centre_offset(const orr_world *world, uint32_t slot) {
    return world->flags[slot] & BODY_OFF_CENTRE ? pos_rotate(orr_mass_data_of(world, slot)->centre, world->rot[slot])
                                                : (orr_pos){0};
}

static inline orr_pos orr_centre_of(const orr_world *world, uint32_t slot) {
    return pos_add(world->pos[slot], orr_centre_offset(world, slot));
}

/// A body's shape where it stands between ticks.
static inline orr_shape_proxy orr_proxy_of(const orr_world *world, uint32_t slot) {
    const bool non_circular = world->flags[slot] & BODY_NON_CIRCULAR;
    return (orr_shape_proxy){non_circular ? world->geometry[slot] : &orr_point_geometry,
                             world->solver_mass[slot].radius, world->pos[slot],
                             non_circular ? world->rot[slot] : (orr_rot){1.0, 0.0}};
}

/// Brings what follows from a shape's angle up to date.
static inline void orr_update_rotation(orr_world *world, uint32_t slot) {
    const orr_rot rot = world->rot[slot] = orr_make_rot((double)world->motion[slot].angle);
    world->obb[slot].rot = (orr_vec2){(float)rot.cos, (float)rot.sin};
}

/// Within this distance an attractor's pull falls off toward its centre.
static inline float orr_attraction_core(const orr_world *world, uint32_t slot) {
    return maxf(orr_inner_radius(world, slot), 0.01f);
}

static inline orr_body_pack *orr_body_packs(const orr_world *world) {
    return (orr_body_pack *)world->body_pack_storage;
}

static inline bool orr_masks_match(const orr_world *world, uint32_t a, uint32_t b) {
    const orr_body_props *one = &world->props[a];
    const orr_body_props *other = &world->props[b];
    return (one->category & other->mask) != 0 && (other->category & one->mask) != 0;
}

/// Lists a body for the next roll call to look at, without asking for one.
static inline void orr_list_changed(orr_world *world, uint32_t slot) {
    if (slot >= world->awake_set.known_slots || (world->marks[slot] & MARK_CHANGED)) return;
    world->marks[slot] |= MARK_CHANGED;
    world->changed[world->awake_set.changed_count++] = slot;
}

static inline void orr_note_links_changed(orr_world *world) {
    world->awake_set.stale = world->awake_set.links_stale = true;
}

/// Tells the roster that a body has woken, fallen asleep or become another kind of body.
static inline void orr_note_body_changed(orr_world *world, uint32_t slot) {
    orr_list_changed(world, slot);
    world->awake_set.stale = true;
    if (world->flags[slot] & BODY_LINKED) world->awake_set.links_stale = true;
}

/// Has the next roll call start from nothing.
void orr_reset_awake_set(orr_world *world);

/// Whether two bodies collide, by their types, filters and links.
bool orr_should_collide(const orr_world *world, uint32_t a, uint32_t b);

#endif
