/// The `solver` section of a saved scene holds the engine's own bytes, in base64.
#ifndef ORRERY_PROTOCOL_SCENE_SCENE_SOLVER_H
#define ORRERY_PROTOCOL_SCENE_SCENE_SOLVER_H

#include "json/json.h"

#include <orrery/orrery.h>

typedef struct solver_section {
    orr_world *engine;   ///< It is NULL if the section is of no use. It is the caller's to destroy.
    const char *inexact; ///< It says why that engine would not go on bit for bit as the saved one would, or is NULL.
} solver_section;

/// `solver` may be NULL. @return False if memory ran out.
bool proto_scene_solver_read(const cJSON *solver, const orr_world_def *def, solver_section *section);

void proto_scene_solver_write(proto_json *out, const orr_world *engine);

#endif
