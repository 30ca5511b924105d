/// Makes the table that a script gives a command into the JSON that a client would have sent.
#ifndef ORRERY_PROTOCOL_RULES_COMMAND_TREE_H
#define ORRERY_PROTOCOL_RULES_COMMAND_TREE_H

#include "commands/commands.h"

/// Mends what Lua cannot say, such as an empty list, by the command's fields. It refuses what no client could send, and
/// the fields that rules may not use.
bool proto_command_tree_adapt(const proto_command *row, cJSON *tree, sim_error *error);

#endif
