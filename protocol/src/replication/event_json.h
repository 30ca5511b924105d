/// The text of each event but `snapshot`. Each function gives a message with one reference, or NULL if memory ran out.
#ifndef ORRERY_PROTOCOL_REPLICATION_EVENT_JSON_H
#define ORRERY_PROTOCOL_REPLICATION_EVENT_JSON_H

#include "hub/world.h"
#include "output/message.h"

/// Opens a message with `event`, `world` and `tick`.
proto_json proto_event_begin(const proto_world *world, const char *name);

proto_message *proto_event_world(const proto_world *world);

/// Of the audience's changes, which are in order and have one entry for each thing.
proto_message *proto_event_change(const proto_world *world);

/// `collide`, `separate`, `sensor` or `break`.
proto_message *proto_event_of_engine(const proto_world *world, const orr_event *event);

proto_message *proto_event_sleep(const proto_world *world, bool asleep);
proto_message *proto_event_destroyed(const proto_world *world);
proto_message *proto_event_message(const proto_world *world, sim_actor actor, const char *data);

/// `join` or `leave`.
proto_message *proto_event_presence(const proto_world *world, const char *name, sim_actor actor);

proto_message *proto_event_failed(const proto_world *world, const cJSON *id, const sim_error *error);

#endif
