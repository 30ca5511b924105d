/// This header describes all that a simulated world holds, and the transactions by which it changes whole or not at
/// all.
#ifndef ORRERY_SIMULATION_STATE_STATE_H
#define ORRERY_SIMULATION_STATE_STATE_H

#include "simulation/base/account.h"
#include "simulation/base/array.h"
#include "simulation/state/observer.h"
#include "simulation/state/owners.h"
#include "simulation/state/players.h"
#include "simulation/state/rules.h"

#define WORLD_NAME_MAX 64
#define GRACE_DEFAULT 10.0

/// A host gives all its worlds the same configuration, which must outlive them.
typedef struct sim_config {
    sim_budget *memory;
    const char *kernel;                ///< It means the same as orr_world_def.kernel.
    uint64_t bodies, links, scheduled; ///< The most that one world may hold.
    const struct sim_runner *runner;   ///< It runs the rules. It may be NULL if no world is given any.
} sim_config;

/// The state is what a mark holds, and what `reset`, `load` and `rewind` replace. parts.c lists its parts.
typedef struct sim_state {
    orr_world *engine;
    sim_metadata_table metadata;
    sim_players players;
    sim_rules rules;
} sim_state;

/// An image is a state that has been packed away. It never changes, so marks, history and checkpoints share images.
typedef struct sim_image {
    atomic_size_t references;
    bool counted; ///< Whether the engine's bytes count against the budget.
    char *bytes;  ///< What orr_world_save wrote.
    size_t size;
    sim_metadata_table metadata;
    sim_players players;
    sim_rules rules;
} sim_image;

typedef struct sim_capacity {
    bool fixed;
    uint64_t bodies, links; ///< The most that the world may hold, whether or not that is fixed.
} sim_capacity;

/// The options are the settings that the engine does not keep. A new epoch leaves them alone.
typedef struct sim_options {
    bool paused;
    double history;  ///< How far back a rewind can go, in seconds.
    double grace;    ///< How long the host keeps a player who has no connection, in seconds.
    bool prediction; ///< Whether a subscriber may have all that it takes to run the world itself.
    sim_capacity capacity;
} sim_options;

/// An undo entry holds the metadata that an entity had before a transaction changed it.
typedef struct sim_undo_entry {
    sim_entity_kind kind;
    uint64_t id;
    sim_metadata_entry *before; ///< It is NULL if the entity had none.
} sim_undo_entry;

typedef struct sim_transaction {
    sim_origin origin;
    bool open;
    bool changed;          ///< Whether it has changed the state.
    bool changed_entities; ///< Whether any of that is in the engine or the metadata.
    bool gave_owner;       ///< Whether the actor's client has come to own something.
    size_t released;       ///< The bytes that the origin's account gets back when the transaction is committed.
    ARRAY_OF(sim_undo_entry) undo;
    ARRAY_OF(sim_player_undo) players_undo;
    bool changed_rules; ///< Whether `rules_before` holds what the rules were.
    sim_rules rules_before;
    sim_options options_before;
} sim_transaction;

/// A schedule holds the commands that wait for their tick. The last entry is the first to run.
typedef struct sim_schedule {
    ARRAY_OF(struct sim_scheduled) entries;
    uint64_t last_ticket;
} sim_schedule;

/// A digest holds the figures that take a pass over the whole world. It is kept until the state changes.
typedef struct sim_digest {
    bool valid;
    uint64_t generation, hash;
    orr_totals totals;
} sim_digest;

/// An announced call waits for the transaction that caused it to be committed.
typedef struct sim_announced {
    sim_handler handler;
    char player[PLAYER_NAME_MAX + 1];
    char *data;
} sim_announced;

/// This is what rules/calls.h keeps while it calls a world's rules. None of it is state.
typedef struct sim_calls {
    bool running;        ///< Whether the rules are being called now.
    bool changed_state;  ///< Whether their `state` has changed since the observers were last told.
    bool changed_source; ///< Whether they have been replaced or taken away since then.
    bool diverged;       ///< Whether a lack of memory has made the world other than a replay would.
    int64_t budget;      ///< What is left of the tick's.
    uint64_t spent;      ///< What the last tick took of it.
    ARRAY_OF(sim_announced) announced;
    ARRAY_OF(orr_event) events; ///< Those of the tick.
    void *cache;                ///< It is the runner's.
} sim_calls;

typedef struct sim_world {
    const sim_config *config;
    char name[WORLD_NAME_MAX + 1];
    sim_state state;
    sim_options options;
    sim_image *mark; ///< The state that a reset returns to.
    uint64_t epoch;
    sim_schedule schedule;
    sim_transaction transaction;
    sim_observer *observers;
    sim_calls calls;

    sim_owner_index owners;
    sim_digest digest;
    bool lost_a_name; ///< Whether a tick has ever removed an entity that had a name.
    /// This says why a world that was read from a saved scene will not go on bit for bit as the saved one would. It is
    /// a static text, or NULL.
    const char *inexact;
} sim_world;

// ---- Reading (state.c)

uint64_t sim_tick(const sim_world *world);
uint64_t sim_last_id(const sim_world *world, sim_entity_kind kind);
bool sim_has(const sim_world *world, sim_entity_kind kind, uint64_t id);

/// Tells whether the world has a game, so that its hash covers more than the engine.
bool sim_has_game(const sim_world *world);

/// Gives the def with which this world's engine is made or restored.
orr_world_def sim_engine_def(const sim_world *world);

/// Turns a status other than ORR_OK into an error. @return Whether it was ORR_OK.
bool sim_engine_agreed(const sim_world *world, orr_status status, sim_error *error);

/// Asks each observer whether a change may be made, until one refuses.
bool sim_approve(sim_world *world, sim_change change, const sim_origin *origin, sim_error *error);

// ---- What the list of parts drives (parts.c)

uint64_t sim_hash(const sim_world *world);
const sim_digest *sim_digest_of(sim_world *world);
void sim_state_free(sim_state *state, sim_budget *memory);

/// A scratch is memory that one copy leaves for the next. A zeroed one is empty; free its `items` when done.
typedef ARRAY_OF(char) sim_scratch;

/// Makes one world's state and options those of another, in the memory that it has: this is the call for a rollback. It
/// tells no observer. @return False if memory ran out. The world is then fit only to be copied to again, or freed.
bool sim_copy(sim_world *to, const sim_world *from, sim_scratch *scratch);

/// @return An image with one reference, or NULL if memory ran out.
sim_image *sim_image_take(const sim_world *world);

/// Does the same for an image that is soon released, and that the limit on memory must not prevent.
sim_image *sim_image_take_uncounted(const sim_world *world);

sim_image *sim_image_share(sim_image *image);

/// NULL is allowed. Any thread may release an image.
void sim_image_release(sim_image *image, sim_budget *memory);

/// Gives the memory that an image holds alone, without the metadata that it may share.
size_t sim_image_bytes(const sim_image *image);

bool sim_images_are_same(const sim_image *left, const sim_image *right);

/// Makes a state for `world` that goes on as the one in the image would.
/// @return False, with `state` empty, if memory ran out.
bool sim_image_restore(const sim_image *image, const sim_world *world, sim_state *state);

/// Begins a transaction. Transactions do not nest, and hold no tick.
bool sim_begin(sim_world *world, const sim_origin *origin, sim_error *error);

/// Commits the transaction if `keep` is true and the observers approve, and otherwise undoes it. Undoing costs as much
/// as the changes did, whatever the size of the world, and needs no memory. @return Whether it was committed.
bool sim_end(sim_world *world, bool keep, sim_error *error);

// ---- Changing entities inside a transaction (entities.c)

/// Takes the status of an engine call. If that is ORR_OK, it forgets the entities that the call removed.
bool sim_engine_edited(sim_world *world, orr_status status, sim_error *error);

/// Gives an entity this metadata, whose texts are copied. It refuses a name that another entity has.
bool sim_set_metadata(sim_world *world, sim_entity_kind kind, uint64_t id, const sim_metadata *given, sim_error *error);

/// Removes a body or a link.
bool sim_remove_entity(sim_world *world, sim_entity_kind kind, uint64_t id, sim_error *error);

/// Ends a grab. The body leaves with `vel`, or with its own if that is NULL.
bool sim_release_grab(sim_world *world, orr_grab_id id, const orr_vec2 *vel, sim_error *error);

/// Forgets the entities that the latest tick removed. This is the one that is called outside a transaction.
void sim_forget_removed(sim_world *world);

// ---- Who may act on what (permissions.c)

/// Refuses an entity that a player may not act on. It must exist. `field` is blamed.
bool sim_may_act_on(const sim_world *world, sim_actor actor, sim_entity_kind kind, uint64_t id, const char *field,
                    sim_error *error);

/// Refuses a player's locking of a body that is nobody's, which no player could undo.
bool sim_may_lock(const sim_world *world, orr_body_id id, sim_error *error);

#endif
