/// Seeded random worlds and commands, for property tests.
#ifndef ORRERY_TESTS_RANDOM_WORLD_H
#define ORRERY_TESTS_RANDOM_WORLD_H

#include "worlds.h"

enum { REGION_SIDE = 8 }; ///< m. Random bodies are in a square of this side, from the origin.

/// Returns a static body of any shape. Its points are valid until the next call.
orr_body_def random_ground(rng *source);
/// Returns a dynamic circle, or now and then any other shape that can be dynamic.
orr_body_def random_ball(rng *source);

/// Returns a compound of a few shapes, some with values of their own. They are valid until the next call.
orr_body_def random_compound(rng *source, orr_body_type type);

/// The number of ways in which random_edit can change a def.
extern const uint32_t edit_kinds;
void random_edit(rng *source, uint32_t kind, orr_body_def *def);

/// Adds walls, static bodies, dynamic bodies and links.
void fill_at_random(orr_world *world, rng *source, int balls);

/// Makes one call of any kind that changes a world, but not a step. It may be one that is refused.
void random_command(orr_world *world, rng *source);

/// Fails the test on any status that a well-formed call could not get. Values that are allowed one by one may be
/// refused together, and a body may be gone.
#define attempt(world, call)                                                                                           \
    do {                                                                                                               \
        orr_status status;                                                                                             \
        ORR_WITH_ROOM(status, world, call);                                                                            \
        assert_true(status == ORR_OK || status == ORR_NOT_FOUND || status == ORR_BAD_VALUE);                           \
    } while (0)

#endif
