/// Writes and reads the member `players` of a saved scene.
#ifndef ORRERY_PROTOCOL_SCENE_SCENE_PLAYERS_H
#define ORRERY_PROTOCOL_SCENE_SCENE_PLAYERS_H

#include "schema/schema.h"

/// It writes nothing if there are no players.
void proto_scene_players_write(proto_json *out, const sim_players *players);

/// Adds the players in a list, which may be NULL, to a world that has none. It makes no `join` edit.
bool proto_scene_players_read(sim_world *world, const cJSON *list, sim_error *error);

#endif
