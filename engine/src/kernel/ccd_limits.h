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

/// Returns the least relative speed at which two dynamic bodies of a crowd can have an impact, given their spins. It
/// may be negative. The fields of `a` and `b` are those of an orr_extent.
ORR_INLINE wide slowest_impact(wide_record a, wide_record b, wide spin_a, wide spin_b, float inv_h) {
    return ccd_limits(wide_min(a.y, b.y), wide_of(0.0f) > 0.0f).move * inv_h - wide_abs(spin_a) * a.z -
           wide_abs(spin_b) * b.z;
}

#endif
