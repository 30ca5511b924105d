/// The scenarios of Box2D's ten benchmark scenes.
#ifndef ORRERY_BENCH_BOX2D_SCENARIOS_H
#define ORRERY_BENCH_BOX2D_SCENARIOS_H

#include "scenarios.h"

/// Each has one size, the number of its small bodies. The list ends with an entry whose name is NULL.
extern const scenario box2d_scenarios[];

/// Reads the name of one of these, or else does as find_scenario does.
const scenario *find_any_scenario(const char *text, uint32_t *size);

#endif
