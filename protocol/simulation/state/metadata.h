/// What the protocol knows of a body, link or grab that the engine does not.
#ifndef ORRERY_PROTOCOL_LABELS_H
#define ORRERY_PROTOCOL_LABELS_H

#include "simulation/base/budget.h"
#include "simulation/base/hash_map.h"

/// The kinds of thing in a world that have ids.
typedef enum thing { BODY, LINK, GRAB, THING_KINDS } thing;

extern const char *const thing_names[THING_KINDS];   ///< "body", "link", "grab".
extern const char *const thing_plurals[THING_KINDS]; ///< "bodies", "links", "grabs".
extern const char *const last_id_names[THING_KINDS]; ///< "last_body", "last_link", "last_grab".

/// The counter of the ids that have been given to things of a kind.
uint64_t *last_id_of(orr_progress *progress, thing kind);

/// All zero for most things, which then take no memory here.
typedef struct traits {
    const char *name; ///< Or NULL.
    const char *data; ///< JSON text, or NULL.
    uint64_t owner;   ///< The client whose leaving ends it, or 0.
    uint64_t player;  ///< The one whose body it is, or 0.
    bool locked;
    bool massless;   ///< Static because it was given a mass of 0, so that a mass makes it dynamic again.
    budget *account; ///< That of the player who caused it, or NULL. It is not saved.
    uint32_t weight; ///< About how much memory the thing takes in the engine, for that account.
} traits;

/// Never changed once made, so a world, its journal and its mark can share one.
typedef struct label {
    _Atomic uint32_t references;
    uint32_t size;
    thing kind;
    uint64_t id;
    traits traits;
    char text[]; ///< What `name` and `data` point into.
} label;

typedef struct labels {
    table by_id[THING_KINDS], by_name[THING_KINDS];
} labels;

bool traits_are_blank(const traits *self);
bool traits_are_equal(const traits *left, const traits *right);

/// What a label is charged to its account.
size_t label_charge(const label *self);

/// Copies the texts. @return A label with one reference, or NULL.
label *label_create(budget *memory, thing kind, uint64_t id, const traits *given);
void label_release(budget *memory, label *self);

/// Makes room for one more label of a kind. The tables count against `memory` even past its limit, since a copy that
/// must not fail needs them too.
bool labels_reserve(labels *self, thing kind, budget *memory);

/// The memory of the tables alone.
size_t labels_table_bytes(const labels *self);

/// Takes over a reference. There must be room, and no label with the same id or name.
void labels_attach(labels *self, label *added);

/// Takes out a thing's label, and hands over its reference. @return NULL if it has none.
label *labels_detach(labels *self, thing kind, uint64_t id);

traits labels_traits(const labels *self, thing kind, uint64_t id);

/// The id of the thing with this name, or 0.
uint64_t labels_named(const labels *self, thing kind, const char *name);

/// Fills `copy`, which starts zeroed, with the same labels. On failure it is left empty.
bool labels_copy(labels *copy, const labels *self, budget *memory);

/// Whether both hold the very same labels.
bool labels_are_shared(const labels *left, const labels *right);

/// Puts the equal label from `pool` in the place of one of these, or adds that one to the pool, which holds a reference
/// to each. If memory runs out the label stays unshared.
void labels_intern(labels *self, label *own, table *pool, budget *memory);

/// Makes every thing belong to no client. After a failure they are fit only to be freed.
bool labels_disown(labels *self, budget *memory);

void labels_free(labels *self, budget *memory);

#endif
