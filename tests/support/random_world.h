/// Seeded random worlds and commands, for property tests.
#ifndef ORRERY_TESTS_RANDOM_WORLD_H
#define ORRERY_TESTS_RANDOM_WORLD_H

#include "worlds.h"

enum { ROOM_SIDE = 8 }; ///< m. Random bodies are in a square of this side, from the origin.

/// Of any shape. Its points are valid until the next call.
orr_body_def random_ground(dice *source);
/// Dynamic: a circle, or now and then any other shape that can be.
orr_body_def random_ball(dice *source);

/// The number of ways in which random_edit can change a def.
extern const uint32_t edit_kinds;
void random_edit(dice *source, uint32_t kind, orr_body_def *def);

/// Walls, ground, balls and links.
void fill_at_random(orr_world *world, dice *source, int balls);

/// Makes one call of any kind that changes a world, but not a step. It may be one that is refused.
void random_command(orr_world *world, dice *source);

#endif
