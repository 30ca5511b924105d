/// This header describes bodies, links, grabs and settings as clients see them. Each has a struct, called its spec, and
/// the field tables that describe that struct.
#ifndef ORRERY_SIMULATION_FIELDS_ENTITIES_H
#define ORRERY_SIMULATION_FIELDS_ENTITIES_H

#include "simulation/fields/fields.h"

#define NAME_BYTES_MAX 256
#define DATA_BYTES_MAX 1024

typedef struct sim_body_spec {
    orr_body_def def;
    sim_metadata metadata;
    bool temporary;
    uint64_t id; ///< This and the next two are only reported.
    bool asleep;
    orr_ground ground;
} sim_body_spec;

typedef struct sim_link_spec {
    orr_link_def def;
    sim_ref a, b;           ///< The bodies, which stand for those in `def`.
    sim_ref link_a, link_b; ///< A gear's links, likewise.
    orr_pos at;             ///< The world point at which a new joint is pinned.
    sim_metadata metadata;
    uint64_t id; ///< This and the next three are only reported.
    float travel_speed, force;
    bool asleep;
} sim_link_spec;

typedef struct sim_grab_spec {
    orr_grab_def def;
    sim_ref body; ///< The body, which stands for the one in `def`.
    uint64_t id, client;
} sim_grab_spec;

typedef struct sim_settings {
    orr_settings physics;
    sim_options options;
    sim_rules_settings rules;
} sim_settings;

/// A subject is the one body or link that a command is about. The other has the id 0.
typedef struct sim_subject {
    sim_ref body, link;
} sim_subject;

/// These families of link kinds are bits for a field's `only`.
enum {
    LINKS_WITH_AREA = 1 << ORR_ROD | 1 << ORR_ROPE | 1 << ORR_SPRING,
    LINKS_WITH_LENGTH = LINKS_WITH_AREA | 1 << ORR_PULLEY,
    LINKS_WITH_TRAVEL = 1 << ORR_HINGE | 1 << ORR_SLIDER | 1 << ORR_WHEEL,
    LINKS_WITH_ANGLE = LINKS_WITH_TRAVEL | 1 << ORR_WELD,
    LINKS_WITH_OPTIONAL_SPRING = 1 << ORR_HINGE | 1 << ORR_SLIDER | 1 << ORR_WELD,
    LINKS_WITH_SPRING = LINKS_WITH_OPTIONAL_SPRING | 1 << ORR_SPRING | 1 << ORR_WHEEL,
    LINKS_PINNED = LINKS_WITH_ANGLE | 1 << ORR_MOTOR, ///< These take their points from how their bodies stand.
    LINKS_WITH_ANCHOR = LINKS_WITH_AREA | LINKS_PINNED,
    LINKS_WITH_POINTS = LINKS_WITH_ANCHOR | 1 << ORR_PULLEY,
};

static inline bool sim_link_is_of(const orr_link_def *def, unsigned family) {
    return family & 1U << def->kind;
}

extern const char *const sim_shape_names[];
extern const char *const sim_link_kind_names[];

// These describe a sim_body_spec.
extern const sim_field sim_body_edit_fields[];  ///< The fields that `set` takes.
extern const sim_field sim_body_fields[];       ///< `add` takes those and `shape`.
extern const sim_field sim_body_entry_fields[]; ///< `get` gives those, `id`, `asleep` and a character's ground.

// These describe a sim_link_spec in the same way.
extern const sim_field sim_link_only_fields[]; ///< The fields that `set` takes and no body has.
extern const sim_field sim_link_edit_fields[];
extern const sim_field sim_link_fields[];
extern const sim_field sim_link_entry_fields[];

extern const sim_field sim_grab_fields[];    ///< The fields of a sim_grab_spec.
extern const sim_field sim_subject_fields[]; ///< The fields of a sim_subject.

extern const sim_field sim_physics_fields[];  ///< The fields of an orr_settings.
extern const sim_field sim_settings_fields[]; ///< The fields of a sim_settings that `configure` takes.
extern const sim_field sim_creation_fields[]; ///< `create` takes those and `capacity`.

/// The entity must exist. Its spec points into the world, until that changes.
sim_body_spec sim_body_spec_of(const sim_world *world, orr_body_id id);
sim_link_spec sim_link_spec_of(const sim_world *world, orr_link_id id);
sim_grab_spec sim_grab_spec_of(const sim_world *world, orr_grab_id id);
sim_settings sim_settings_of(const sim_world *world);

/// Visits the fields of an entity as `get` gives them. The entity must exist.
bool sim_entity_visit(const sim_world *world, sim_entity_kind kind, uint64_t id, sim_field_visitor *visit,
                      void *context);

/// Does the same for a link's spec. Its `travel` and `travel_speed` are shown only as asked.
enum { SHOWS_TRAVEL = 1, SHOWS_TRAVEL_SPEED = 2 };
bool sim_link_visit(sim_link_spec spec, unsigned shows, sim_field_visitor *visit, void *context);

/// Tells whether two specs of one kind agree in these fields, and in whether they have a spring and an axis.
bool sim_links_same(const sim_field *fields, const sim_link_spec *left, const sim_link_spec *right);

/// Refuses unless the values, which are a sim_subject, give exactly one of its two fields.
bool sim_check_subject(const char *owner, sim_values values, sim_error *error);

#endif
