/// The commands that wait for their `at_tick`. Those for tick T run just before the world goes from T to T + 1, in the
/// order they came.
#ifndef ORRERY_PROTOCOL_AGENDA_H
#define ORRERY_PROTOCOL_AGENDA_H

#include "simulation/base/array.h"
#include "simulation/base/budget.h"
#include "simulation/base/error.h"
#include "simulation/state/actor.h"

#include <protocol/protocol.h>

struct world;

typedef struct appointment {
    uint64_t tick;
    uint64_t ticket; ///< Its number in its world, from 1.
    sender who;
    cJSON *command;
    char *text;
    size_t bytes;    ///< Counted against the worlds' budget and `account`.
    budget *account; ///< May be NULL.
} appointment;

typedef struct agenda {
    LIST_OF(appointment) entries; ///< The last is the first to run.
    uint64_t last_ticket;
} agenda;

/// Takes over the request's JSON and text, and gives it the next ticket, unless it fails.
bool agenda_add(struct world *home, uint64_t tick, sender who, budget *account, proto_request *request, fault *why);

/// Which of the commands are meant: those with this ticket and of this player. A member that is 0 allows any.
typedef struct agenda_filter {
    uint64_t ticket, player;
} agenda_filter;

size_t agenda_count(const struct world *home, agenda_filter filter);

/// Writes a list with the `ticket`, sender and `command` of each, in the order they will run.
void agenda_write(json_out *out, const char *key, const struct world *home, agenda_filter filter);

/// Adds one from an object that has those members.
bool agenda_read(struct world *home, const cJSON *entry, fault *why);

/// UINT64_MAX if nothing waits.
uint64_t agenda_next_tick(const struct world *home);

/// The next one, if its tick has come; or else NULL.
const appointment *agenda_due(const struct world *home);

/// Ends the next one without running it.
void agenda_pop(struct world *home);

/// Runs what is due. The sender of a command that fails gets a `failed` event.
void agenda_run_due(struct world *home);

/// Fails those that wait. `reason` reads on from "because".
void agenda_cancel(struct world *home, agenda_filter filter, const char *reason);

void agenda_free(struct world *home);

#endif
