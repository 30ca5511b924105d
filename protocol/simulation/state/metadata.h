/// Metadata is what the protocol knows of a body, link or grab that the engine does not.
#ifndef ORRERY_SIMULATION_STATE_METADATA_H
#define ORRERY_SIMULATION_STATE_METADATA_H

#include "simulation/base/budget.h"
#include "simulation/base/hash_map.h"

/// These are the kinds of entity, which are all that has an id in a world.
typedef enum sim_entity_kind { BODY, LINK, GRAB, ENTITY_KINDS } sim_entity_kind;

extern const char *const sim_entity_names[ENTITY_KINDS];   ///< They are "body", "link", "grab".
extern const char *const sim_entity_plurals[ENTITY_KINDS]; ///< They are "bodies", "links", "grabs".
extern const char *const sim_last_id_names[ENTITY_KINDS];  ///< They are "last_body", "last_link", "last_grab".

/// Gives the counter of the ids that have been given to entities of a kind.
uint64_t *sim_last_id_of(orr_progress *progress, sim_entity_kind kind);

/// It is all zeros for most entities, which then take no memory here.
typedef struct sim_metadata {
    const char *name; ///< It may be NULL.
    const char *data; ///< It is JSON text, or NULL.
    /// The `data` of a compound's shapes, or NULL if none has any. Each shape has a line: its JSON text, or nothing.
    const char *shape_data;
    uint64_t owner;  ///< The client whose leaving removes the entity, or 0.
    uint64_t player; ///< The player who owns the body, or 0.
    bool locked;
    bool massless;       ///< It is static because it was given a mass of 0, so that a mass makes it dynamic again.
    sim_budget *account; ///< The account of the player who caused it, or NULL. It is not saved.
    size_t weight;       ///< The entity's estimated memory in the engine, which that account is charged.
} sim_metadata;

/// An entry never changes once it is made, so a world, its journal and its mark can share one.
typedef struct sim_metadata_entry {
    _Atomic uint32_t references;
    uint32_t size;
    sim_entity_kind kind;
    uint64_t id;
    sim_metadata metadata;
    char text[]; ///< The metadata's texts point into this.
} sim_metadata_entry;

typedef struct sim_metadata_table {
    sim_map by_id[ENTITY_KINDS], by_name[ENTITY_KINDS];
} sim_metadata_table;

bool sim_metadata_is_blank(const sim_metadata *self);
bool sim_metadata_is_equal(const sim_metadata *left, const sim_metadata *right);

/// Gives the bytes that an entry is charged to its account.
size_t sim_metadata_entry_charge(const sim_metadata_entry *self);

/// Copies the texts. @return An entry with one reference, or NULL.
sim_metadata_entry *sim_metadata_entry_create(sim_budget *memory, sim_entity_kind kind, uint64_t id,
                                              const sim_metadata *given);
void sim_metadata_entry_release(sim_budget *memory, sim_metadata_entry *self);

/// Makes space for one more entry of a kind. The maps count against `memory` even past its limit, since a copy that
/// must not fail needs them too.
bool sim_metadata_reserve(sim_metadata_table *self, sim_entity_kind kind, sim_budget *memory);

/// Gives the memory of the maps alone, without their entries.
size_t sim_metadata_table_bytes(const sim_metadata_table *self);

/// Takes over a reference. Space must have been reserved, and no entry may have the same id or name.
void sim_metadata_attach(sim_metadata_table *self, sim_metadata_entry *added);

/// Takes out an entity's entry, and hands over its reference. @return NULL if it has none.
sim_metadata_entry *sim_metadata_detach(sim_metadata_table *self, sim_entity_kind kind, uint64_t id);

sim_metadata sim_metadata_of(const sim_metadata_table *self, sim_entity_kind kind, uint64_t id);

/// Gives the id of the entity with this name, or 0.
uint64_t sim_metadata_find_name(const sim_metadata_table *self, sim_entity_kind kind, const char *name);

/// Fills `copy`, which starts zeroed, with the same entries. On failure it is left empty.
bool sim_metadata_copy(sim_metadata_table *copy, const sim_metadata_table *self, sim_budget *memory);

/// Tells whether both hold the very same entries.
bool sim_metadata_is_shared(const sim_metadata_table *left, const sim_metadata_table *right);

/// Adds the entities' names and data to a hash. The order of the maps' slots makes no difference.
uint64_t sim_metadata_hash(const sim_metadata_table *self, uint64_t so_far);

/// Replaces `own` by the equal entry from `pool`, or else adds it to the pool, which holds a reference to each of its
/// entries. If memory runs out the entry stays unshared.
void sim_metadata_intern(sim_metadata_table *self, sim_metadata_entry *own, sim_map *pool, sim_budget *memory);

/// Makes every entity belong to no client. After a failure the metadata is fit only to be freed.
bool sim_metadata_disown(sim_metadata_table *self, sim_budget *memory);

void sim_metadata_free(sim_metadata_table *self, sim_budget *memory);

#endif
