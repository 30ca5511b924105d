/// Finds when two bodies, going on as they are for the rest of the substep, meet too hard for the soft solver.
#ifndef ORRERY_SWEEP_H
#define ORRERY_SWEEP_H

#include "pairing.h"

#define ORR_ANY_FEATURE UINT32_MAX

/// Sweeps a pair with a < b from `now` on. If there is an impact, fills in all of it but the stamps.
bool orr_sweep(const orr_world *world, uint32_t a, uint32_t b, uint32_t feature, float now, orr_impact *impact);

/// How two bodies meet.
typedef struct orr_blow {
    orr_arms arms;
    orr_surface surface;
    float approach; ///< Of their straight paths.
    float speed;    ///< The true speed of approach at that instant, with the curve of a fall.
    float rebound;  ///< The speed that they part at; 0 if they do not bounce.
} orr_blow;

orr_blow orr_judge_blow(const orr_world *world, const orr_pairing *pair, const orr_impact *impact);

#endif
