/// These functions write entities without their defaults, as lean subscribers are sent them.
#ifndef ORRERY_PROTOCOL_REPLICATION_LEAN_FIELDS_H
#define ORRERY_PROTOCOL_REPLICATION_LEAN_FIELDS_H

#include "schema/schema.h"

/// This visitor acts as proto_field_write, but leaves the defaults out of `shapes` and `character`.
bool proto_lean_field_write(void *out, const sim_field *field, sim_values value);

/// Visits the fields of an entity that are not at their defaults. The entity must exist.
void proto_lean_entity_visit(const sim_world *world, sim_entity_kind kind, uint64_t id, sim_field_visitor *visit,
                             void *context);

#endif
