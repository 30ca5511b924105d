/// Accessors for the body in a slot, between ticks.
#ifndef ORRERY_WORLD_BODY_H
#define ORRERY_WORLD_BODY_H

#include "geometry/distance.h"
#include "world/shape.h"

static inline bool orr_is_gone(const orr_world *world, uint32_t slot) {
    return (world->state.flags[slot] & ORR_BODY_GONE) != 0;
}

static inline bool orr_is_dynamic(const orr_world *world, uint32_t slot) {
    return (world->state.flags[slot] & BODY_NON_DYNAMIC) == 0;
}

static inline bool orr_is_asleep(const orr_world *world, uint32_t slot) {
    return (world->state.flags[slot] & ORR_BODY_ASLEEP) != 0;
}

/// A body is awake if it is dynamic and not asleep, or kinematic and on the move.
static inline bool orr_is_awake(const orr_world *world, uint32_t slot) {
    const uint32_t flags = world->state.flags[slot];
    if (flags & (ORR_BODY_GONE | ORR_BODY_STATIC | ORR_BODY_ASLEEP)) return false;
    if (!(flags & ORR_BODY_KINEMATIC)) return true;
    const orr_motion *motion = &world->state.motion[slot];
    return !vec_is_zero(motion->vel) || motion->spin != 0.0f || world->state.props[slot].goal_ticks > 0;
}

/// Returns the velocity with which a body begins a tick of `dt`. A kinematic body's goal decides that.
static inline orr_vec2 orr_starting_vel(const orr_world *world, uint32_t slot, float dt) {
    const orr_body_props *def = &world->state.props[slot];
    if (!(world->state.flags[slot] & ORR_BODY_KINEMATIC) || def->goal_ticks == 0) return world->state.motion[slot].vel;
    const orr_pos way = pos_sub(def->goal, world->state.pos[slot]);
    return vec_limit(vec_of(pos_scale(way, 1.0 / ((double)dt * def->goal_ticks))), ORR_SPEED_MAX);
}

static inline const orr_mass_data *orr_mass_data_of(const orr_world *world, uint32_t slot) {
    return world->state.flags[slot] & BODY_NON_CIRCULAR ? world->state.geometry[slot]->mass_data
                                                        : orr_point_geometry.mass_data;
}

static inline float orr_outer_radius(const orr_world *world, uint32_t slot) {
    return world->derived.outer_radius[slot];
}

/// Returns the radius of the core circle, which lies wholly inside the body.
static inline float orr_inner_radius(const orr_world *world, uint32_t slot) {
    return world->state.flags[slot] & BODY_NON_CIRCULAR ? orr_mass_data_of(world, slot)->core_radius
                                                        : world->derived.solver_mass[slot].radius;
}

/// Returns how far a solid body may stray from its AABB in a tick.
static inline float orr_drift_of(const orr_world *world, uint32_t slot) {
    return minf(0.4f * orr_inner_radius(world, slot), ORR_DRIFT_MAX);
}

/// Returns the vector from a body's origin to its centre of mass.
static inline orr_pos orr_centre_offset(const orr_world *world, uint32_t slot) {
    return world->state.flags[slot] & BODY_OFF_CENTRE
               ? pos_rotate(orr_mass_data_of(world, slot)->centre, world->derived.rot[slot])
               : (orr_pos){0};
}

static inline orr_pos orr_centre_of(const orr_world *world, uint32_t slot) {
    return pos_add(world->state.pos[slot], orr_centre_offset(world, slot));
}

/// Returns a body's shape where it stands between ticks.
static inline orr_shape_proxy orr_proxy_of(const orr_world *world, uint32_t slot) {
    const bool non_circular = world->state.flags[slot] & BODY_NON_CIRCULAR;
    return (orr_shape_proxy){non_circular ? world->state.geometry[slot] : &orr_point_geometry,
                             world->derived.solver_mass[slot].radius, world->state.pos[slot],
                             non_circular ? world->derived.rot[slot] : (orr_rot){1.0, 0.0}};
}

/// Brings a non-circular body's rotation up to date with its angle.
static inline void orr_update_rotation(orr_world *world, uint32_t slot) {
    const orr_rot rot = world->derived.rot[slot] = orr_make_rot((double)world->state.motion[slot].angle);
    world->derived.pose[slot] = (orr_pose){{(float)rot.cos, (float)rot.sin}, vec_of(orr_centre_offset(world, slot))};
}

/// Returns the distance within which an attractor's pull falls off toward its centre.
static inline float orr_attraction_core(const orr_world *world, uint32_t slot) {
    return maxf(orr_inner_radius(world, slot), 0.01f);
}

static inline orr_body_pack *orr_body_packs(const orr_world *world) {
    return (orr_body_pack *)world->awake_set.body_pack_storage;
}

/// Returns whether two bodies are wholly in one negative group, and so never meet.
static inline bool orr_are_aloof(const orr_world *world, uint32_t a, uint32_t b) {
    const orr_filter *filter = world->derived.filter;
    return (filter[a].group == filter[b].group) & filter[a].is_aloof & filter[b].is_aloof;
}

/// Returns whether two bodies may meet by their groups and masks. If either has BODY_OWN_FILTERS they may, and each
/// pair of their shapes decides.
static inline bool orr_masks_match(const orr_world *world, uint32_t a, uint32_t b) {
    return ((world->state.flags[a] | world->state.flags[b]) & BODY_OWN_FILTERS) ||
           orr_filters_match(orr_filter_of(world, a, 0), orr_filter_of(world, b, 0));
}

/// Lists a body for the awake set's next update to look at, without asking for an update.
static inline void orr_list_changed(orr_world *world, uint32_t slot) {
    if (slot >= world->awake_set.known_slots || (world->awake_set.marks[slot] & MARK_CHANGED)) return;
    world->awake_set.marks[slot] |= MARK_CHANGED;
    world->awake_set.changed[world->awake_set.changed_count++] = slot;
}

static inline void orr_note_links_changed(orr_world *world) {
    world->awake_set.stale = world->awake_set.links_stale = true;
}

/// Tells the awake set that a body has woken, fallen asleep or become another kind of body.
static inline void orr_note_body_changed(orr_world *world, uint32_t slot) {
    orr_list_changed(world, slot);
    world->awake_set.stale = true;
    if (world->state.flags[slot] & BODY_LINKED) world->awake_set.links_stale = true;
}

static inline void orr_update_removed_bit(orr_world *world, uint32_t slot) {
    uint64_t *word = &world->derived.removed_bits[slot / 64];
    *word = (*word & ~((uint64_t)1 << slot % 64)) | (uint64_t)orr_is_gone(world, slot) << slot % 64;
}

/// Returns the slot of a body, or 0 if it does not exist.
uint32_t orr_slot_of(const orr_world *world, orr_body_id id);

/// Appends a slot, for which there must be capacity. It holds a default body with no derived data yet.
uint32_t orr_append_slot(orr_world *world, orr_body_id id);

/// Computes all that follows from a body's state and the settings, and gives the BVH its new AABB.
void orr_update_derived(orr_world *world, uint32_t slot);

/// These loop over the slots of some of the awake bodies of `world`, or of all, in order.
#define FOR_SOME_AWAKE(slot, first, last)                                                                              \
    for (uint32_t *next_ = world->awake_set.slots + (first), *end_ = world->awake_set.slots + (last), slot;            \
         next_ < end_ && (slot = *next_, true); next_++)
#define FOR_AWAKE(slot) FOR_SOME_AWAKE(slot, 0, world->awake_set.count)

/// This loops over the bodies in the body packs from `first` up to `last`.
#define FOR_PACKED_BODIES(slot) FOR_SOME_AWAKE(slot, 8 * (size_t)first, minu(8 * last, world->awake_set.count))

#endif
