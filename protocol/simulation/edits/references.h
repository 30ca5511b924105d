/// Looks up the body, link or grab that a field names.
#ifndef ORRERY_SIMULATION_EDITS_REFERENCES_H
#define ORRERY_SIMULATION_EDITS_REFERENCES_H

#include "simulation/fields/fields.h"
#include "simulation/state/metadata.h"

/// Reads an id or a name into `id`. Fails if there is no such thing, or the reader's actor may not act on it.
bool proto_field_read_reference(field_reader *reader, const sim_field *self, sim_entity_kind kind, const cJSON *value,
                                uint64_t *id);

#endif
