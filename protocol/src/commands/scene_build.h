/// Filling a new world from a scene.
#ifndef ORRERY_PROTOCOL_SCENES_H
#define ORRERY_PROTOCOL_SCENES_H

#include "hub/world.h"

// After a failure of any of these, the world is fit only to be freed.

/// From what a command gives: a built-in scene's name, a saved scene, or a list of commands.
bool scene_build(world *home, const cJSON *scene, fault *why);

bool scene_build_named(world *home, const char *name, fault *why);

/// From a file's text: a script, a saved scene, or the reply to `save`. The line where it fails goes to `line`.
bool scene_build_file(world *home, const char *bytes, size_t size, fault *why, uint64_t *line);

#endif
