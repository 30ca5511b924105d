/// Questions about the body in a slot.
#ifndef ORRERY_WORLD_BODY_H
#define ORRERY_WORLD_BODY_H

#include "world/world.h"

static inline bool orr_is_gone(const orr_world *world, uint32_t slot) {
    return (world->flags[slot] & ORR_BODY_GONE) != 0;
}

static inline bool orr_is_dynamic(const orr_world *world, uint32_t slot) {
    return (world->flags[slot] & BODY_FIXED) == 0;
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
    return !vec_is_zero(motion->vel) || motion->spin != 0.0f || world->traits[slot].goal_ticks > 0;
}

static inline const orr_frame *orr_frame_of(const orr_world *world, uint32_t slot) {
    return world->flags[slot] & BODY_SHAPED ? world->outline[slot]->frame : orr_point_outline.frame;
}

/// The radius of a circle about the centre of mass that holds the body.
static inline float orr_outer_radius(const orr_world *world, uint32_t slot) {
    return world->outer_radius[slot];
}

/// The radius of a circle that the body holds.
static inline float orr_inner_radius(const orr_world *world, uint32_t slot) {
    return world->flags[slot] & BODY_SHAPED ? orr_frame_of(world, slot)->core_radius : world->bulk[slot].radius;
}

/// How far a solid body may stray from its box in a tick.
static inline float orr_slack_of(const orr_world *world, uint32_t slot) {
    return minf(0.4f * orr_inner_radius(world, slot), ORR_SLACK_MAX);
}

/// From a body's origin to its centre of mass, between ticks.
static inline orr_pos orr_arm_of(const orr_world *world, uint32_t slot) {
    return world->flags[slot] & BODY_LOPSIDED ? pos_turn(orr_frame_of(world, slot)->centre, world->turn[slot])
                                              : (orr_pos){0};
}

static inline orr_pos orr_centre_of(const orr_world *world, uint32_t slot) {
    return pos_add(world->pos[slot], orr_arm_of(world, slot));
}

/// A body's shape where it stands between ticks.
static inline orr_figure orr_figure_of(const orr_world *world, uint32_t slot) {
    const bool shaped = world->flags[slot] & BODY_SHAPED;
    return (orr_figure){shaped ? world->outline[slot] : &orr_point_outline, world->bulk[slot].radius, world->pos[slot],
                        shaped ? world->turn[slot] : (orr_turn){1.0, 0.0}};
}

/// Brings what follows from a shape's angle up to date.
static inline void orr_face(orr_world *world, uint32_t slot) {
    const orr_turn turn = world->turn[slot] = orr_turn_by((double)world->motion[slot].angle);
    world->stance[slot].turn = (orr_vec2){(float)turn.cos, (float)turn.sin};
}

/// Within this distance an attractor's pull falls off toward its centre.
static inline float orr_attraction_core(const orr_world *world, uint32_t slot) {
    return maxf(orr_inner_radius(world, slot), 0.01f);
}

static inline orr_squad *orr_squads(const orr_world *world) {
    return (orr_squad *)world->squad_room;
}

static inline bool orr_filters_agree(const orr_world *world, uint32_t a, uint32_t b) {
    const orr_traits *one = &world->traits[a];
    const orr_traits *other = &world->traits[b];
    return (one->category & other->mask) != 0 && (other->category & one->mask) != 0;
}

/// Lists a body for the next roll call to look at, without asking for one.
static inline void orr_list_changed(orr_world *world, uint32_t slot) {
    if (slot >= world->roster.known_slots || (world->noted[slot] & NOTED_CHANGED)) return;
    world->noted[slot] |= NOTED_CHANGED;
    world->changed[world->roster.changed_count++] = slot;
}

static inline void orr_note_links_changed(orr_world *world) {
    world->roster.stale = world->roster.links_stale = true;
}

/// Tells the roster that a body has woken, fallen asleep or become another kind of body.
static inline void orr_note_body_changed(orr_world *world, uint32_t slot) {
    orr_list_changed(world, slot);
    world->roster.stale = true;
    if (world->flags[slot] & BODY_LINKED) world->roster.links_stale = true;
}

/// Has the next roll call start from nothing.
void orr_reset_roster(orr_world *world);

/// Whether two bodies collide, by their types, filters and links.
bool orr_bodies_meet(const orr_world *world, uint32_t a, uint32_t b);

#endif
