/// The tolerances that several passes must agree on.
#ifndef ORRERY_CORE_CONSTANTS_H
#define ORRERY_CORE_CONSTANTS_H

#include "core/math.h"

#define ORR_LINK_FORCE_MAX 1e30f ///< N. The largest force that is stored for a link.
#define ORR_NEVER 1e30f          ///< A separation, bias or speed that is never reached.
#define ORR_PUSH_OUT_SPEED 2.0f  ///< m/s, the fastest that overlap is pushed apart or a rod is brought to length.
#define ORR_FAST_FRACTION                                                                                              \
    0.5f ///< CCD takes over from the solver when a body moves this fraction of the smaller radius in a substep.
#define ORR_FAST_MAX 0.05f ///< m. It also takes over at this distance.

// Softness alone would let a heavy body through a light one, so CCD stops them at some depth.
#define ORR_UNEQUAL_RATIO 4.0f     ///< Masses that differ by more than this ratio are unequal.
#define ORR_UNEQUAL_FRACTION 0.75f ///< Unequal circles are stopped at this fraction of the smaller radius.
#define ORR_CRUSHING_RATIO 200.0f  ///< Beyond this ratio, and against non-dynamic bodies, they stop at the core depth.
#define ORR_CORE_FRACTION 0.25f    ///< The core depth is this fraction of the radius.
#define ORR_CORE_MAX 0.02f         ///< m. The core depth is at most this.

/// Returns the depth at which CCD stops a body of this radius that is being crushed.
static inline float orr_core_depth(float radius) {
    return minf(ORR_CORE_FRACTION * radius, ORR_CORE_MAX);
}

/// Returns the distance in a substep beyond which a body of this radius is fast.
static inline float orr_fast_move(float radius) {
    return minf(ORR_FAST_FRACTION * radius, ORR_FAST_MAX);
}

#define ORR_SPECULATIVE_MARGIN                                                                                         \
    0.02f ///< m. Points of two shapes this near are contacts, even if nothing is expected to move.
#define ORR_IDLE_SEPARATION 1e4f    ///< m. A contact that is left out of a substep is taken to be this far apart.
#define ORR_LIVELY_RESTITUTION 0.5f ///< From this restitution on, CCD makes every bounce.

#define ORR_FIRM_MOVE 1e-3f ///< m. Outside a crowd, shapes that come together by this in a substep have an impact.
#define ORR_TOUCHING 1e-4f  ///< m. CCD takes shapes that are this near to touch.

/// m. Surfaces within this of each other count as one, and corners that overlap by less pass each other.
#define ORR_SLOP 1e-3f
#define ORR_EDGE_PREFERENCE                                                                                            \
    1e-4f ///< m. Of two edges that face each other, b's must be better by this, so that the choice does not flicker.

#endif
