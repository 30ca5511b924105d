/// Filling a new world from a scene.
#ifndef ORRERY_PROTOCOL_SCENES_H
#define ORRERY_PROTOCOL_SCENES_H

#include "world.h"

/// Builds the built-in scene of this name. After a failure the world is fit only to be freed.
bool scene_build(world *home, const char *name, fault *why);

/// Runs a script's commands up to the first that fails, whose line goes to `line`.
bool scene_run_script(world *home, const char *script, size_t size, const proto_limits *limits, fault *why,
                      uint64_t *line);

#endif
