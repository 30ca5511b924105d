/// Bodies, links, grabs and settings as clients see them: one field table for each, used both to read and to write.
#ifndef ORRERY_SIMULATION_FIELDS_ENTITIES_H
#define ORRERY_SIMULATION_FIELDS_ENTITIES_H

#include "hub/world.h"
#include "simulation/fields/fields.h"

#define NAME_BYTES_MAX 256

typedef struct sim_body_spec {
    orr_body_def def;
    sim_metadata metadata;
    bool temporary;
    uint64_t id; ///< This and `asleep` are what `get` adds.
    bool asleep;
} sim_body_spec;

typedef struct sim_link_spec {
    orr_link_def def;
    sim_metadata metadata;
    uint64_t id; ///< This and the next two are what `get` adds.
    float force;
    bool asleep;
} sim_link_spec;

typedef struct sim_grab_spec {
    orr_grab_def def;
    uint64_t id, client;
} sim_grab_spec;

extern const char *const sim_shape_names[];
extern const char *const sim_link_kind_names[];

extern const sim_field sim_body_edit_fields[]; ///< Of a body_spec: what `set` takes.
extern const sim_field sim_body_fields[];      ///< With `shape`: what `add` takes.
extern const sim_field
    sim_body_entry_fields[];              ///< With `id` and `asleep`: what `get` gives, and an entry of `bodies` takes.
extern const sim_field sim_link_fields[]; ///< Of a link_spec.
extern const sim_field sim_link_entry_fields[];
extern const sim_field sim_grab_fields[]; ///< Of a grab_spec: what `snapshot` gives, and a scene holds.

extern const sim_field sim_physics_fields[];  ///< Of an orr_settings.
extern const sim_field sim_settings_fields[]; ///< Of a world_settings: what `configure` takes.
extern const sim_field sim_creation_fields[]; ///< With `capacity`.

/// The thing must exist. The spec points into the world, until that changes.
sim_body_spec sim_body_spec_of(const proto_world *world, orr_body_id id);
sim_link_spec sim_link_spec_of(const proto_world *world, orr_link_id id);
sim_grab_spec sim_grab_spec_of(const proto_world *world, orr_grab_id id);

/// These write as `get` does. The thing must exist.
void proto_body_write(proto_json *out, const char *key, const proto_world *world, orr_body_id id);
void proto_link_write(proto_json *out, const char *key, const proto_world *world, orr_link_id id);
void proto_grab_write(proto_json *out, const char *key, const proto_world *world, orr_grab_id id);
void proto_entity_write(proto_json *out, const char *key, const proto_world *world, sim_entity_kind kind, uint64_t id);

/// Writes the members `bodies`, `links` and `grabs`, each in id order.
void proto_entities_write(proto_json *out, const proto_world *world);

/// Writes the members of the reply to `stats`.
void proto_stats_write(proto_json *out, proto_world *world);

/// Writes the member `settings`.
void proto_settings_write(proto_json *out, const proto_world *world);

#endif
