/// These functions make random commands for the world `main`, dense enough that bodies meet, cross sensors, break links
/// and are edited meanwhile. Some of them fail, as by naming a body that is gone.
#ifndef ORRERY_TESTS_PROTOCOL_RANDOM_SCRIPT_H
#define ORRERY_TESTS_PROTOCOL_RANDOM_SCRIPT_H

#include "client.h"

typedef struct command_text {
    char text[400];
} command_text;

/// Adds a sensor, a ramp, a paddle and some bodies of any shape.
void populate(client *self, uint32_t *seed);

/// Gives a command that may be in a batch, about the entities that a `snapshot` reply lists.
command_text random_edit(uint32_t *seed, const cJSON *snapshot);

/// Sends one edit, step, batch, mark or reset.
void send_random_command(client *self, uint32_t *seed);

#endif
