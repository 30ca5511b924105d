/// A saved scene is a world as readable JSON, with the solver's memory beside it. The format is in
/// docs/scene-format.md.
#ifndef ORRERY_PROTOCOL_SCENE_SCENE_H
#define ORRERY_PROTOCOL_SCENE_SCENE_H

#include "schema/schema.h"

#define SCENE_FORMAT "orrery-scene"
enum { SCENE_VERSION = 1 };

/// This says whether grabs and temporary bodies keep their clients, as in a log, or belong to nobody.
typedef enum ownership { WITHOUT_OWNERS, WITH_OWNERS } ownership;

/// These fields of a sim_body_spec are all that `get` gives, and more. A link needs no more.
extern const sim_field proto_saved_body_fields[];

/// These are the fields of an orr_progress that count ids.
extern const sim_field proto_last_id_fields[];

/// Refuses an object that is not of this `format`, or whose `version` is above `newest`.
bool proto_check_format(const cJSON *object, const char *format, unsigned newest, sim_error *error);

/// It reads only the world's state and options.
void proto_scene_write(proto_json *out, const char *key, const sim_world *world, ownership owners);

/// Fills an empty world, and sets its `inexact`. After a failure it is fit only to be freed.
bool proto_scene_read(sim_world *world, const cJSON *scene, ownership owners, sim_error *error);

#endif
