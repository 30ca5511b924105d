/// The time of impact (TOI) of two bodies that keep their velocities for the rest of the substep, and what it does. An
/// approach that the soft solver can handle is no impact.
#ifndef ORRERY_CCD_TIME_OF_IMPACT_H
#define ORRERY_CCD_TIME_OF_IMPACT_H

#include "ccd/ccd.h"
#include "narrow_phase/circle_pair.h"

#define ORR_ANY_FEATURE UINT32_MAX

/// Sweeps a circle pair with a < b from `now` on. If there is an impact, fills in all of it but the stamps.
bool orr_circle_time_of_impact(const orr_step *step, uint32_t a, uint32_t b, uint32_t feature, float now,
                               orr_toi_event *impact);

/// Impacts are in order of time, then of bodies and feature.
static inline bool orr_impact_before(const orr_toi_event *x, const orr_toi_event *y) {
    if (x->time != y->time) return x->time < y->time;
    if (x->a != y->a) return x->a < y->a;
    return x->b != y->b ? x->b < y->b : x->feature < y->feature;
}

/// Returns the speed of approach that rounding alone can give a pair.
static inline float orr_speed_noise(const orr_step *step, uint32_t a, uint32_t b) {
    const orr_vec2 one = step->velocity[a].vel;
    const orr_vec2 other = step->velocity[b].vel;
    return 1e-4f + 1e-6f * (fabsf(one.x) + fabsf(one.y) + fabsf(other.x) + fabsf(other.y));
}

/// Where an impact is: at a point, or along a flat stretch that reaches `half_width` to each side of it.
typedef struct orr_impact_site {
    orr_arms arms;
    float half_width;
} orr_impact_site;

/// What an impact is to do.
typedef struct orr_impact_response {
    orr_impact_site site;
    orr_material material;
    float approach;          ///< The speed of approach of the bodies' straight paths.
    float speed;             ///< The true speed of approach at that instant, corrected for their acceleration.
    float restitution_speed; ///< The speed that they are to separate at; 0 if they do not bounce.
} orr_impact_response;

orr_impact_response orr_compute_response(const orr_step *step, const orr_toi_event *impact, orr_impact_site site);

#endif
