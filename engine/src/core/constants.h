/// The tolerances that several passes must agree on.
#ifndef ORRERY_CORE_CONSTANTS_H
#define ORRERY_CORE_CONSTANTS_H

#include "core/math.h"

#define ORR_LINK_FORCE_MAX 1e30f ///< Of a link's force.
#define ORR_NEVER 1e30f          ///< As a gap, bias or speed: one that is never reached.
#define ORR_PUSH_OUT_SPEED 2.0f  ///< m/s, the fastest that overlap is pushed apart or a rod is brought to length.
#define ORR_FAST_FRACTION                                                                                              \
    0.5f                   ///< A body is swept, not solved, if in a substep it moves this share of the smaller radius,
#define ORR_FAST_MAX 0.05f ///< or this many metres.

// Softness alone would let a heavy body through a light one, so past some depth they are stopped hard.
#define ORR_UNEQUAL_RATIO 4.0f     ///< Beyond this ratio of masses,
#define ORR_UNEQUAL_FRACTION 0.75f ///< at this share of the smaller radius.
#define ORR_CRUSHING_RATIO 200.0f  ///< Beyond this ratio, and against the ground,
#define ORR_CORE_FRACTION 0.25f    ///< at this share,
#define ORR_CORE_MAX 0.02f         ///< or this many metres.

/// The depth at which a body of this radius is stopped hard.
static inline float orr_core_depth(float radius) {
    return minf(ORR_CORE_FRACTION * radius, ORR_CORE_MAX);
}

/// A body of this radius that moves farther in a substep is fast.
static inline float orr_fast_move(float radius) {
    return minf(ORR_FAST_FRACTION * radius, ORR_FAST_MAX);
}

#define ORR_SPECULATIVE_MARGIN                                                                                         \
    0.02f                      ///< m. Points of two hulls this near are contacts, even if nothing is expected to move.
#define ORR_CLIPPING_MAX 5e-3f ///< m. Corners that overlap by no more than this may pass each other,
#define ORR_CLIPPING_FRACTION 0.1f ///< nor by more than this share of the radius inside a shape.
#define ORR_EDGE_PREFERENCE                                                                                            \
    1e-4f ///< m. Of two edges that face each other, b's must be better by this, lest the choice flicker.

#endif
