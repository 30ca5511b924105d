/// These functions fill a new world from a scene.
#ifndef ORRERY_PROTOCOL_COMMANDS_SCENE_BUILD_H
#define ORRERY_PROTOCOL_COMMANDS_SCENE_BUILD_H

#include "hub/world.h"

// After a failure of any of these, the world is fit only to be freed.

/// Builds from what a command gives: a built-in scene's name, a saved scene, or a list of commands.
bool proto_scene_build(proto_world *world, const cJSON *scene, sim_error *error);

bool proto_scene_build_named(proto_world *world, const char *name, sim_error *error);

/// Builds from a file's text: a script, a saved scene, or the reply to `save`. The line where it fails goes to `line`.
bool proto_scene_build_file(proto_world *world, const char *bytes, size_t size, sim_error *error, uint64_t *line);

#endif
