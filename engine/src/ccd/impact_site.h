/// Where the impact of two shapes takes place. A flat face may land on several pieces at once, of one body or of
/// several static ones. They take one impulse together, as one piece would.
#ifndef ORRERY_CCD_IMPACT_SITE_H
#define ORRERY_CCD_IMPACT_SITE_H

#include "ccd/time_of_impact.h"
#include "narrow_phase/placed_pair.h"

/// One pair of pieces that takes part in an impact.
typedef struct orr_site_part {
    uint32_t a, b, feature;
    float sign;      ///< It turns the impact's normal into one from `a` to `b`.
    float low, high; ///< Where it touches, along the tangent from the middle of the site.
} orr_site_part;

enum { ORR_SITE_PARTS_MAX = 32 };

/// The first parts in the order of contacts. Any more still widen the site.
typedef struct orr_site_parts {
    uint32_t count;
    orr_site_part at[ORR_SITE_PARTS_MAX];
} orr_site_parts;

/// Finds the manifold of a pair that is being swept, and the `move` of b relative to a that it allows for.
orr_manifold orr_swept_manifold(const orr_placed_pair *placed, orr_pos *move);

static inline double orr_approach_at(const orr_placed_pair *placed, const orr_manifold *manifold, int end) {
    const orr_pos point = pos_add(manifold->on_a, orr_toward_end(manifold, end));
    return -pos_dot(orr_relative_vel_at(placed, point), manifold->normal);
}

/// Returns the site of an impact of two pieces, as if they were alone.
orr_impact_site orr_site_of_manifold(const orr_placed_pair *placed, const orr_manifold *manifold);

/// Returns the whole site of an impact that is no circle pair's, and lists its parts.
orr_impact_site orr_convex_site_of(const orr_step *step, const orr_toi_event *impact, orr_site_parts *parts);

/// Writes the fraction of an impulse that each part bears, if it acts at `centre` along the tangent.
void orr_share_impulse(const orr_site_parts *parts, float centre, float *shares);

/// A kinematic body that turns sweeps its surface along an arc, while the other goes on in a straight line. This
/// returns how fast they must part at an impact to be no nearer when the substep ends. `apart` is from the centre of a
/// to b's.
static inline float orr_turning_lead(const orr_step *step, const orr_toi_event *impact, orr_vec2 apart) {
    const uint32_t carrier = orr_is_dynamic(step->world, impact->a) ? impact->b : impact->a;
    const uint32_t flags = step->world->state.flags[carrier];
    if (!(flags & ORR_BODY_KINEMATIC) || !(flags & BODY_NON_CIRCULAR)) return 0.0f;
    const float spin = step->velocity[carrier].spin;
    const orr_vec2 vel = vec_sub(step->velocity[impact->b].vel, step->velocity[impact->a].vel);
    const float curvature = 2.0f * spin * vec_cross(impact->normal, vel) - spin * spin * vec_dot(impact->normal, apart);
    return maxf(0.5f * curvature * impact->time, 0.0f);
}

#endif
