/// The ten scenes of Box2D's benchmark (erincatto/box2d at 617d32ab), with its dimensions and materials. Each function
/// configures an empty world and fills it, and takes no notice of `size`. A scene's container is its first body.
#ifndef ORRERY_BENCH_BOX2D_SCENES_H
#define ORRERY_BENCH_BOX2D_SCENES_H

#include <orrery/orrery.h>

enum {
    LARGE_PYRAMID_BASE = 100,
    SMALL_PYRAMID_BASE = 10,
    PYRAMIDS_A_SIDE = 20,
    JOINT_GRID_SIDE = 100,
    RAIN_FLOORS = 5,
    RAGDOLLS_A_FLOOR = 200,
    // These are in metres, and reach to the middle of the walls.
    TUMBLER_HALF_SIDE = 10,
    WASHER_RADIUS = 17,
    SPINNER_RADIUS = 40,
    JUNKYARD_HALF_WIDTH = 80,
    COMPOUNDS_HALF_WIDTH = 40,
    RAIN_HALF_WIDTH = 125,
    RAIN_FLOOR_PITCH = 45,
};

orr_status build_tumbler(orr_world *world, uint32_t size);
orr_status build_large_pyramid(orr_world *world, uint32_t size);
orr_status build_many_pyramids(orr_world *world, uint32_t size);
orr_status build_washer(orr_world *world, uint32_t size);
orr_status build_compounds(orr_world *world, uint32_t size);
orr_status build_junkyard(orr_world *world, uint32_t size);
orr_status build_rain(orr_world *world, uint32_t size);
orr_status build_spinner(orr_world *world, uint32_t size);
orr_status build_joint_grid(orr_world *world, uint32_t size);

/// The boxes start asleep. No def says that, so this steps the world until they are, and then launches the block.
/// @return ORR_CONFLICT if they stay awake.
orr_status build_smash(orr_world *world, uint32_t size);

/// Returns the middle of the base of one of many_pyramids' pyramids, in the order in which they are built.
orr_pos small_pyramid_foot(uint32_t index);

/// Returns where junkyard's pusher is after a tick, counted from 1.
orr_pos junkyard_pusher_path(long tick);

#endif
