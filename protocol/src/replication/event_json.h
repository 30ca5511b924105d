/// These functions write each event but `snapshot`. Each gives a message with one reference, or NULL if memory ran out.
#ifndef ORRERY_PROTOCOL_REPLICATION_EVENT_JSON_H
#define ORRERY_PROTOCOL_REPLICATION_EVENT_JSON_H

#include "replication/publisher.h"

/// Opens a message with `event`, `world` and `tick`.
proto_json proto_event_begin(const sim_world *world, const char *name);

/// Opens a `world` event, with the members that each part of a lean one repeats. They must stay short.
proto_json proto_event_begin_world(const sim_world *world);

/// Writes a body's entry of `centers_of_mass`, if it has one. The first entry begins the list, unless it is `begun`.
void proto_event_write_centre(proto_json *out, const sim_world *world, orr_body_id id, bool *begun);

proto_message *proto_event_world(const sim_world *world);

/// The publisher's changes must be in order, with one entry for each entity.
proto_message *proto_event_change(const proto_publisher *publisher);

/// Makes a `collide`, `separate`, `sensor` or `break`.
proto_message *proto_event_of_engine(const sim_world *world, const orr_event *event);

proto_message *proto_event_sleep(const sim_world *world, bool asleep);
proto_message *proto_event_state(const sim_world *world, bool has_new_rules);
proto_message *proto_event_destroyed(const sim_world *world);

/// Makes a `join` or `leave`.
proto_message *proto_event_presence(const sim_world *world, const char *name, const proto_subscriber *who);

/// Makes a `player_join` or `player_leave`.
proto_message *proto_event_player(const sim_world *world, const sim_player *player, bool joined);

/// `id` is JSON text, or NULL.
proto_message *proto_event_failed(const sim_world *world, const char *id, const sim_error *error);

#endif
