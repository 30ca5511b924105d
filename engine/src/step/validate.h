/// A check of the whole world, for tests and fuzzers. It is not part of the public interface.
#ifndef ORRERY_STEP_VALIDATE_H
#define ORRERY_STEP_VALIDATE_H

#include <orrery/orrery.h>

/// Checks the invariants of the state and of each cache that is not stale. It may be called between any two public
/// calls, and writes only scratch memory. @return NULL, or a description of the first invariant that does not hold.
const char *orr_validate_world(orr_world *world);

#endif
