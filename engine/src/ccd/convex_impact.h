/// The time of impact of two convex pieces that move and turn, where at least one is a dynamic shape.
#ifndef ORRERY_CCD_CONVEX_IMPACT_H
#define ORRERY_CCD_CONVEX_IMPACT_H

#include "ccd/time_of_impact.h"

/// This is as orr_circle_time_of_impact, for any other pair.
bool orr_convex_time_of_impact(const orr_step *step, uint32_t a, uint32_t b, uint32_t feature, float now,
                               orr_toi_event *impact);

/// Finds all that touches at an impact along its normal. The bodies must not have been redirected since it was found.
orr_impact_site orr_convex_site_of(const orr_step *step, const orr_toi_event *impact);

#endif
