/// The built-in scenes that are too large to write out as command scripts. They are also the benchmark's scenes.
#ifndef ORRERY_SCENES_GENERATED_H
#define ORRERY_SCENES_GENERATED_H

#include <orrery/orrery.h>

typedef struct generated_scene {
    const char *name;
    const char *summary;
    uint32_t size; ///< The size that the built-in scene has: balls, or bodies along a side.
    /// Configures an empty world and fills it, growing it as needed. Turns off sleep.
    orr_status (*build)(orr_world *world, uint32_t size);
} generated_scene;

/// The list ends with an entry whose name is NULL.
extern const generated_scene generated_scenes[];

orr_status generate_pile(orr_world *world, uint32_t count);
orr_status generate_swarm(orr_world *world, uint32_t count);
orr_status generate_mixed(orr_world *world, uint32_t count);
orr_status generate_cloth(orr_world *world, uint32_t side);
orr_status generate_pyramid(orr_world *world, uint32_t base);

/// Builds the benchmark's rope: 50 rods, with a last particle `load` times as heavy as the others.
orr_status generate_loaded_rope(orr_world *world, uint32_t load);

#endif
