/// Characters. Each is a dynamic body that cannot turn and has no friction, so the solver gives it its weight, its
/// pushes and its bounces as for any other. These passes add the rest: a motor in place of friction, and the two moves
/// that no rigid body makes, up onto a step and down onto ground that has fallen away.
#ifndef ORRERY_CHARACTERS_CHARACTERS_H
#define ORRERY_CHARACTERS_CHARACTERS_H

#include "solver/solver.h"

/// Lists the step's walkers, with what each stands on and the steps in its way. It comes before the prediction. In the
/// world, it may only rebuild the BVH.
orr_pass_result orr_plan_characters(orr_world *world, orr_step *step);

/// Takes the friction out of their contacts, and notes what the motors need to know of those.
void orr_prepare_characters(orr_step *step, const orr_constraint_graph *graph);

/// Measures how far each lags its drive, before this substep's forces and warm start have disturbed any velocity.
void orr_measure_lag(orr_step *step);

/// Applies the motors. The contacts must have been warm started.
void orr_drive_characters(orr_step *step);

/// Finds what each stands on after the substeps, and sets it down there. In the world, it only enlarges their AABBs.
orr_pass_result orr_settle_characters(orr_world *world, orr_step *step, const orr_constraint_graph *graph);

/// Writes their footing to the state, and keeps awake those that walk. It follows orr_update_sleep_timers.
void orr_commit_characters(orr_world *world, const orr_step *step);

// ---- What the passes share

#define FOR_WALKERS(each)                                                                                              \
    for (orr_walker *each = step->walkers.at; (each) < step->walkers.at + step->walkers.count; (each)++)

/// One side of a contact, as the character on that side feels it.
typedef struct orr_felt_contact {
    orr_walker *walker;
    uint32_t other;
    orr_vec2 normal; ///< Toward the character.
    orr_manifold_pack *pack;
    uint32_t lane;
} orr_felt_contact;

/// Finds another side of a contact that is a walker's. `*cursor` starts at 0. @return False at the end.
bool orr_next_felt_contact(const orr_step *step, const orr_constraint_graph *graph, uint32_t *cursor,
                           orr_felt_contact *felt);

/// Returns the velocity of a surface at `arm` from its body's centre of mass.
static inline orr_vec2 orr_surface_vel(orr_vec2 vel, float spin, orr_vec2 arm, orr_vec2 normal, float belt_speed) {
    return vec_add(vec_add(vel, vec_scale(vec_perp(arm), spin)), vec_scale(orr_right_of(normal), belt_speed));
}

/// Returns the vector from the centre of mass of a walker's ground to its foot, as both have moved so far.
static inline orr_vec2 orr_arm_to_foot(const orr_step *step, const orr_walker *walker) {
    return vec_add(walker->arm, vec_sub(step->delta[walker->slot].delta_pos, step->delta[walker->ground].delta_pos));
}

/// Returns the present velocity of what a walker's speed is relative to.
static inline orr_vec2 orr_ground_vel_of(const orr_step *step, const orr_walker *walker) {
    if (!walker->on_ground) return walker->ground_vel;
    const orr_velocity *ground = &step->velocity[walker->ground];
    return orr_surface_vel(ground->vel, ground->spin, orr_arm_to_foot(step, walker), walker->normal,
                           walker->belt_speed);
}

#endif
