/// An edit is one change to a world, as typed values. It is the same whether a client sent it, it waited for its tick,
/// or the history makes it again.
#ifndef ORRERY_SIMULATION_EDITS_EDITS_H
#define ORRERY_SIMULATION_EDITS_EDITS_H

#include "simulation/fields/entities.h"
#include "simulation/rules/calls.h"

#include <stdalign.h>

typedef struct sim_edit_type {
    const char *name;        ///< The name of the command that makes this edit.
    const sim_field *fields; ///< The fields that an actor may give.
    size_t size;             ///< The size of the struct that they describe.

    // The remaining members, except `apply`, may be NULL.
    const sim_field *derived;    ///< Further fields of that struct, which the edit resolves and no actor gives.
    void (*prepare)(void *args); ///< It sets the defaults that are not zero.
    /// Checks what the fields must satisfy together, whatever the world holds.
    bool (*check)(sim_values values, sim_error *error);
    /// Tells how many ids of each kind the edit gives out. They follow on from the last that was given.
    void (*creates)(sim_values values, uint64_t counts[ENTITY_KINDS]);
    /// It changes only those of the values that it resolves.
    bool (*apply)(sim_world *world, sim_values values, sim_error *error);
} sim_edit_type;

#define NOWHERE SIZE_MAX

/// A place says which part of a client's command an edit is. Each member is an index, or NOWHERE.
typedef struct sim_place {
    size_t command; ///< The index in a batch.
    size_t entry;   ///< The index in a list of bodies or links.
} sim_place;

typedef struct sim_edit {
    const sim_edit_type *type;
    sim_values values;
    sim_place place;
} sim_edit;

extern const sim_edit_type sim_add;       ///< Its values are a sim_body_spec.
extern const sim_edit_type sim_link;      ///< Its values are a sim_link_spec.
extern const sim_edit_type sim_remove;    ///< Its values are a sim_subject.
extern const sim_edit_type sim_grab;      ///< Its values are a sim_grab_args.
extern const sim_edit_type sim_release;   ///< Its values are a sim_release_args.
extern const sim_edit_type sim_explode;   ///< Its values are an orr_explosion.
extern const sim_edit_type sim_drive;     ///< Its values are a sim_drive_args.
extern const sim_edit_type sim_configure; ///< Its values are a sim_settings.

extern const sim_edit_type sim_join, sim_leave; ///< Their values are a sim_player_args.
extern const sim_edit_type sim_input;           ///< Its values are a sim_input_args.
extern const sim_edit_type sim_message;         ///< It is an `emit` to the rules. Its values are a sim_message_args.
extern const sim_edit_type sim_set_rules;       ///< Its values are a sim_rules_args.

/// The values of these are reached through their field tables.
extern const sim_edit_type sim_set, sim_push, sim_force, sim_move, sim_rope, sim_cloth, sim_blob, sim_wake;

typedef struct sim_grab_args {
    orr_grab_def def;
    sim_ref body;
    orr_pos at;
} sim_grab_args;

typedef struct sim_release_args {
    sim_ref grab;
    orr_vec2 vel;
} sim_release_args;

/// The values of each of a player's edits begin as this does.
typedef struct sim_player_args {
    const char *player;
} sim_player_args;

typedef struct sim_input_args {
    const char *player, *data;
    uint64_t at_tick;
    uint64_t applies_at; ///< The edit sets this to the tick from which the input will hold.
    bool replaced;       ///< The edit sets this if the queue was full, so that the input took the place of another.
} sim_input_args;

#define MESSAGE_BYTES_MAX (64 << 10)

typedef struct sim_message_args {
    const char *player; ///< The sender, who need not have joined; or NULL if it has no name.
    const char *data;
} sim_message_args;

extern const sim_field sim_message_fields[];

typedef struct sim_drive_args {
    sim_ref body;
    orr_drive drive; ///< Its `has_speed` and `has_vel` are not read: the marks tell.
    bool jumped;     ///< Applying the edit writes this.
} sim_drive_args;

typedef struct sim_rules_args {
    const char *source; ///< It is NULL to take the rules away.
    const char *file;
} sim_rules_args;

extern const sim_field sim_rules_fields[];

/// Compiles a source and gives it to the world, inside a transaction. It announces no call.
bool sim_rules_take_source(sim_world *world, const sim_rules_args *args, bool is_new, sim_error *error);

enum { EDIT_BYTES_MAX = 1024 };

/// A buffer can hold the values of an edit of any type.
typedef struct sim_edit_buffer {
    alignas(max_align_t) char data[EDIT_BYTES_MAX];
    uint8_t marks[EDIT_BYTES_MAX];
} sim_edit_buffer;

/// Gives an edit whose values are at their defaults, and are kept in `buffer`.
sim_edit sim_edit_new(const sim_edit_type *type, sim_edit_buffer *buffer);

/// Applies an edit that has passed its type's `check`, inside a transaction. After a failure that must be undone.
bool sim_apply(sim_world *world, const sim_edit *edit, sim_error *error);

/// Applies one edit as a transaction of its own.
bool sim_apply_alone(sim_world *world, const sim_origin *origin, const sim_edit *edit, sim_error *error);

/// Refuses `count` more entities than the world, or the account of its transaction, may hold. Grabs have the same
/// limit as links.
bool sim_check_capacity(const sim_world *world, sim_entity_kind kind, uint64_t count, sim_error *error);

/// Takes a def over which values, a sim_link_spec, have been laid. Refuses the fields that its kind lacks, and works
/// out from those that were given whether it has a spring, and whether a motor has an axis.
bool sim_derive_link(orr_link_def *def, sim_values values, sim_error *error);

/// Finds the bodies in a region. The caller frees the items of `found`, which starts empty.
bool sim_query(sim_world *world, const orr_query *query, sim_id_array *found, sim_error *error);

// ---- Keeping edits (edit_list.c)

/// An edit list holds edits with all that they point to. It keeps only the bytes that have marks. A zeroed list is
/// empty.
typedef ARRAY_OF(char) sim_edit_list;

/// @return False if memory ran out. The list is then fit only to be freed.
bool sim_edit_list_append(sim_edit_list *list, const sim_edit *edit);

/// Gives back the capacity that a finished list does not use.
void sim_edit_list_shrink(sim_edit_list *list);

/// Applies all the edits as one transaction.
bool sim_apply_list(sim_world *world, const sim_origin *origin, const sim_edit_list *list, sim_error *error);

#endif
