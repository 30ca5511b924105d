/// The smallest machine that is worth stepping: a cart on a track, with a pole that falls and swings round.
#ifndef ORRERY_BENCH_CART_POLE_H
#define ORRERY_BENCH_CART_POLE_H

#include "scenarios.h"

/// Adds `size` of them, far apart.
orr_status build_cart_poles(orr_world *world, uint32_t size);

/// Keeps the widest gap in the first one's hinge, in mm.
orr_status measure_cart_poles(orr_world *world, uint32_t size, quality *result);

#endif
