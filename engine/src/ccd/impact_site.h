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

/// Returns the move of b relative to a over the rest of the substep.
static inline orr_pos orr_move_left(const orr_placed_pair *placed) {
    const int smaller = placed->slot[0] == 0 || placed->piece[1]->outer_radius <= placed->piece[0]->outer_radius;
    return pos_scale(orr_relative_vel_at(placed, placed->convex[smaller].centre), -(double)placed->instant.time);
}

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

#endif
