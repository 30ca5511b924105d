/// Writes and reads the member `rules` of a saved scene.
#ifndef ORRERY_PROTOCOL_SCENE_SCENE_RULES_H
#define ORRERY_PROTOCOL_SCENE_SCENE_RULES_H

#include "schema/schema.h"

/// It writes nothing in a world without rules.
void proto_scene_rules_write(proto_json *out, const sim_rules *rules);

/// Gives a world that has no rules these settings, and the rules in `saved`, which may be NULL. It calls no handler.
bool proto_scene_rules_read(sim_world *world, sim_rules_settings settings, const cJSON *saved, sim_error *error);

#endif
