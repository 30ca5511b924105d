/// Changes to a world that apply whole or not at all. The engine keeps a journal of its part; this one has the labels.
/// Undoing costs as much as the changes did, whatever the size of the world, and needs no memory.
#ifndef ORRERY_SIMULATION_STATE_TRANSACTION_H
#define ORRERY_SIMULATION_STATE_TRANSACTION_H

#include "simulation/base/array.h"
#include "simulation/base/error.h"
#include "simulation/state/metadata.h"

struct proto_world;

typedef struct journal_entry {
    sim_entity_kind kind;
    uint64_t id;
    sim_metadata_entry *before; ///< NULL if it had none.
} journal_entry;

typedef struct sim_transaction {
    ARRAY_OF(journal_entry) entries;
    bool changed;        ///< A batch may only read.
    bool gave_owner;     ///< Whether the sender's client has come to own something.
    sim_budget *account; ///< Of the player whose edit it is, or NULL.
    size_t released;     ///< What that account gets back if the edit is kept.
    size_t change_count; ///< This and the rest: as they were when the edit began.
    double history;
    bool paused, settings_changed;
} sim_transaction;

bool sim_edit_begin(struct proto_world *world, sim_error *error);

/// Has the rest of the edit refused if it takes this account further past its limit. NULL is allowed.
void sim_edit_bind_account(struct proto_world *world, sim_budget *account);

/// Whether the edit has changed anything so far.
bool sim_edit_has_effect(const struct proto_world *world);

/// Keeps the changes, or takes them back. @return `keep`.
bool sim_edit_end(struct proto_world *world, bool keep);

/// Takes the status of an engine call. If that is ORR_OK, forgets whatever the call removed; else says why not.
bool sim_edit_took(struct proto_world *world, orr_status status, sim_error *error);

/// Turns a status other than ORR_OK into a fault. @return Whether it was ORR_OK.
bool sim_engine_agreed(const struct proto_world *world, orr_status status, sim_error *error);

/// Gives a thing these traits, whose texts are copied. Refuses a name that another has.
bool sim_edit_set_traits(struct proto_world *world, sim_entity_kind kind, uint64_t id, const sim_metadata *given,
                         sim_error *error);

bool sim_edit_remove(struct proto_world *world, sim_entity_kind kind, uint64_t id, sim_error *error);

/// The body leaves with `vel`, or with its own if that is NULL.
bool sim_edit_release(struct proto_world *world, orr_grab_id id, const orr_vec2 *vel, sim_error *error);

/// Outside an edit: forgets whatever the latest tick removed.
void sim_edit_note_removals(struct proto_world *world);

#endif
