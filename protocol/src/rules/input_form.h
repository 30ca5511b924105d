/// An input form is a script's INPUT: the fields that a player's input may have, each a range or "boolean".
#ifndef ORRERY_PROTOCOL_RULES_INPUT_FORM_H
#define ORRERY_PROTOCOL_RULES_INPUT_FORM_H

#include "values/values.h"

/// Refuses an INPUT that is not such a form.
bool proto_input_form_check(const cJSON *form, sim_error *error);

/// Refuses an input, which is JSON text, that has other fields or types.
bool proto_input_check(const cJSON *form, const char *data, sim_error *error);

/// Writes the table `inputs`. `form` is NULL if the script has none. An input that was given under other rules may not
/// suit the form, and then its fields count as left out.
void proto_inputs_write(rules_writer *out, const cJSON *form, const sim_players *players);

#endif
