/// The setup that `serve`, `run` and `replay` share: the flags for a hub's limits, and creating the hub.
#ifndef ORRERY_SERVER_HUB_SETUP_H
#define ORRERY_SERVER_HUB_SETUP_H

#include "cli/flags.h"
#include "util/stderr_log.h"

#include <protocol/protocol.h>

/// Adds a flag for each limit that the hub enforces.
void hub_setup_add_limit_flags(flag_set *set, proto_limits *limits);

/// Makes a hub whose `main` starts as `scene`: a built-in's name, the path of a script, a saved scene or a Tiled
/// map, or NULL. It reads the rules from `def.rules_file`, if that is given.
/// @return NULL after printing the error.
proto_hub *hub_setup_create(proto_hub_def def, const char *scene, const char *kernel);

/// Logs what a world's rules have said. `world` may be NULL.
void hub_setup_log_rules(stderr_level level, const char *world, const char *text);

#endif
