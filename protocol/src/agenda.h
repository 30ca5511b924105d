/// The commands that wait for their `at_tick`. Those for tick T run just before the world goes from T to T + 1, in the
/// order they came.
#ifndef ORRERY_PROTOCOL_AGENDA_H
#define ORRERY_PROTOCOL_AGENDA_H

#include "fault.h"
#include "list.h"
#include "sender.h"

#include <protocol/protocol.h>

struct world;

typedef struct appointment {
    uint64_t tick;
    sender who;
    cJSON *command;
    char *text;
    size_t bytes; ///< Counted against the budget.
} appointment;

typedef struct agenda {
    LIST_OF(appointment) entries; ///< The last is the first to run.
} agenda;

/// Takes over the request's JSON and text, unless it fails.
bool agenda_add(struct world *home, uint64_t tick, sender who, proto_request *request, fault *why);

/// Writes a list with the sender and `command` of each, in the order they will run.
void agenda_write(json_out *out, const struct world *home);

/// Adds one from an object that has those members.
bool agenda_read(struct world *home, const cJSON *entry, fault *why);

/// UINT64_MAX if nothing waits.
uint64_t agenda_next_tick(const struct world *home);

/// Runs what is due. The sender of a command that fails gets a `failed` event.
void agenda_run_due(struct world *home);

/// Fails all that waits. `reason` reads on from "because".
void agenda_cancel(struct world *home, const char *reason);

void agenda_free(struct world *home);

#endif
