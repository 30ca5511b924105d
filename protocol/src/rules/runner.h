/// The runner calls a world's rules for the simulation. It joins the sandbox (rules/rules.h) to the command table.
#ifndef ORRERY_PROTOCOL_RULES_RUNNER_H
#define ORRERY_PROTOCOL_RULES_RUNNER_H

#include "simulation/rules/calls.h"

extern const sim_runner proto_rules_runner;

#endif
