/// The ragdoll of Box2D's benchmark, without the springs in its joints, which Orrery's hinges do not have.
#ifndef ORRERY_BENCH_RAGDOLL_H
#define ORRERY_BENCH_RAGDOLL_H

#include "builder.h"

enum { RAGDOLL_BONES = 11 };
#define RAGDOLL_FRICTION 0.2f

/// Adds one that stands at `feet`. Its shapes are of `group`, which is negative so that they do not meet.
void build_ragdoll(builder *scene, orr_pos feet, int32_t group);

#endif
