/// Converts between JSON and the values of rules (rules/value.h).
#ifndef ORRERY_PROTOCOL_VALUES_VALUES_H
#define ORRERY_PROTOCOL_VALUES_VALUES_H

#include "simulation/state/state.h"
#include "json/json.h"

#include <rules/value.h>

// ---- From JSON (from_json.c)

/// A whole number becomes an integer, and a list of two numbers a vector.
void proto_value_write(rules_writer *out, const cJSON *json);

/// Does the same for JSON text that this program wrote.
void proto_value_write_json(rules_writer *out, const char *json);

/// Writes a string that may have PROTO_NUL in it.
void proto_value_write_string(rules_writer *out, const char *text);

// ---- To JSON (to_json.c)

/// Gives a value as a tree that points into its bytes. A table whose keys are 1 to n is a list, and any other is an
/// object. An integer beyond 2^53 is infinite, as in a command, or else the nearest number.
/// @return One block, which the caller gives to free and never to cJSON_Delete; or NULL.
cJSON *proto_value_tree(rules_span value, bool is_command);

/// Gives a world's `state`, which may be empty.
rules_span proto_state_value(const sim_rules *rules);

/// Writes the member `state`.
void proto_state_write(proto_json *out, const sim_world *world);

#endif
