/// Looks up the body, link or grab that a field names.
#ifndef ORRERY_PROTOCOL_FIELD_REFERENCES_H
#define ORRERY_PROTOCOL_FIELD_REFERENCES_H

#include "simulation/fields/fields.h"
#include "simulation/state/metadata.h"

/// Reads an id or a name into `id`. Fails if there is no such thing, or the reader's actor may not act on it.
bool field_read_reference(field_reader *reader, const field *self, thing kind, const cJSON *value, uint64_t *id);

#endif
