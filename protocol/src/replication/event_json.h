/// The text of each event but `snapshot`. Each function gives a message with one reference, or NULL if memory ran out.
#ifndef ORRERY_PROTOCOL_EVENTS_H
#define ORRERY_PROTOCOL_EVENTS_H

#include "hub/world.h"
#include "output/message.h"

/// Opens a message with `event`, `world` and `tick`.
json_out event_begin(const world *home, const char *name);

proto_message *event_world(const world *home);

/// Of the audience's changes, which are in order and have one entry for each thing.
proto_message *event_change(const world *home);

/// `collide`, `separate`, `sensor` or `break`.
proto_message *event_happening(const world *home, const orr_event *event);

proto_message *event_sleep(const world *home, bool asleep);
proto_message *event_destroyed(const world *home);
proto_message *event_message(const world *home, sender who, const char *data);

/// `join` or `leave`.
proto_message *event_presence(const world *home, const char *name, sender who);

proto_message *event_failed(const world *home, const cJSON *id, const fault *why);

#endif
