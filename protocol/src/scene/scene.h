/// A world as a saved scene: readable JSON, and the solver's memory beside it. The format is in docs/scene-format.md.
#ifndef ORRERY_PROTOCOL_SAVED_H
#define ORRERY_PROTOCOL_SAVED_H

#include "simulation/fields/entities.h"

#define SCENE_FORMAT "orrery-scene"
enum { SCENE_VERSION = 1 };

/// Whether grabs and temporary bodies keep their clients, as in a log, or belong to nobody.
typedef enum ownership { WITHOUT_OWNERS, WITH_OWNERS } ownership;

extern const field saved_body_fields[]; ///< Of a body_spec: all that `get` gives, and more. A link needs no more.
extern const field last_id_fields[];    ///< Of an orr_progress.

/// Refuses an object that is not of this `format`, or whose `version` is above `newest`.
bool saved_check_format(const cJSON *object, const char *format, unsigned newest, fault *why);

/// Reads only the world's state, `history` and `capacity`.
void scene_write(json_out *out, const char *key, const world *home, ownership owners);

/// Fills an empty world, and sets its `inexact`. After a failure it is fit only to be freed.
bool scene_read(world *home, const cJSON *scene, ownership owners, fault *why);

#endif
