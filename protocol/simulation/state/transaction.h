/// Changes to a world that apply whole or not at all. The engine keeps a journal of its part; this one has the labels.
/// Undoing costs as much as the changes did, whatever the size of the world, and needs no memory.
#ifndef ORRERY_PROTOCOL_EDIT_H
#define ORRERY_PROTOCOL_EDIT_H

#include "simulation/base/array.h"
#include "simulation/base/error.h"
#include "simulation/state/metadata.h"

struct world;

typedef struct journal_entry {
    thing kind;
    uint64_t id;
    label *before; ///< NULL if it had none.
} journal_entry;

typedef struct journal {
    LIST_OF(journal_entry) entries;
    bool changed;        ///< A batch may only read.
    bool gave_owner;     ///< Whether the sender's client has come to own something.
    budget *account;     ///< Of the player whose edit it is, or NULL.
    size_t released;     ///< What that account gets back if the edit is kept.
    size_t change_count; ///< This and the rest: as they were when the edit began.
    double history;
    bool paused, settings_changed;
} journal;

bool edit_begin(struct world *home, fault *why);

/// Has the rest of the edit refused if it takes this account further past its limit. NULL is allowed.
void edit_bind_account(struct world *home, budget *account);

/// Whether the edit has changed anything so far.
bool edit_has_effect(const struct world *home);

/// Keeps the changes, or takes them back. @return `keep`.
bool edit_end(struct world *home, bool keep);

/// Takes the status of an engine call. If that is ORR_OK, forgets whatever the call removed; else says why not.
bool edit_took(struct world *home, orr_status status, fault *why);

/// Turns a status other than ORR_OK into a fault. @return Whether it was ORR_OK.
bool engine_agreed(const struct world *home, orr_status status, fault *why);

/// Gives a thing these traits, whose texts are copied. Refuses a name that another has.
bool edit_set_traits(struct world *home, thing kind, uint64_t id, const traits *given, fault *why);

bool edit_remove(struct world *home, thing kind, uint64_t id, fault *why);

/// The body leaves with `vel`, or with its own if that is NULL.
bool edit_release(struct world *home, orr_grab_id id, const orr_vec2 *vel, fault *why);

/// Outside an edit: forgets whatever the latest tick removed.
void edit_note_removals(struct world *home);

#endif
