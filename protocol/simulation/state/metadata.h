/// What the protocol knows of a body, link or grab that the engine does not.
#ifndef ORRERY_SIMULATION_STATE_METADATA_H
#define ORRERY_SIMULATION_STATE_METADATA_H

#include "simulation/base/budget.h"
#include "simulation/base/hash_map.h"

/// The kinds of thing in a world that have ids.
typedef enum sim_entity_kind { BODY, LINK, GRAB, ENTITY_KINDS } sim_entity_kind;

extern const char *const sim_entity_names[ENTITY_KINDS];   ///< "body", "link", "grab".
extern const char *const sim_entity_plurals[ENTITY_KINDS]; ///< "bodies", "links", "grabs".
extern const char *const sim_last_id_names[ENTITY_KINDS];  ///< "last_body", "last_link", "last_grab".

/// The counter of the ids that have been given to things of a kind.
uint64_t *sim_last_id_of(orr_progress *progress, sim_entity_kind kind);

/// All zero for most things, which then take no memory here.
typedef struct sim_metadata {
    const char *name; ///< Or NULL.
    const char *data; ///< JSON text, or NULL.
    uint64_t owner;   ///< The client whose leaving ends it, or 0.
    uint64_t player;  ///< The one whose body it is, or 0.
    bool locked;
    bool massless;       ///< Static because it was given a mass of 0, so that a mass makes it dynamic again.
    sim_budget *account; ///< That of the player who caused it, or NULL. It is not saved.
    uint32_t weight;     ///< About how much memory the thing takes in the engine, for that account.
} sim_metadata;

/// Never changed once made, so a world, its journal and its mark can share one.
typedef struct sim_metadata_entry {
    _Atomic uint32_t references;
    uint32_t size;
    sim_entity_kind kind;
    uint64_t id;
    sim_metadata metadata;
    char text[]; ///< What `name` and `data` point into.
} sim_metadata_entry;

typedef struct sim_metadata_table {
    sim_map by_id[ENTITY_KINDS], by_name[ENTITY_KINDS];
} sim_metadata_table;

bool sim_metadata_is_blank(const sim_metadata *self);
bool sim_metadata_is_equal(const sim_metadata *left, const sim_metadata *right);

/// What a label is charged to its account.
size_t sim_metadata_entry_charge(const sim_metadata_entry *self);

/// Copies the texts. @return A label with one reference, or NULL.
sim_metadata_entry *sim_metadata_entry_create(sim_budget *memory, sim_entity_kind kind, uint64_t id,
                                              const sim_metadata *given);
void sim_metadata_entry_release(sim_budget *memory, sim_metadata_entry *self);

/// Makes room for one more label of a kind. The tables count against `memory` even past its limit, since a copy that
/// must not fail needs them too.
bool sim_metadata_reserve(sim_metadata_table *self, sim_entity_kind kind, sim_budget *memory);

/// The memory of the tables alone.
size_t sim_metadata_table_bytes(const sim_metadata_table *self);

/// Takes over a reference. There must be room, and no label with the same id or name.
void sim_metadata_attach(sim_metadata_table *self, sim_metadata_entry *added);

/// Takes out a thing's label, and hands over its reference. @return NULL if it has none.
sim_metadata_entry *sim_metadata_detach(sim_metadata_table *self, sim_entity_kind kind, uint64_t id);

sim_metadata sim_metadata_of(const sim_metadata_table *self, sim_entity_kind kind, uint64_t id);

/// The id of the thing with this name, or 0.
uint64_t sim_metadata_find_name(const sim_metadata_table *self, sim_entity_kind kind, const char *name);

/// Fills `copy`, which starts zeroed, with the same labels. On failure it is left empty.
bool sim_metadata_copy(sim_metadata_table *copy, const sim_metadata_table *self, sim_budget *memory);

/// Whether both hold the very same labels.
bool sim_metadata_is_shared(const sim_metadata_table *left, const sim_metadata_table *right);

/// Puts the equal label from `pool` in the place of one of these, or adds that one to the pool, which holds a reference
/// to each. If memory runs out the label stays unshared.
void sim_metadata_intern(sim_metadata_table *self, sim_metadata_entry *own, sim_map *pool, sim_budget *memory);

/// Makes every thing belong to no client. After a failure they are fit only to be freed.
bool sim_metadata_disown(sim_metadata_table *self, sim_budget *memory);

void sim_metadata_free(sim_metadata_table *self, sim_budget *memory);

#endif
