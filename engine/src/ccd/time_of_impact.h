/// The time of impact (TOI) of a circle and another body that keep their velocities for the rest of the substep. An
/// approach that the soft solver can handle is no impact.
#ifndef ORRERY_CCD_TIME_OF_IMPACT_H
#define ORRERY_CCD_TIME_OF_IMPACT_H

#include "ccd/ccd.h"
#include "narrow_phase/circle_pair.h"

#define ORR_ANY_FEATURE UINT32_MAX

/// Sweeps a pair with a < b from `now` on. If there is an impact, fills in all of it but the stamps.
bool orr_time_of_impact(const orr_step *step, uint32_t a, uint32_t b, uint32_t feature, float now,
                        orr_toi_event *impact);

/// Returns whether a pair can be skipped: their outer circles are too far apart to touch in time, or they are two
/// circles that are moving apart. This spares most sweeps.
static inline bool orr_cannot_hit(const orr_step *step, uint32_t a, uint32_t b, float now) {
    const orr_world *world = step->world;
    if (a == 0) return false;
    const orr_pos vel = pos_sub(pos_of(step->velocity[b].vel), pos_of(step->velocity[a].vel));
    const orr_pos apart = pos_sub(orr_centre_at(step, b, now), orr_centre_at(step, a, now));
    const double closing = -pos_dot(apart, vel);
    const double touch_distance = (double)(orr_outer_radius(world, a) + orr_outer_radius(world, b)) + 1.1e-3;
    if (closing < 0.0 && !((world->state.flags[a] | world->state.flags[b]) & BODY_NON_CIRCULAR)) return true;
    return pos_dot(apart, apart) + 2.0 * maxd(closing, 0.0) * (double)now > touch_distance * touch_distance;
}

/// What an impact is to do.
typedef struct orr_impact_response {
    orr_arms arms;
    orr_material material;
    float approach;          ///< The speed of approach of the bodies' straight paths.
    float speed;             ///< The true speed of approach at that instant, corrected for their acceleration.
    float restitution_speed; ///< The speed that they are to separate at; 0 if they do not bounce.
} orr_impact_response;

orr_impact_response orr_compute_response(const orr_step *step, const orr_circle_pair *pair,
                                         const orr_toi_event *impact);

#endif
