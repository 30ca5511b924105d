/// What the handlers of several commands have in common.
#ifndef ORRERY_SIMULATION_EDITS_HANDLERS_H
#define ORRERY_SIMULATION_EDITS_HANDLERS_H

#include "commands/commands.h"
#include "simulation/fields/entities.h"

/// The arguments of a command that is about one body or one link. The other is 0.
typedef struct body_or_link {
    orr_body_id body;
    orr_link_id link;
} body_or_link;

extern const sim_field proto_body_or_link_fields[];
bool proto_check_body_or_link(proto_call *self);

/// About how much memory the engine takes for a thing with so many points, with its share of a tick's working memory.
uint32_t sim_entity_weight(sim_entity_kind kind, uint32_t point_count);

/// Refuses to go on to this item of a batch or a list, if the sender's `command_ms` have been used.
bool proto_call_has_time(proto_call *self, size_t index);

/// Refuses `count` more things than the world, or the sender's account, may hold. Grabs have the same limit as links.
bool proto_call_has_room(const proto_call *self, sim_entity_kind kind, size_t count);

/// Gives a new thing its traits, notes it for subscribers, and writes its id to the reply.
bool proto_call_added(proto_call *self, sim_entity_kind kind, uint64_t id, const sim_metadata *given,
                      uint32_t point_count, const char *key);

/// Has `add_entry` add each entry of `list` and write its id. The call must give none of `single_fields`.
bool proto_call_add_list(proto_call *self, sim_entity_kind kind, const cJSON *list, const sim_field *single_fields,
                         bool (*add_entry)(proto_call *self, const cJSON *entry));

/// Writes `inexact` if the world was read from a saved scene and will not go on bit for bit as the saved one would.
void proto_call_write_exactness(const proto_call *self);

/// Finds the bodies in a region. The ids last as long as the call.
bool proto_call_query(proto_call *self, const orr_query *query, sim_body_list *found);

#endif
