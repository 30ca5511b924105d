/// Bodies, links, grabs and settings as clients see them: one field table for each, used both to read and to write.
#ifndef ORRERY_PROTOCOL_THINGS_H
#define ORRERY_PROTOCOL_THINGS_H

#include "hub/world.h"
#include "simulation/fields/fields.h"

#define NAME_BYTES_MAX 256

typedef struct body_spec {
    orr_body_def def;
    traits traits;
    bool temporary;
    uint64_t id; ///< This and `asleep` are what `get` adds.
    bool asleep;
} body_spec;

typedef struct link_spec {
    orr_link_def def;
    traits traits;
    uint64_t id; ///< This and the next two are what `get` adds.
    float force;
    bool asleep;
} link_spec;

typedef struct grab_spec {
    orr_grab_def def;
    uint64_t id, client;
} grab_spec;

extern const char *const shape_names[];
extern const char *const link_kind_names[];

extern const field body_edit_fields[];  ///< Of a body_spec: what `set` takes.
extern const field body_fields[];       ///< With `shape`: what `add` takes.
extern const field body_entry_fields[]; ///< With `id` and `asleep`: what `get` gives, and an entry of `bodies` takes.
extern const field link_fields[];       ///< Of a link_spec.
extern const field link_entry_fields[];
extern const field grab_fields[]; ///< Of a grab_spec: what `snapshot` gives, and a scene holds.

extern const field physics_fields[];  ///< Of an orr_settings.
extern const field settings_fields[]; ///< Of a world_settings: what `configure` takes.
extern const field creation_fields[]; ///< With `capacity`.

/// The thing must exist. The spec points into the world, until that changes.
body_spec body_spec_of(const world *home, orr_body_id id);
link_spec link_spec_of(const world *home, orr_link_id id);
grab_spec grab_spec_of(const world *home, orr_grab_id id);

/// These write as `get` does. The thing must exist.
void body_write(json_out *out, const char *key, const world *home, orr_body_id id);
void link_write(json_out *out, const char *key, const world *home, orr_link_id id);
void grab_write(json_out *out, const char *key, const world *home, orr_grab_id id);
void thing_write(json_out *out, const char *key, const world *home, thing kind, uint64_t id);

/// Writes the members `bodies`, `links` and `grabs`, each in id order.
void things_write_all(json_out *out, const world *home);

/// Writes the members of the reply to `stats`.
void stats_write(json_out *out, world *home);

/// Writes the member `settings`.
void settings_write(json_out *out, const world *home);

#endif
