/// The time of impact of two convex pieces that move and turn, where at least one is a dynamic shape.
#ifndef ORRERY_CCD_CONVEX_IMPACT_H
#define ORRERY_CCD_CONVEX_IMPACT_H

#include "ccd/time_of_impact.h"

/// This is as orr_circle_time_of_impact, for any other pair. For ORR_ANY_FEATURE, it writes how many pairs of pieces it
/// swept to `sweeps`.
bool orr_convex_time_of_impact(const orr_step *step, uint32_t a, uint32_t b, uint32_t feature, float now,
                               orr_toi_event *impact, uint32_t *sweeps);

typedef void orr_feature_visitor(void *context, uint32_t feature);

/// Visits the features of two bodies that may touch at `now`, and if `moving` from then until the substep ends.
void orr_visit_features(const orr_step *step, uint32_t a, uint32_t b, float now, bool moving,
                        orr_feature_visitor *visit, void *context);

/// Finds when the core of a dynamic piece runs into a piece that is not dynamic. Neither body may be the walls.
bool orr_core_time_of_impact(const orr_step *step, uint32_t a, uint32_t b, uint32_t feature, float now,
                             orr_toi_event *impact);

orr_impact_site orr_core_site_of(const orr_step *step, const orr_toi_event *impact);

#endif
