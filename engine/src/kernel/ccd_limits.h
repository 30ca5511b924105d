/// When CCD takes over from the solver, for two shapes that do not bounce.
#ifndef ORRERY_KERNEL_CCD_LIMITS_H
#define ORRERY_KERNEL_CCD_LIMITS_H

#include "core/constants.h"
#include "core/wide.h"

/// It is an impact if the shapes approach by more than `move` in a substep and would get deeper than `depth`, or if
/// they would get deeper than `crushing_depth` at any speed.
typedef struct wide_ccd_limits {
    wide move, depth, crushing_depth;
} wide_ccd_limits;

/// `size` is the smaller inner radius of the dynamic shapes, and `supported` tells whether only one is dynamic. A pair
/// that stays within these limits cannot get its centres past each other before the next tick's contact parts it.
ORR_INLINE wide_ccd_limits ccd_limits(wide size, wide_mask supported) {
    const wide core = wide_min(size * ORR_CORE_FRACTION, wide_of(ORR_CORE_MAX));
    return (wide_ccd_limits){wide_select(supported, wide_min(0.25f * size, wide_of(ORR_FAST_MAX)), 0.5f * size),
                             wide_select(supported, core, size),
                             wide_select(supported, 0.5f * size, wide_of(ORR_NEVER))};
}

#endif
