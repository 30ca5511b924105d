/// The functions that the files of this folder share.
#ifndef ORRERY_CCD_TOI_SOLVER_H
#define ORRERY_CCD_TOI_SOLVER_H

#include "ccd/time_of_impact.h"

static inline uint32_t orr_stamp_of(const orr_step *step, const orr_ccd *ccd, uint32_t slot) {
    const orr_fast_body *fast = orr_fast_body_of(step, ccd, slot);
    return fast ? fast->stamp : 0;
}

/// Changes a body's velocity at `time`, and moves the start of its path so that it is still where it was then.
static inline void orr_redirect(orr_step *step, uint32_t slot, orr_vec2 vel_change, float spin_change, float time) {
    step->velocity[slot].all += (orr_quad){vel_change.x, vel_change.y, spin_change, -spin_change * time};
    step->delta[slot].all += (orr_quad){-vel_change.x * time, -vel_change.y * time, vel_change.x, vel_change.y};
}

/// Queues the impacts in this substep of the fast bodies, and of the contacts that the solver left to CCD.
void orr_queue_first_impacts(orr_world *world, orr_step *step, const orr_constraint_graph *graph, orr_ccd *ccd);

/// Enlarges a fast body's AABB over the rest of its path, so that the searches of other bodies find it.
void orr_enlarge_aabb_for_path(orr_world *world, const orr_step *step, uint32_t slot, float now);

/// Queues every impact on the rest of a fast body's path.
void orr_queue_impacts_of(orr_step *step, orr_ccd *ccd, uint32_t slot, float now);

/// The queue must have capacity. Impacts come out in order of time, then of bodies and feature, whenever they were
/// found.
void orr_queue_impact(orr_ccd *ccd, orr_toi_event impact);
orr_toi_event orr_next_impact(orr_ccd *ccd);

/// The normal impulse of an impact, and how far along the tangent from the middle of its site that acts.
typedef struct orr_blow {
    float impulse, centre;
} orr_blow;

/// Applies the impulses of an impact.
orr_blow orr_apply_impact(orr_step *step, const orr_toi_event *impact, const orr_impact_response *response);

/// Stops the dynamic bodies of an impact for the rest of the substep, where they are or on what carries them. It sets
/// `redirected` for a and for b if that changes the body's path.
void orr_freeze_pair(orr_step *step, orr_ccd *ccd, const orr_toi_event *impact, const orr_impact_response *response,
                     bool *redirected);

#endif
