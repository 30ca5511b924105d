/// Checks and converts one JSON value, by the type of its field.
#ifndef ORRERY_PROTOCOL_SCHEMA_FIELD_VALUES_H
#define ORRERY_PROTOCOL_SCHEMA_FIELD_VALUES_H

#include "simulation/fields/fields.h"

/// `value` is not null.
bool proto_field_read_value(field_reader *reader, const sim_field *self, const cJSON *value, void *member);

#endif
