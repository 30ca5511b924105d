// The command table has the order in which `help` and the reference list the commands.
#include "commands/commands.h"

proto_command_sections proto_command_table = {
    proto_edit_commands,   proto_query_commands,  proto_world_commands,     proto_time_commands,
    proto_saving_commands, proto_expect_commands, proto_scheduled_commands, proto_subscribe_commands,
    proto_player_commands, proto_rules_commands,  proto_server_commands,    NULL,
};
